package groupcache

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/golang/groupcache"
	"github.com/golang/groupcache/lru"

	"example.com/libraries/articles"
)

type CompliantGroup struct {
	articles *articles.Store
	store    *groupcache.Group
}

func (s *CompliantGroup) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := fmt.Sprintf("article:public:%s:%d", id, version)
	var data []byte
	if err := s.store.Get(ctx, key, groupcache.AllocatingByteSliceSink(&data)); err != nil {
		return articles.Card{}, err
	}
	var card articles.Card
	if err := json.Unmarshal(data, &card); err != nil {
		return articles.Card{}, err
	}
	return card, nil
}

type CompliantLRU struct {
	articles *articles.Store
	store    *lru.Cache
}

func (s *CompliantLRU) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "post:public:" + id
	if hit, ok := s.store.Get(key); ok && hit.(articles.Card).Version == version {
		return hit.(articles.Card), nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	s.store.Add(key, card)
	return card, nil
}

func (s *CompliantLRU) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Remove("post:public:" + id)
	return nil
}
