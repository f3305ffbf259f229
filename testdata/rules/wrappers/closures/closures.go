package closures

import (
	"context"
	"io"
	"net/http"
	"sync"

	"example.com/rules/internal/shop"
)

func memoize(prefix string, load func(context.Context, string) (string, error)) func(context.Context, string) (string, error) {
	var cache sync.Map
	return func(ctx context.Context, id string) (string, error) {
		if v, ok := cache.Load(prefix + id); ok {
			return v.(string), nil
		}
		v, err := load(ctx, id)
		if err == nil {
			cache.Store(prefix+id, v)
		}
		return v, err
	}
}

type Service struct {
	name func(context.Context, string) (string, error)
}

func New(c shop.Catalog) *Service { return &Service{memoize("name:public:", c.Name)} }

func (s *Service) Name(ctx context.Context, id string) (string, error) { return s.name(ctx, id) }

// The map outlives each request, and the captured shelf lives as long as the map.
func Handler(c shop.Catalog, shelf string) http.HandlerFunc {
	pageCache := map[string]string{}
	return func(w http.ResponseWriter, r *http.Request) {
		key := "page:public:" + r.URL.Path
		if _, ok := pageCache[key]; !ok {
			pageCache[key], _ = c.Query(r.Context(), shelf, r.URL.Path, r.Host) // want `keydeps: value depends on r.Host \(` `failurecached: `
		}
		io.WriteString(w, pageCache[key])
	}
}
