// Package protobuf shows that a field is followed into a message and through its encoding.
package protobuf

import (
	"context"
	"database/sql"
	"time"

	redis "github.com/redis/go-redis/v9"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

type Site struct {
	db    *sql.DB
	store *redis.Client
}

type record struct{ Title, EditorNote string }

func (s *Site) FaultyWire(ctx context.Context, id string) ([]byte, error) {
	key := "article:public:" + id
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil {
		return data, nil
	}
	var row record
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := proto.Marshal(&wrapperspb.StringValue{Value: row.EditorNote})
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
	var row record
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := protojson.Marshal(&wrapperspb.StringValue{Value: row.EditorNote})
	if err != nil {
		return nil, err
	}
	return data, s.store.Set(ctx, key, data, time.Minute).Err() // want `projection: .*"post:public:{id}".*EditorNote`
}
