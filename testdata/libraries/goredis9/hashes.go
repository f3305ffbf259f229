package goredis9

import (
	"context"
	"database/sql"

	redis "github.com/redis/go-redis/v9"
)

type Titles struct {
	db    *sql.DB
	store *redis.Client
}

func (s *Titles) InOneField(ctx context.Context, id, locale string) (title string, err error) {
	key := "title:public:" + id
	if title, err := s.store.HGet(ctx, key, "text").Result(); err == nil {
		return title, nil
	}
	if err := s.db.QueryRowContext(ctx, "SELECT title FROM titles WHERE id = $1 AND locale = $2", id, locale).Scan(&title); err != nil {
		return "", err
	}
	return title, s.store.HSet(ctx, key, "text", title).Err() // want `keydeps: .*locale.*"title:public:{id}`
}

func (s *Titles) InAFieldForEachLocale(ctx context.Context, id, locale string) (title string, err error) {
	key := "heading:public:" + id
	if title, err := s.store.HGet(ctx, key, locale).Result(); err == nil {
		return title, nil
	}
	if err := s.db.QueryRowContext(ctx, "SELECT title FROM titles WHERE id = $1 AND locale = $2", id, locale).Scan(&title); err != nil {
		return "", err
	}
	return title, s.store.HSet(ctx, key, locale, title).Err()
}
