package protobuf

import (
	"context"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

func (s *Site) CompliantWire(ctx context.Context, id string) ([]byte, error) {
	key := "story:public:" + id
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil {
		return data, nil
	}
	var row record
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := proto.Marshal(&wrapperspb.StringValue{Value: row.Title})
	if err != nil {
		return nil, err
	}
	return data, s.store.Set(ctx, key, data, time.Minute).Err()
}

func (s *Site) CompliantJSON(ctx context.Context, id string) ([]byte, error) {
	key := "page:public:" + id
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil {
		return data, nil
	}
	var row record
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := protojson.Marshal(&wrapperspb.StringValue{Value: row.Title})
	if err != nil {
		return nil, err
	}
	return data, s.store.Set(ctx, key, data, time.Minute).Err()
}
