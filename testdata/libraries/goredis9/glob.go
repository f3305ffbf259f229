package goredis9

import (
	"context"

	"github.com/redis/go-redis/v9"
)

func DropPages(ctx context.Context, client *redis.Client, org string) error {
	return client.Del(ctx, "pages:"+org+":*").Err() // want `invalidation: .*"pages:{org}:\*" takes the \* literally`
}

func ScanAndDropPages(ctx context.Context, client *redis.Client, org string) error {
	keys, err := client.Keys(ctx, "pages:"+org+":*").Result()
	if err != nil {
		return err
	}
	return client.Del(ctx, keys...).Err()
}
