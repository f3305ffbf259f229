// Package lru2 uses golang-lru v2.
package lru2

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/hashicorp/golang-lru/v2/expirable"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *lru.Cache[string, articles.Card]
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

type FaultyExpirable struct {
	articles *articles.Store
	store    *expirable.LRU[string, articles.Card]
}

func (s *FaultyExpirable) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "expirable:" + id
	if hit, ok := s.store.Get(key); ok { // want `keyscope: .*"expirable:{id}` `versioncheck: .*"expirable:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card) // want `projection: .*"expirable:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyExpirable) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("expirables:" + id) // want `invalidation: .*"expirables:{id}".*"expirable:{id}`
	return nil
}
