// Package freecache uses freecache.
package freecache

import (
	"context"
	"encoding/json"

	"github.com/coocood/freecache"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *freecache.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if data, err := s.store.Get([]byte(key)); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	return card, s.store.Set([]byte(key), data, 60) // want `projection: .*"article:{id}.*EditorNote`
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del([]byte("articles:" + id)) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}
