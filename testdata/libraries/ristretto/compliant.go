package ristretto

import (
	"context"
	"time"

	ristretto1 "github.com/dgraph-io/ristretto"
	"github.com/dgraph-io/ristretto/v2"

	"example.com/libraries/articles"
)

type CompliantUntyped struct {
	articles *articles.Store
	store    *ristretto1.Cache
}

func (s *CompliantUntyped) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "untyped:public:" + id
	if hit, ok := s.store.Get(key); ok && hit.(articles.Card).Version == version {
		return hit.(articles.Card), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card, 1)
	return card, nil
}

func (s *CompliantUntyped) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del("untyped:public:" + id)
	return nil
}

type Compliant struct {
	articles *articles.Store
	store    *ristretto.Cache[string, articles.Card]
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	if hit, ok := s.store.Get(key); ok && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.SetWithTTL(key, card, 1, time.Minute)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del("article:public:" + id)
	return nil
}
