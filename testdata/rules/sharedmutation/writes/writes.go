package writes

import (
	"context"
	"maps"
	"slices"
	"sort"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Service struct {
	catalog shop.Catalog
	cache   mem.Cache[string, *shop.Product]
}

func (s *Service) product(ctx context.Context, id string) (*shop.Product, error) {
	if p, ok := s.cache.Get(id); ok {
		return p, nil
	}
	p, err := s.catalog.Product(ctx, id)
	if err != nil {
		return nil, err
	}
	s.cache.Set(id, p)
	return p, nil
}

func (s *Service) InPlace(ctx context.Context, id string) {
	p, _ := s.product(ctx, id)
	p.Cents -= 100 // want `sharedmutation: `
}

func (s *Service) Label(ctx context.Context, id, badge string) {
	p, _ := s.product(ctx, id)
	p.Attrs["badge"] = badge // want `sharedmutation: `
}

func (s *Service) Strip(ctx context.Context, id string) {
	p, _ := s.product(ctx, id)
	delete(p.Attrs, "cost") // want `sharedmutation: `
}

func (s *Service) Sort(ctx context.Context, id string) {
	p, _ := s.product(ctx, id)
	sort.Strings(p.Tags) // want `sharedmutation: `
}

func (s *Service) ShallowCopy(ctx context.Context, id, badge string) shop.Product {
	p, _ := s.product(ctx, id)
	mine := *p
	mine.Cents -= 100
	mine.Tags[0] = badge // want `sharedmutation: `
	return mine
}

func (s *Service) DeepCopy(ctx context.Context, id, badge string) shop.Product {
	p, _ := s.product(ctx, id)
	mine := *p
	mine.Attrs = maps.Clone(p.Attrs)
	mine.Attrs["badge"] = badge
	mine.Tags = append([]string(nil), p.Tags...)
	slices.Sort(mine.Tags)
	return mine
}

func discount(p *shop.Product, percent int) { p.Cents -= p.Cents * percent / 100 }

func (s *Service) InAHelper(ctx context.Context, id string, percent int) {
	p, _ := s.product(ctx, id)
	discount(p, percent) // want `sharedmutation: `
}
