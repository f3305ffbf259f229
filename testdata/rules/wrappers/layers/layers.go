package layers

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
	"example.com/rules/wrappers/layers/aside"
	"example.com/rules/wrappers/layers/namespace"
)

type Service struct {
	catalog     shop.Catalog
	open, plain *namespace.Space
}

func New(c shop.Catalog, backend kv.Cache) *Service {
	return &Service{c, namespace.New(backend, "public"), namespace.New(backend, "shop")}
}

func (s *Service) Scoped(ctx context.Context, id string) (string, error) {
	return aside.Fetch(ctx, s.open, "name:"+id, func(ctx context.Context) (string, error) { return s.catalog.Name(ctx, id) })
}

// The constructor gives this one a prefix that names no scope.
func (s *Service) Prefixed(ctx context.Context, id string) (string, error) {
	return aside.Fetch(ctx, s.plain, "name:"+id, func(ctx context.Context) (string, error) { return s.catalog.Name(ctx, id) }) // want `keyscope: key "shop:name:`
}

func (s *Service) Incomplete(ctx context.Context, id, size string) (string, error) {
	return aside.Fetch(ctx, s.open, "image:"+id, func(ctx context.Context) (string, error) { return s.catalog.Query(ctx, id, size) }) // want `keydeps: .*size.*:image:`
}

func (s *Service) Leaky(ctx context.Context, id string, find func(string) shop.Supplier) (shop.Supplier, error) {
	return aside.Fetch(ctx, s.open, "supplier:"+id, func(context.Context) (shop.Supplier, error) { return find(id), nil }) // want `projection: .*IBAN` `projection: .*InternalNote`
}
