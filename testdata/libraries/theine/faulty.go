// Package theine uses theine.
package theine

import (
	"context"
	"time"

	theine "github.com/Yiling-J/theine-go"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *theine.Cache[string, articles.Card]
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
	s.store.Set(key, card, 1) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}

type FaultyHybrid struct {
	articles *articles.Store
	store    *theine.HybridCache[string, articles.Card]
}

func (s *FaultyHybrid) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "hybrid:" + id
	if hit, ok, _ := s.store.Get(key); ok { // want `keyscope: .*"hybrid:{id}` `versioncheck: .*"hybrid:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.SetWithTTL(key, card, 1, time.Minute) // want `projection: .*"hybrid:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyHybrid) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Delete("hybrids:" + id) // want `invalidation: .*"hybrids:{id}".*"hybrid:{id}`
}

type FaultyLoading struct {
	articles *articles.Store
	store    *theine.LoadingCache[string, articles.Card]
}

func (s *FaultyLoading) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "loading:" + id
	return s.store.Get(ctx, key) // want `keyscope: .*"loading:{id}` `versioncheck: .*"loading:{id}`
}

func (s *FaultyLoading) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("loadings:" + id) // want `invalidation: .*"loadings:{id}".*"loading:{id}`
	return nil
}
