// Package goframe uses GoFrame's gcache.
package goframe

import (
	"context"
	"time"

	"github.com/gogf/gf/v2/os/gcache"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *gcache.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if v, err := s.store.Get(ctx, key); err == nil && !v.IsNil() && v.Scan(&hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.Set(ctx, key, card, time.Minute) // want `projection: .*"article:{id}.*EditorNote`
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := s.store.Remove(ctx, "articles:"+id) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return err
}
