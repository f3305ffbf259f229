package sturdyc

import (
	"context"
	"fmt"

	"github.com/viccon/sturdyc"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *sturdyc.Client[articles.Card]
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
	s.store.Set(key, card)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("article:public:" + id)
	return nil
}

type CompliantMethod struct {
	articles *articles.Store
	store    *sturdyc.Client[articles.Card]
}

func (s *CompliantMethod) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("method:public:%s:%d", id, version)
	return s.store.GetOrFetch(ctx, key, func(ctx context.Context) (articles.Card, error) {
		return s.articles.Card(ctx, id)
	})
}

type CompliantFunction struct {
	articles *articles.Store
	store    *sturdyc.Client[any]
}

func (s *CompliantFunction) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("function:public:%s:%d", id, version)
	return sturdyc.GetOrFetch(ctx, s.store, key, func(ctx context.Context) (articles.Card, error) {
		return s.articles.Card(ctx, id)
	})
}
