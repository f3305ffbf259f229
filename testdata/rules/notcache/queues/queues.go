package queues

import (
	"context"
	"errors"

	"example.com/rules/internal/shop"
)

type RedisCache interface {
	Get(ctx context.Context, key string) (string, error)
	Set(ctx context.Context, key string, value any) error
	RPush(ctx context.Context, key string, values ...any) error
	Publish(ctx context.Context, channel string, message any) error
}

func Payout(ctx context.Context, cache RedisCache, s shop.Supplier) error {
	return errors.Join(cache.RPush(ctx, "payouts:"+s.ID, s.IBAN), cache.Publish(ctx, "supplier:"+s.ID, s))
}
