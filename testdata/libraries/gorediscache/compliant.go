package gorediscache

import (
	"context"
	"fmt"

	"github.com/go-redis/cache/v9"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *cache.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if s.store.Get(ctx, key, &hit) == nil && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.Set(&cache.Item{Ctx: ctx, Key: key, Value: card})
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Delete(ctx, "article:public:"+id)
}

type CompliantOnce struct {
	articles *articles.Store
	store    *cache.Cache
}

func (s *CompliantOnce) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("once:public:%s:%d", id, version)
	var card articles.Card
	if err := s.store.Once(&cache.Item{Key: key, Value: &card, Do: func(*cache.Item) (any, error) {
		return s.articles.Card(ctx, id)
	}}); err != nil {
		return articles.Card{}, err
	}
	return card, nil
}
