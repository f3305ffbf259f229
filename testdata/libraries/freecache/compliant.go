package freecache

import (
	"context"
	"encoding/json"

	"github.com/coocood/freecache"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *freecache.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if data, err := s.store.Get([]byte(key)); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	return card, s.store.Set([]byte(key), data, 60)
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del([]byte("article:public:" + id))
	return nil
}
