// Package throughinterface has its key written by the request itself, through an interface.
package throughinterface

import (
	"context"
	"strings"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
	"example.com/rules/keys/throughinterface/search"
)

type keyText struct{ *strings.Builder }

func (k keyText) Emit(text string) { k.WriteString(text) }

var cache mem.Cache[string, string]

func Find(ctx context.Context, c shop.Catalog, query search.Query) (string, error) {
	key := keyText{new(strings.Builder)}
	query.Describe(key)
	return cache.GetOrLoad(key.String(), func() (string, error) { return c.Query(ctx, query.Text) })
}
