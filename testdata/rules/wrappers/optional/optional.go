// Package optional has a cache that may be switched off, and a key that is built only if it is on.
package optional

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Store struct {
	catalog shop.Catalog
	cache   *mem.Cache[string, string]
}

func (s *Store) Status(ctx context.Context, id, locale string) (string, error) {
	var key string
	if s.cache != nil {
		key = "status:public:" + id
		if hit, ok := s.cache.Get(key); ok {
			return hit, nil
		}
	}
	status, err := s.catalog.Query(ctx, id, locale)
	if err == nil && s.cache != nil {
		s.cache.Set(key, status) // want `keydeps: value depends on locale .* key "status:public:{id}"`
	}
	return status, err
}

func (s *Store) Name(ctx context.Context, id, locale string, fresh bool) (string, error) {
	key := ""
	if !fresh {
		key = "name:" + locale + ":" + id
		if hit, ok := s.cache.Get(key); ok {
			return hit, nil
		}
	}
	name, err := s.catalog.Query(ctx, id, locale)
	if err == nil && key != "" {
		s.cache.Set(key, name)
	}
	return name, err
}
