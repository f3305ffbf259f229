package lookalikes

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"example.com/rules/internal/kv"
)

func Throttle(ctx context.Context, cache kv.Cache, ip string) (int64, error) {
	return cache.Incr(ctx, ip)
}

func Begin(ctx context.Context, cache kv.Cache, returnTo string) (string, error) {
	state := rand.Text()
	return state, cache.Set(ctx, state, []byte(returnTo), time.Minute)
}

func Finish(ctx context.Context, cache kv.Cache, state string) (string, error) {
	returnTo, err := cache.Get(ctx, state)
	if err != nil {
		return "", fmt.Errorf("unknown state: %w", err)
	}
	return string(returnTo), cache.Del(ctx, state)
}
