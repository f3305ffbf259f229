// Package kv describes a remote store in the manner of Redis.
package kv

import (
	"context"
	"encoding/json"
	"time"
)

type Cache interface {
	Get(ctx context.Context, key string) ([]byte, error)
	Set(ctx context.Context, key string, value []byte, ttl time.Duration) error
	SetNX(ctx context.Context, key string, value []byte, ttl time.Duration) (bool, error)
	Incr(ctx context.Context, key string) (int64, error)
	Del(ctx context.Context, keys ...string) error
	FlushAll(ctx context.Context) error
}

func GetJSON(ctx context.Context, c Cache, key string, into any) bool {
	raw, err := c.Get(ctx, key)
	return err == nil && json.Unmarshal(raw, into) == nil
}

func SetJSON(ctx context.Context, c Cache, key string, value any) error {
	raw, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Set(ctx, key, raw, time.Hour)
}
