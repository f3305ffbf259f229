// Package otter uses otter v2.
package otter

import (
	"context"

	"github.com/maypok86/otter/v2"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *otter.Cache[string, articles.Card]
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	if hit, ok := s.store.GetIfPresent(key); ok { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	s.store.Invalidate("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}

type FaultyEntry struct {
	articles *articles.Store
	store    *otter.Cache[string, articles.Card]
}

func (s *FaultyEntry) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "post:" + id
	if hit, ok := s.store.GetEntry(key); ok { // want `keyscope: .*"post:{id}` `versioncheck: .*"post:{id}`
		return hit.Value, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.SetIfAbsent(key, card) // want `projection: .*"post:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyEntry) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Invalidate("posts:" + id) // want `invalidation: .*"posts:{id}".*"post:{id}`
	return nil
}

type FaultyLoader struct {
	articles *articles.Store
	store    *otter.Cache[string, articles.Card]
}

func (s *FaultyLoader) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "loader:" + id
	return s.store.Get(ctx, key, otter.LoaderFunc[string, articles.Card](func(ctx context.Context, _ string) (articles.Card, error) { // want `keyscope: .*"loader:{id}` `versioncheck: .*"loader:{id}` `projection: .*"loader:{id}.*EditorNote`
		return s.articles.LeakyCard(ctx, id)
	}))
}

func (s *FaultyLoader) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Invalidate("loaders:" + id) // want `invalidation: .*"loaders:{id}".*"loader:{id}`
	return nil
}
