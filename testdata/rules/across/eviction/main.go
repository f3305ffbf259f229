package main

import (
	"context"

	"example.com/rules/across/eviction/careful"
	"example.com/rules/across/eviction/careless"
	"example.com/rules/across/eviction/reader"
	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type App struct{ cache kv.Cache }

func (a *App) Seen(ctx context.Context, p shop.Product) error {
	return reader.Remember(ctx, a.cache, p)
}
func (a *App) Edited(ctx context.Context, id string) error  { return careless.Forget(ctx, a.cache, id) }
func (a *App) Deleted(ctx context.Context, id string) error { return careful.Forget(ctx, a.cache, id) }

func main() {}
