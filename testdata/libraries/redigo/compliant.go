package redigo

import (
	"context"
	"encoding/json"
	"time"

	"github.com/gomodule/redigo/redis"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *redis.Pool
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	conn := s.store.Get()
	defer conn.Close()
	var hit articles.Card
	if data, err := redis.Bytes(conn.Do("GET", key)); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	_, err = conn.Do("SET", redis.Args{key}.Add(data).Add("EX", 60)...)
	return card, err
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	conn := s.store.Get()
	defer conn.Close()
	_, err := conn.Do("DEL", "article:public:"+id)
	return err
}

type CompliantContext struct {
	articles *articles.Store
	store    redis.Conn
}

func (s *CompliantContext) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "post:public:" + id
	var hit articles.Card
	if data, err := redis.Bytes(redis.DoContext(s.store, ctx, "GET", key)); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	return card, s.store.Send("SETEX", key, 60, data)
}

func (s *CompliantContext) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := redis.DoWithTimeout(s.store, time.Second, "DEL", "post:public:"+id)
	return err
}
