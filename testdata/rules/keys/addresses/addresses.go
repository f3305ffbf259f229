// Package addresses has keys that are spelled by a method of package net, or that come through a channel.
package addresses

import (
	"context"
	"net"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var cache mem.Cache[string, string]

func Region(ctx context.Context, c shop.Catalog, ip net.IP, network *net.IPNet) (string, error) {
	return cache.GetOrLoad(ip.String()+" "+network.String(), func() (string, error) { return c.Query(ctx, ip, network.Mask) })
}

type update struct{ key, id string }

func Drain(ctx context.Context, store kv.Cache, c shop.Catalog, updates <-chan update) {
	u := <-updates
	if _, err := store.Get(ctx, "shop:"+u.key); err != nil {
		name, _ := c.Name(ctx, u.id)
		_ = store.Set(ctx, "shop:"+u.key, []byte(name), 0)
	}
}
