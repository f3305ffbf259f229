package markers

import (
	"context"
	"sync"
	"time"

	"example.com/rules/internal/kv"
)

func Revoke(ctx context.Context, cache kv.Cache, jti, reason string) error {
	return cache.Set(ctx, "revoked:"+jti, []byte(reason), time.Hour)
}

func Revoked(ctx context.Context, cache kv.Cache, jti string) bool {
	_, err := cache.Get(ctx, "revoked:"+jti)
	return err == nil
}

var deliveredCache sync.Map

func Once(webhook string, deliver func() error) error {
	if _, done := deliveredCache.Load("hook:" + webhook); done {
		return nil
	}
	if err := deliver(); err != nil {
		return err
	}
	deliveredCache.Store("hook:"+webhook, struct{}{})
	return nil
}
