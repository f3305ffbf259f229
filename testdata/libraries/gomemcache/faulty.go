// Package gomemcache uses gomemcache.
package gomemcache

import (
	"context"
	"encoding/json"

	"github.com/bradfitz/gomemcache/memcache"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *memcache.Client
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if item, err := s.store.Get(key); err == nil && json.Unmarshal(item.Value, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	return card, s.store.Set(&memcache.Item{Key: key, Value: data}) // want `projection: .*"article:{id}.*EditorNote`
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Delete("articles:" + id) // want `invalidation: .*"articles:{id}".*"article:{id}`
}
