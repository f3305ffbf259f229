package gomemcache

import (
	"context"
	"encoding/json"

	"github.com/bradfitz/gomemcache/memcache"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *memcache.Client
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if item, err := s.store.Get(key); err == nil && json.Unmarshal(item.Value, &hit) == nil && hit.Version == version {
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
	return card, s.store.Set(&memcache.Item{Key: key, Value: data})
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Delete("article:public:" + id)
}
