package otter

import (
	"context"
	"fmt"

	"github.com/maypok86/otter/v2"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *otter.Cache[string, articles.Card]
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	if hit, ok := s.store.GetIfPresent(key); ok && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Set(key, card)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Invalidate("article:public:" + id)
	return nil
}

type CompliantEntry struct {
	articles *articles.Store
	store    *otter.Cache[string, articles.Card]
}

func (s *CompliantEntry) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "post:public:" + id
	if hit, ok := s.store.GetEntry(key); ok && hit.Value.Version == version {
		return hit.Value, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.SetIfAbsent(key, card)
	return card, nil
}

func (s *CompliantEntry) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Invalidate("post:public:" + id)
	return nil
}

type CompliantLoader struct {
	articles *articles.Store
	store    *otter.Cache[string, articles.Card]
}

func (s *CompliantLoader) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("loader:public:%s:%d", id, version)
	return s.store.Get(ctx, key, otter.LoaderFunc[string, articles.Card](func(ctx context.Context, _ string) (articles.Card, error) {
		return s.articles.Card(ctx, id)
	}))
}
