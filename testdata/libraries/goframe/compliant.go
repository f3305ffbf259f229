package goframe

import (
	"context"
	"time"

	"github.com/gogf/gf/v2/os/gcache"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *gcache.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if v, err := s.store.Get(ctx, key); err == nil && !v.IsNil() && v.Scan(&hit) == nil && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.Set(ctx, key, card, time.Minute)
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	_, err := s.store.Remove(ctx, "article:public:"+id)
	return err
}
