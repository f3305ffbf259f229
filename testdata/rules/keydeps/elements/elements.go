package elements

import (
	"context"
	"fmt"
	"strings"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Line struct {
	SKU      string
	Quantity int
}

var totalCache, exactCache mem.Cache[string, string]

func Total(ctx context.Context, c shop.Catalog, lines []Line) (string, error) {
	var short, full strings.Builder
	var args []any
	for _, l := range lines {
		fmt.Fprintf(&short, "%q,", l.SKU)
		fmt.Fprintf(&full, "%q*%d,", l.SKU, l.Quantity)
		args = append(args, l.SKU, l.Quantity)
	}
	load := func() (string, error) { return c.Query(ctx, args...) }
	if total, err := exactCache.GetOrLoad("cart:public:"+full.String(), load); err == nil {
		return total, nil
	}
	return totalCache.GetOrLoad("cart:public:"+short.String(), load) // want `keydeps: .*Quantity`
}
