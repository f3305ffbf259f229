// Package lru1 uses golang-lru v1.
package lru1

import (
	"context"

	lru "github.com/hashicorp/golang-lru"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *lru.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	if hit, ok := s.store.Get(key); ok { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return hit.(articles.Card), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}

type FaultyAdaptive struct {
	articles *articles.Store
	store    *lru.ARCCache
}

func (s *FaultyAdaptive) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "adaptive:" + id
	if hit, ok := s.store.Peek(key); ok { // want `keyscope: .*"adaptive:{id}` `versioncheck: .*"adaptive:{id}`
		return hit.(articles.Card), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card) // want `projection: .*"adaptive:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyAdaptive) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("adaptives:" + id) // want `invalidation: .*"adaptives:{id}".*"adaptive:{id}`
	return nil
}
