// Package sturdyc uses sturdyc.
package sturdyc

import (
	"context"

	"github.com/viccon/sturdyc"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *sturdyc.Client[articles.Card]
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
	s.store.Set(key, card) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}

type FaultyMethod struct {
	articles *articles.Store
	store    *sturdyc.Client[articles.Card]
}

func (s *FaultyMethod) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "method:" + id
	return s.store.GetOrFetch(ctx, key, func(ctx context.Context) (articles.Card, error) { // want `keyscope: .*"method:{id}` `versioncheck: .*"method:{id}` `projection: .*"method:{id}.*EditorNote`
		return s.articles.LeakyCard(ctx, id)
	})
}

func (s *FaultyMethod) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("methods:" + id) // want `invalidation: .*"methods:{id}".*"method:{id}`
	return nil
}

type FaultyFunction struct {
	articles *articles.Store
	store    *sturdyc.Client[any]
}

func (s *FaultyFunction) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "function:" + id
	return sturdyc.GetOrFetch(ctx, s.store, key, func(ctx context.Context) (articles.Card, error) { // want `keyscope: .*"function:{id}` `versioncheck: .*"function:{id}` `projection: .*"function:{id}.*EditorNote`
		return s.articles.LeakyCard(ctx, id)
	})
}

func (s *FaultyFunction) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("functions:" + id) // want `invalidation: .*"functions:{id}".*"function:{id}`
	return nil
}
