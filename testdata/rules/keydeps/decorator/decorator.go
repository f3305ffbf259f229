package decorator

import (
	"context"
	"fmt"

	"example.com/rules/internal/kv"
)

type Rates interface {
	Shipping(ctx context.Context, zone string, grams int) (int, error)
	Duty(ctx context.Context, zone string, cents int) (int, error)
}

type cachedRates struct {
	next  Rates
	store kv.Cache
}

func WithCache(next Rates, store kv.Cache) Rates { return &cachedRates{next, store} }

func (c *cachedRates) Shipping(ctx context.Context, zone string, grams int) (fee int, err error) {
	key := "shipping:global:" + zone
	if kv.GetJSON(ctx, c.store, key, &fee) {
		return
	}
	if fee, err = c.next.Shipping(ctx, zone, grams); err == nil {
		_ = kv.SetJSON(ctx, c.store, key, fee) // want `keydeps: .*grams`
	}
	return
}

func (c *cachedRates) Duty(ctx context.Context, zone string, cents int) (fee int, err error) {
	key := fmt.Sprintf("duty:global:%s:%d", zone, cents)
	if kv.GetJSON(ctx, c.store, key, &fee) {
		return
	}
	if fee, err = c.next.Duty(ctx, zone, cents); err == nil {
		_ = kv.SetJSON(ctx, c.store, key, fee)
	}
	return
}
