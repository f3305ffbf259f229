// Package fastcache uses fastcache.
package fastcache

import (
	"context"
	"encoding/json"

	"github.com/VictoriaMetrics/fastcache"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    *fastcache.Cache
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if data, ok := s.store.HasGet(nil, []byte(key)); ok && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	s.store.Set([]byte(key), data) // want `projection: .*"article:{id}.*EditorNote`
	return card, nil
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del([]byte("articles:" + id)) // want `invalidation: .*"articles:{id}".*"article:{id}`
	return nil
}

type FaultyBig struct {
	articles *articles.Store
	store    *fastcache.Cache
}

func (s *FaultyBig) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "big:" + id
	var hit articles.Card
	if data := s.store.GetBig(nil, []byte(key)); len(data) > 0 && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"big:{id}` `versioncheck: .*"big:{id}`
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
	s.store.SetBig([]byte(key), data) // want `projection: .*"big:{id}.*EditorNote`
	return card, nil
}

func (s *FaultyBig) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del([]byte("bigs:" + id)) // want `invalidation: .*"bigs:{id}".*"big:{id}`
	return nil
}
