package goredis9

import (
	"context"
	"encoding/json"
	"time"

	redis "github.com/redis/go-redis/v9"

	"example.com/libraries/articles"
)

type CompliantClient struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *CompliantClient) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	return card, s.store.Set(ctx, key, data, time.Minute).Err()
}

func (s *CompliantClient) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "article:public:"+id).Err()
}

type CompliantCmdable struct {
	articles *articles.Store
	store    redis.Cmdable
}

func (s *CompliantCmdable) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "cmdable:public:" + id
	var hit articles.Card
	if text, err := s.store.Get(ctx, key).Result(); err == nil && json.Unmarshal([]byte(text), &hit) == nil && hit.Version == version {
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
	return card, s.store.SetEx(ctx, key, data, time.Minute).Err()
}

func (s *CompliantCmdable) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Unlink(ctx, "cmdable:public:"+id).Err()
}

type CompliantUniversal struct {
	articles *articles.Store
	store    redis.UniversalClient
}

func (s *CompliantUniversal) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "universal:public:" + id
	var hit articles.Card
	if text, err := s.store.Do(ctx, "GET", key).Text(); err == nil && json.Unmarshal([]byte(text), &hit) == nil && hit.Version == version {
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
	return card, s.store.Do(ctx, "SETEX", key, 60, data).Err()
}

func (s *CompliantUniversal) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "universal:public:"+id).Err()
}

type CompliantPipeline struct {
	articles *articles.Store
	store    *redis.ClusterClient
}

func (s *CompliantPipeline) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "pipeline:public:" + id
	var hit articles.Card
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	pipe := s.store.TxPipeline()
	pipe.Set(ctx, key, data, time.Minute)
	_, err = pipe.Exec(ctx)
	return card, err
}

func (s *CompliantPipeline) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := s.store.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		return pipe.Del(ctx, "pipeline:public:"+id).Err()
	})
	return err
}

type CompliantHash struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *CompliantHash) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "hash:public:" + id
	var hit articles.Card
	if data, err := s.store.HGet(ctx, key, "card").Bytes(); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	return card, s.store.HSet(ctx, key, "card", data).Err()
}

func (s *CompliantHash) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.HDel(ctx, "hash:public:"+id, "card").Err()
}

type CompliantMany struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *CompliantMany) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "many:public:" + id
	var hit articles.Card
	if all, err := s.store.MGet(ctx, key).Result(); err == nil && all[0] != nil && json.Unmarshal([]byte(all[0].(string)), &hit) == nil && hit.Version == version {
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
	return card, s.store.MSet(ctx, key, data).Err()
}

func (s *CompliantMany) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "many:public:"+id).Err()
}

type CompliantWholeHash struct {
	articles *articles.Store
	store    *redis.Client
}

func (s *CompliantWholeHash) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "wholehash:public:" + id
	var hit articles.Card
	if s.store.HGetAll(ctx, key).Scan(&hit) == nil && hit.ID != "" && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.HSet(ctx, key, "ID", card.ID, "Teaser", card.Teaser, "Version", card.Version).Err()
}

func (s *CompliantWholeHash) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Del(ctx, "wholehash:public:"+id).Err()
}
