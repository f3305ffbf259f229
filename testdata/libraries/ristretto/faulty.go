// Package ristretto uses ristretto.
package ristretto

import (
	"context"
	"time"

	ristretto1 "github.com/dgraph-io/ristretto"
	"github.com/dgraph-io/ristretto/v2"

	"example.com/libraries/articles"
)

type FaultyUntyped struct {
	articles *articles.Store
	store    *ristretto1.Cache
}

func (s *FaultyUntyped) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "untyped:" + id
	if hit, ok := s.store.Get(key); ok { // want `keyscope: .*"untyped:{id}` `versioncheck: .*"untyped:{id}`
		return hit.(articles.Card), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card, 1) // want `projection: .*"untyped:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyUntyped) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del("untypeds:" + id) // want `invalidation: .*"untypeds:{id}".*"untyped:{id}`
	return nil
}

type Faulty struct {
	articles *articles.Store
	store    *ristretto.Cache[string, articles.Card]
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	if hit, ok := s.store.Get(key); ok { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.SetWithTTL(key, card, 1, time.Minute) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}
