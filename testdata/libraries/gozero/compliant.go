package gozero

import (
	"context"
	"encoding/json"

	"github.com/zeromicro/go-zero/core/stores/cache"
	"github.com/zeromicro/go-zero/core/stores/redis"

	"example.com/libraries/articles"
)

type CompliantRedis struct {
	articles *articles.Store
	store    *redis.Redis
}

func (s *CompliantRedis) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "redis:public:" + id
	var hit articles.Card
	if text, err := s.store.GetCtx(ctx, key); err == nil && json.Unmarshal([]byte(text), &hit) == nil && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	data, err := json.Marshal(card)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.SetexCtx(ctx, key, string(data), 60)
}

func (s *CompliantRedis) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := s.store.UnlinkCtx(ctx, "redis:public:"+id)
	return err
}

type CompliantCache struct {
	articles *articles.Store
	store    cache.Cache
}

func (s *CompliantCache) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "node:public:" + id
	var hit articles.Card
	if s.store.GetCtx(ctx, key, &hit) == nil && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.SetCtx(ctx, key, card)
}

func (s *CompliantCache) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.DelCtx(ctx, "node:public:"+id)
}
