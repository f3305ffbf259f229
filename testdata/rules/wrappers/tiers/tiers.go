package tiers

import (
	"context"
	"time"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Tiered struct {
	near mem.Cache[string, []byte]
	far  kv.Cache
}

func (t *Tiered) Get(ctx context.Context, key string) ([]byte, error) {
	if b, ok := t.near.Get(key); ok {
		return b, nil
	}
	b, err := t.far.Get(ctx, key)
	if err == nil {
		t.near.Set(key, b)
	}
	return b, err
}

func (t *Tiered) Set(ctx context.Context, key string, b []byte) error {
	t.near.Set(key, b)
	return t.far.Set(ctx, key, b, time.Hour)
}

// One fault is one finding, although it reaches two stores.
func Name(ctx context.Context, t *Tiered, c shop.Catalog, id string) (string, error) {
	if b, err := t.Get(ctx, "name:"+id); err == nil { // want `keyscope: key "name:\{id\}"`
		return string(b), nil
	}
	name, err := c.Name(ctx, id)
	if err != nil {
		return "", err
	}
	return name, t.Set(ctx, "name:"+id, []byte(name))
}
