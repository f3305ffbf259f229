// Package loader gives each request a cache of its own.
package loader

import (
	"context"
	"net/http"

	"example.com/rules/internal/shop"
)

type Loader struct {
	catalog shop.Catalog
	viewer  string
	cache   map[string]string
}

func New(c shop.Catalog, viewer string) *Loader { return &Loader{c, viewer, map[string]string{}} }

type loaderKey struct{}

func Attach(c shop.Catalog, r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), loaderKey{}, New(c, r.Header.Get("X-Viewer"))))
}

func (l *Loader) Name(ctx context.Context, id string) (name string, err error) {
	name, ok := l.cache["name:"+id]
	if !ok {
		name, err = l.catalog.Query(ctx, l.viewer, id)
		l.cache["name:"+id] = name
	}
	return name, err
}
