package getorload

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var names mem.Cache[string, string]

func Name(ctx context.Context, c shop.Catalog, id string) (string, error) {
	return names.GetOrLoad("name:"+id, func() (string, error) { return c.Name(ctx, id) }) // want `keyscope: key "name:\{id\}"`
}
