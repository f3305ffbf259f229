// Package loops builds keys in loops that are the last statement of another loop or of a branch.
package loops

import (
	"context"
	"strconv"
	"strings"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var cache mem.Cache[string, string]

func Nested(ctx context.Context, c shop.Catalog, groups [][]string) (string, error) {
	var key strings.Builder
	key.WriteString("nested:public")
	for _, group := range groups {
		for _, tag := range group {
			key.WriteString(strconv.Quote(tag))
		}
	}
	return cache.GetOrLoad(key.String(), func() (string, error) { return c.Query(ctx, groups) })
}

func NestedText(ctx context.Context, c shop.Catalog, groups [][][]string) (string, error) {
	key := "text:public"
	for _, group := range groups {
		for _, tags := range group {
			for _, tag := range tags {
				key += strconv.Quote(tag)
			}
		}
	}
	return cache.GetOrLoad(key, func() (string, error) { return c.Query(ctx, groups) })
}

func InBranch(ctx context.Context, c shop.Catalog, tags []string) (string, error) {
	var key strings.Builder
	key.WriteString("branch:public")
	if len(tags) > 0 {
		for _, tag := range tags {
			key.WriteString(strconv.Quote(tag))
		}
	}
	return cache.GetOrLoad(key.String(), func() (string, error) { return c.Query(ctx, tags) })
}

func ValueInNestedLoops(ctx context.Context, c shop.Catalog, id string, groups [][]string) (string, error) {
	return cache.GetOrLoad("value:public:"+id, func() (string, error) { // want `keydeps: value depends on tag`
		name, err := c.Name(ctx, id)
		var text strings.Builder
		text.WriteString(name)
		for _, group := range groups {
			for _, tag := range group {
				text.WriteString(tag)
			}
		}
		return text.String(), err
	})
}
