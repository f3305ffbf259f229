package behindinterface

import (
	"context"
	"sync"

	"example.com/rules/internal/shop"
)

type nameStore interface {
	Recall(id string) (string, bool)
	Keep(id, name string)
}

type publicNames struct{ entries sync.Map }

func (p *publicNames) Keep(id, name string) { p.entries.Store("public:"+id, name) }

func (p *publicNames) Recall(id string) (string, bool) {
	v, ok := p.entries.Load("public:" + id)
	name, _ := v.(string)
	return name, ok
}

type Service struct {
	catalog shop.Catalog
	cache   nameStore
}

func New(c shop.Catalog) *Service { return &Service{c, &publicNames{}} }

func (s *Service) Name(ctx context.Context, id, dialect string) string {
	name, ok := s.cache.Recall("name:" + id)
	if !ok {
		name, _ = s.catalog.Query(ctx, id, dialect)
		s.cache.Keep("name:"+id, name) // want `keydeps: .*dialect` `failurecached: `
	}
	return name
}
