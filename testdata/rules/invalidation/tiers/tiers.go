// Package tiers keeps each entry in process and in a remote store.
package tiers

import (
	"context"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/mem"
)

type Repository interface {
	Blurb(id string) []byte
	UpdateBlurb(id string, text []byte) error
}

type Service struct {
	repo Repository
	near mem.Cache[string, []byte]
	far  kv.Cache
}

func (s *Service) Blurb(ctx context.Context, id string) []byte {
	key := "blurb:public:" + id
	if text, ok := s.near.Get(key); ok {
		return text
	}
	if text, err := s.far.Get(ctx, key); err == nil {
		return text
	}
	text := s.repo.Blurb(id)
	s.near.Set(key, text)
	_ = s.far.Set(ctx, key, text, 0)
	return text
}

func (s *Service) FarOnly(ctx context.Context, id string, text []byte) error {
	_ = s.repo.UpdateBlurb(id, text) // want `invalidation: .*FarOnly evicts nothing`
	return s.far.Del(ctx, "blurb:public:"+id)
}

func (s *Service) Both(ctx context.Context, id string, text []byte) error {
	_ = s.repo.UpdateBlurb(id, text)
	s.near.Delete("blurb:public:" + id)
	return s.far.Del(ctx, "blurb:public:"+id)
}
