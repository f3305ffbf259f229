package options

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Filter struct {
	Shelf, Brand string
	Limit        int
	SkipCache    bool
}

func (f *Filter) GetBrand() string {
	if f == nil {
		return ""
	}
	return f.Brand
}

var partial, optional, digested mem.Cache[string, string]

func search(ctx context.Context, c shop.Catalog, f *Filter) func() (string, error) {
	return func() (string, error) { return c.Query(ctx, f.Shelf, f.GetBrand(), f.Limit) }
}

func Partial(ctx context.Context, c shop.Catalog, f *Filter) (string, error) {
	return partial.GetOrLoad(fmt.Sprintf("find:public:%s:%d", f.Shelf, f.Limit), search(ctx, c, f)) // want `keydeps: .*Brand`
}

func Optional(ctx context.Context, c shop.Catalog, f *Filter) (string, error) {
	if f.SkipCache {
		return search(ctx, c, f)()
	}
	key := "find:public:" + f.Shelf
	if f.Brand != "" {
		key += ":brand=" + f.Brand
	}
	if f.Limit > 0 {
		key += ":n=" + strconv.Itoa(f.Limit)
	}
	return optional.GetOrLoad(key, search(ctx, c, f))
}

func Digested(ctx context.Context, c shop.Catalog, f *Filter) (string, error) {
	raw, _ := json.Marshal(f)
	return digested.GetOrLoad(fmt.Sprintf("find:%x", sha256.Sum256(raw)), search(ctx, c, f))
}
