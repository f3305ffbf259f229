package valkey

import (
	"context"
	"encoding/json"
	"time"

	valkey "github.com/valkey-io/valkey-go"

	"example.com/libraries/articles"
)

type Compliant struct {
	articles *articles.Store
	store    valkey.Client
}

func (s *Compliant) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "article:public:" + id
	var hit articles.Card
	if data, err := s.store.Do(ctx, s.store.B().Get().Key(key).Build()).AsBytes(); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	return card, s.store.Do(ctx, s.store.B().Set().Key(key).Value(valkey.BinaryString(data)).Ex(time.Minute).Build()).Error()
}

func (s *Compliant) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Do(ctx, s.store.B().Del().Key("article:public:"+id).Build()).Error()
}

type CompliantTracked struct {
	articles *articles.Store
	store    valkey.Client
}

func (s *CompliantTracked) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "tracked:public:" + id
	var hit articles.Card
	if s.store.DoCache(ctx, s.store.B().Get().Key(key).Cache(), time.Minute).DecodeJSON(&hit) == nil && hit.Version == version {
		return hit, nil
	}
	card, err := s.articles.Card(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.Do(ctx, s.store.B().Setex().Key(key).Seconds(60).Value(valkey.JSON(card)).Build()).Error()
}

func (s *CompliantTracked) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.DoMulti(ctx, s.store.B().Unlink().Key("tracked:public:"+id).Build())[0].Error()
}

type CompliantHash struct {
	articles *articles.Store
	store    valkey.Client
}

func (s *CompliantHash) Card(ctx context.Context, id string) (articles.Card, error) {
	version, err := s.articles.Version(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	key := "hash:public:" + id
	var hit articles.Card
	if data, err := s.store.Do(ctx, s.store.B().Hget().Key(key).Field("card").Build()).AsBytes(); err == nil && json.Unmarshal(data, &hit) == nil && hit.Version == version {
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
	return card, s.store.Do(ctx, s.store.B().Hset().Key(key).FieldValue().FieldValue("card", string(data)).Build()).Error()
}

func (s *CompliantHash) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	valkey.MDel(s.store, ctx, []string{"hash:public:" + id})
	return nil
}
