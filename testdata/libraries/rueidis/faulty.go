// Package rueidis uses rueidis.
package rueidis

import (
	"context"
	"encoding/json"
	"time"

	"github.com/redis/rueidis"

	"example.com/libraries/articles"
)

type Faulty struct {
	articles *articles.Store
	store    rueidis.Client
}

func (s *Faulty) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "article:" + id
	var hit articles.Card
	if data, err := s.store.Do(ctx, s.store.B().Get().Key(key).Build()).AsBytes(); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"article:{id}` `versioncheck: .*"article:{id}`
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
	return card, s.store.Do(ctx, s.store.B().Set().Key(key).Value(rueidis.BinaryString(data)).Ex(time.Minute).Build()).Error() // want `projection: .*"article:{id}.*EditorNote`
}

func (s *Faulty) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.Do(ctx, s.store.B().Del().Key("articles:"+id).Build()).Error() // want `invalidation: .*"articles:{id}".*"article:{id}`
}

type FaultyTracked struct {
	articles *articles.Store
	store    rueidis.Client
}

func (s *FaultyTracked) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "tracked:" + id
	var hit articles.Card
	if s.store.DoCache(ctx, s.store.B().Get().Key(key).Cache(), time.Minute).DecodeJSON(&hit) == nil { // want `keyscope: .*"tracked:{id}` `versioncheck: .*"tracked:{id}`
		return hit, nil
	}
	card, err := s.articles.LeakyCard(ctx, id)
	if err != nil {
		return articles.Card{}, err
	}
	return card, s.store.Do(ctx, s.store.B().Setex().Key(key).Seconds(60).Value(rueidis.JSON(card)).Build()).Error() // want `projection: .*"tracked:{id}.*EditorNote`
}

func (s *FaultyTracked) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	return s.store.DoMulti(ctx, s.store.B().Unlink().Key("trackeds:"+id).Build())[0].Error() // want `invalidation: .*"trackeds:{id}".*"tracked:{id}`
}

type FaultyHash struct {
	articles *articles.Store
	store    rueidis.Client
}

func (s *FaultyHash) Card(ctx context.Context, id string) (articles.Card, error) {
	key := "hash:" + id
	var hit articles.Card
	if data, err := s.store.Do(ctx, s.store.B().Hget().Key(key).Field("card").Build()).AsBytes(); err == nil && json.Unmarshal(data, &hit) == nil { // want `keyscope: .*"hash:{id}` `versioncheck: .*"hash:{id}`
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
	return card, s.store.Do(ctx, s.store.B().Hset().Key(key).FieldValue().FieldValue("card", string(data)).Build()).Error() // want `projection: .*"hash:{id}.*EditorNote`
}

func (s *FaultyHash) Retitle(ctx context.Context, id, title string) error {
	if err := s.articles.Retitle(ctx, id, title); err != nil {
		return err
	}
	rueidis.MDel(s.store, ctx, []string{"hashs:" + id}) // want `invalidation: .*"hashs:{id}".*"hash:{id}`
	return nil
}
