// Package msgpack shows that a field is hidden only by the tag of the codec in use.
package msgpack

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	redis "github.com/redis/go-redis/v9"
	"github.com/vmihailenco/msgpack/v5"
)

type Site struct {
	db    *sql.DB
	store *redis.Client
}

type hiddenFromJSON struct {
	Title      string
	EditorNote string `json:"-"`
}

type hiddenFromMsgpack struct {
	Title      string
	EditorNote string `msgpack:"-"`
}

func (s *Site) FaultyMsgpack(ctx context.Context, id string) ([]byte, error) {
	key := "article:public:" + id
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil {
		return data, nil
	}
	var row hiddenFromJSON
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := msgpack.Marshal(row)
	if err != nil {
		return nil, err
	}
	return data, s.store.Set(ctx, key, data, time.Minute).Err() // want `projection: .*"article:public:{id}".*EditorNote`
}

func (s *Site) FaultyJSON(ctx context.Context, id string) ([]byte, error) {
	key := "post:public:" + id
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil {
		return data, nil
	}
	var row hiddenFromMsgpack
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := json.Marshal(row)
	if err != nil {
		return nil, err
	}
	return data, s.store.Set(ctx, key, data, time.Minute).Err() // want `projection: .*"post:public:{id}".*EditorNote`
}
