// Package redigo uses redigo.
package redigo

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gomodule/redigo/redis"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *redis.Pool
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	conn := s.store.Get()
	defer conn.Close()
	var hit articles.Card
	if data, err := redis.Bytes(conn.Do("GET", key)); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	_, err = conn.Do("SET", key, data, "EX", 60) // want `projection: .*"article:{id}.*EditorNote`
	return card, err
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	conn := s.store.Get()
	defer conn.Close()
	_, err := conn.Do("DEL", "front:public", "articles:"+id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return err
}

type FaultyContext struct {
	articles *articles.Store
	store    redis.Conn
}

func (s *FaultyContext) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "post:" + id
	var hit articles.Card
	if data, err := redis.Bytes(redis.DoContext(s.store, ctx, "GET", key)); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"post:{id}` `versioncheck: .*"post:{id}`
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
	return card, s.store.Send("SETEX", key, 60, data) // want `projection: .*"post:{id}.*EditorNote`
}

func (s *FaultyContext) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := redis.DoWithTimeout(s.store, time.Second, "DEL", "posts:"+id) // want `invalidation: .*"posts:{id}".*"post:{id}`
	return err
}

func (s *FaultyContext) drop(prefix string, ids ...string) error {
	for i := range ids {
		ids[i] = prefix + ids[i]
	}
	_, err := s.store.Do("DEL", redis.Args{}.AddFlat(ids)...)
	return err
}

func (s *FaultyContext) Withdraw(ctx context.Context, id string) error {
	if err := s.articles.Retitle(ctx, id, ""); err != nil {
		return err
	}
	return s.drop("post/", id) // want `invalidation: .*"post/{id}".*"post:{id}`
}
