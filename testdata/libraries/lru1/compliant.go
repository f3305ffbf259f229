package lru1

import (
	"context"

	lru "github.com/hashicorp/golang-lru"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *lru.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	if hit, ok := s.store.Get(key); ok && hit.(articles.Card).Version == version {
		return hit.(articles.Card), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("article:public:" + id)
	return nil
}

type CompliantAdaptive struct {
	articles *articles.Store
	store    *lru.ARCCache
}

func (s *CompliantAdaptive) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "adaptive:public:" + id
	if hit, ok := s.store.Peek(key); ok && hit.(articles.Card).Version == version {
		return hit.(articles.Card), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card)
	return card, nil
}

func (s *CompliantAdaptive) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("adaptive:public:" + id)
	return nil
}
