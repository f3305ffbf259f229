package msgpack

import (
	"context"
	"encoding/json"
	"time"

	"github.com/vmihailenco/msgpack/v5"
)

func (s *Site) CompliantMsgpack(ctx context.Context, id string) ([]byte, error) {
	key := "story:public:" + id
	if data, err := s.store.Get(ctx, key).Bytes(); err == nil {
		return data, nil
	}
	var row hiddenFromMsgpack
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := msgpack.Marshal(row)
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
	var row hiddenFromJSON
	if err := s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&row.Title, &row.EditorNote); err != nil {
		return nil, err
	}
	data, err := json.Marshal(row)
	if err != nil {
		return nil, err
	}
	return data, s.store.Set(ctx, key, data, time.Minute).Err()
}
