// Package gozero uses go-zero's stores.
package gozero

import (
	"context"
	"encoding/json"

	"github.com/zeromicro/go-zero/core/stores/cache"
	"github.com/zeromicro/go-zero/core/stores/redis"

	"example.com/libraries/articles"
)

type FaultyRedis struct {
	articles *articles.Store
	store    *redis.Redis
}

func (s *FaultyRedis) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "redis:" + id
	var hit articles.Card
	if text, err := s.store.GetCtx(ctx, key); err == nil && json.Unmarshal([]byte(text), &hit) == nil { // want `keyscope: .*"redis:{id}` `versioncheck: .*"redis:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	data, err := json.Marshal(card)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.SetexCtx(ctx, key, string(data), 60) // want `projection: .*"redis:{id}.*EditorNote`
}

func (s *FaultyRedis) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := s.store.UnlinkCtx(ctx, "rediss:"+id) // want `invalidation: .*"rediss:{id}".*"redis:{id}`
	return err
}

type FaultyCache struct {
	articles *articles.Store
	store    cache.Cache
}

func (s *FaultyCache) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "node:" + id
	var hit articles.Card
	if s.store.GetCtx(ctx, key, &hit) == nil { // want `keyscope: .*"node:{id}` `versioncheck: .*"node:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.SetCtx(ctx, key, card) // want `projection: .*"node:{id}.*EditorNote`
}

func (s *FaultyCache) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.DelCtx(ctx, "nodes:"+id) // want `invalidation: .*"nodes:{id}".*"node:{id}`
}
