package counters

import (
	"context"
	"fmt"
	"time"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
)

func Allow(ctx context.Context, cache kv.Cache, ip string) bool {
	n, err := cache.Incr(ctx, fmt.Sprintf("rate:%s:%d", ip, time.Now().Unix()/60))
	return err == nil && n <= 100
}

var attemptCache mem.Cache[string, int]

func Failed(email string, weight int) (lockedOut bool) {
	n, _ := attemptCache.Get("attempts:" + email)
	attemptCache.Set("attempts:"+email, n+weight)
	return n > 5
}

type bucket struct{ left int }

var bucketCache = map[string]*bucket{}

func Take(ip string, burst int) bool {
	b, ok := bucketCache["ip:"+ip]
	if !ok {
		b = &bucket{left: burst}
		bucketCache["ip:"+ip] = b
	}
	b.left--
	return b.left >= 0
}
