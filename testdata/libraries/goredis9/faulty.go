// Package goredis9 uses go-redis v9.
package goredis9

import (
	"context"
	"encoding/json"
	"time"

	redis "github.com/redis/go-redis/v9"

	"example.com/libraries/articles"
)

type FaultyClient struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *FaultyClient) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	return card, s.store.Set(ctx, key, data, time.Minute).Err() // want `projection: .*"article:{id}.*EditorNote`
}

func (s *FaultyClient) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "articles:"+id).Err() // want `invalidation: .*"articles:{id}".*"article:{id}`
}

type FaultyCmdable struct {
	articles *articles.Store
	store    redis.Cmdable
}

func (s *FaultyCmdable) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "cmdable:" + id
	var hit articles.Card
	if text, err := s.store.Get(ctx, key).Result(); err == nil && json.Unmarshal([]byte(text), &hit) == nil { // want `keyscope: .*"cmdable:{id}` `versioncheck: .*"cmdable:{id}`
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
	return card, s.store.SetEx(ctx, key, data, time.Minute).Err() // want `projection: .*"cmdable:{id}.*EditorNote`
}

func (s *FaultyCmdable) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Unlink(ctx, "cmdables:"+id).Err() // want `invalidation: .*"cmdables:{id}".*"cmdable:{id}`
}

type FaultyUniversal struct {
	articles *articles.Store
	store    redis.UniversalClient
}

func (s *FaultyUniversal) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "universal:" + id
	var hit articles.Card
	if text, err := s.store.Do(ctx, "GET", key).Text(); err == nil && json.Unmarshal([]byte(text), &hit) == nil { // want `keyscope: .*"universal:{id}` `versioncheck: .*"universal:{id}`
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
	return card, s.store.Do(ctx, "SETEX", key, 60, data).Err() // want `projection: .*"universal:{id}.*EditorNote`
}

func (s *FaultyUniversal) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "universals:"+id).Err() // want `invalidation: .*"universals:{id}".*"universal:{id}`
}

type FaultyPipeline struct {
	articles *articles.Store
	store    *redis.ClusterClient
}

func (s *FaultyPipeline) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "pipeline:" + id
	var hit articles.Card
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"pipeline:{id}` `versioncheck: .*"pipeline:{id}`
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
	pipe := s.store.TxPipeline()
	pipe.Set(ctx, key, data, time.Minute) // want `projection: .*"pipeline:{id}.*EditorNote`
	_, err = pipe.Exec(ctx)
	return card, err
}

func (s *FaultyPipeline) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := s.store.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		return pipe.Del(ctx, "pipelines:"+id).Err() // want `invalidation: .*"pipelines:{id}".*"pipeline:{id}`
	})
	return err
}

type FaultyHash struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *FaultyHash) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "hash:" + id
	var hit articles.Card
	if data, err := s.store.HGet(ctx, key, "card").Bytes(); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"hash:{id}` `versioncheck: .*"hash:{id}`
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
	return card, s.store.HSet(ctx, key, "card", data).Err() // want `projection: .*"hash:{id}.*EditorNote`
}

func (s *FaultyHash) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.HDel(ctx, "hashs:"+id, "card").Err() // want `invalidation: .*"hashs:{id}".*"hash:{id}`
}

type FaultyMany struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *FaultyMany) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "many:" + id
	var hit articles.Card
	if all, err := s.store.MGet(ctx, key).Result(); err == nil && all[0] != nil && json.Unmarshal([]byte(all[0].(string)), &hit) == nil { // want `keyscope: .*"many:{id}` `versioncheck: .*"many:{id}`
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
	return card, s.store.MSet(ctx, key, data).Err() // want `projection: .*"many:{id}.*EditorNote`
}

func (s *FaultyMany) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "front:public", "manys:"+id).Err() // want `invalidation: .*"manys:{id}".*"many:{id}`
}

type FaultyWholeHash struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *FaultyWholeHash) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "wholehash:" + id
	var hit articles.Card
	if s.store.HGetAll(ctx, key).Scan(&hit) == nil && hit.ID != "" { // want `keyscope: .*"wholehash:{id}` `versioncheck: .*"wholehash:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.HSet(ctx, key, "ID", card.ID, "Teaser", card.Teaser, "Version", card.Version).Err() // want `projection: .*"wholehash:{id}.*EditorNote`
}

func (s *FaultyWholeHash) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "wholehashs:"+id).Err() // want `invalidation: .*"wholehashs:{id}".*"wholehash:{id}`
}
