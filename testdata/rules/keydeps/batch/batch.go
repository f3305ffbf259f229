package batch

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var nameCache mem.Cache[string, string]

type Finder interface {
	FindAll(ctx context.Context, ids []string) ([]shop.Product, error)
}

func Names(ctx context.Context, f Finder, ids []string) (map[string]string, error) {
	names := make(map[string]string, len(ids))
	var missing []string
	for _, id := range ids {
		if name, ok := nameCache.Get("name:public:" + id); ok {
			names[id] = name
		} else {
			missing = append(missing, id)
		}
	}
	found, err := f.FindAll(ctx, missing)
	for _, p := range found {
		nameCache.Set("name:public:"+p.ID, p.Name) // want `failurecached: `
		names[p.ID] = p.Name
	}
	return names, err
}
