// Package groupcache uses groupcache and its LRU.
package groupcache

import (
	"context"
	"encoding/json"

	"github.com/golang/groupcache"
	"github.com/golang/groupcache/lru"

	"example.com/libraries/articles"
)

type FaultyGroup struct {
	articles *articles.Store
	store    *groupcache.Group
}

func (s *FaultyGroup) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var data []byte
	if err := s.store.Get(ctx, key, groupcache.AllocatingByteSliceSink(&data)); err != nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
		return articles.Card{}, err
	}
	var card articles.Card
	if err := json.Unmarshal(data, &card); err != nil {
		return articles.Card{}, err
	}
	return card, nil
}

type FaultyLRU struct {
	articles *articles.Store
	store    *lru.Cache
}

func (s *FaultyLRU) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "post:" + id
	if hit, ok := s.store.Get(key); ok { // want `keyscope: .*"post:{id}` `versioncheck: .*"post:{id}`
		return hit.(articles.Card), nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card) // want `projection: .*"post:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyLRU) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("posts:" + id) // want `invalidation: .*"posts:{id}".*"post:{id}`
	return nil
}
