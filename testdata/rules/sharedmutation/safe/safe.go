package safe

import (
	"context"
	"strings"
	"sync"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type gallery struct {
	mu    sync.Mutex
	html  string
	views int
}

type Service struct {
	catalog   shop.Catalog
	remote    kv.Cache
	byValue   mem.Cache[string, shop.Product]
	galleries mem.Cache[string, *gallery]
}

func (s *Service) Warm(ctx context.Context, id string) {
	if p, err := s.catalog.Product(ctx, id); err == nil {
		p.Name = strings.TrimSpace(p.Name)
		_ = kv.SetJSON(ctx, s.remote, "product:public:"+id, p)
		s.byValue.Set(id, *p)
		s.galleries.Set(id, &gallery{html: p.Name})
	}
}

func (s *Service) Decoded(ctx context.Context, id string) *shop.Product {
	p := new(shop.Product)
	if kv.GetJSON(ctx, s.remote, "product:public:"+id, p) {
		p.Attrs["origin"] = "cache"
	}
	return p
}

func (s *Service) Value(id string) shop.Product {
	p, _ := s.byValue.Get(id)
	p.Cents = 0
	return p
}

func (s *Service) Locked(id string) {
	if g, ok := s.galleries.Get(id); ok {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.views++
	}
}
