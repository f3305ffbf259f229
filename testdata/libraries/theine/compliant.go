package theine

import (
	"context"
	"fmt"
	"time"

	theine "github.com/Yiling-J/theine-go"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *theine.Cache[string, articles.Card]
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
	s.store.Set(key, card, 1)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Delete("article:public:" + id)
	return nil
}

type CompliantHybrid struct {
	articles *articles.Store
	store    *theine.HybridCache[string, articles.Card]
}

func (s *CompliantHybrid) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "hybrid:public:" + id
	if hit, ok, _ := s.store.Get(key); ok && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.SetWithTTL(key, card, 1, time.Minute)
	return card, nil
}

func (s *CompliantHybrid) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Delete("hybrid:public:" + id)
}

type CompliantLoading struct {
	articles *articles.Store
	store    *theine.LoadingCache[string, articles.Card]
}

func (s *CompliantLoading) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("loading:public:%s:%d", id, version)
	return s.store.Get(ctx, key)
}
