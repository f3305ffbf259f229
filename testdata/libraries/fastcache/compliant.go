package fastcache

import (
	"context"
	"encoding/json"

	"github.com/VictoriaMetrics/fastcache"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    *fastcache.Cache
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if data, ok := s.store.HasGet(nil, []byte(key)); ok && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	s.store.Set([]byte(key), data)
	return card, nil
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del([]byte("article:public:" + id))
	return nil
}

type CompliantBig struct {
	articles *articles.Store
	store    *fastcache.Cache
}

func (s *CompliantBig) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "big:public:" + id
	var hit articles.Card
	if data := s.store.GetBig(nil, []byte(key)); len(data) > 0 && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	s.store.SetBig([]byte(key), data)
	return card, nil
}

func (s *CompliantBig) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	s.store.Del([]byte("big:public:" + id))
	return nil
}
