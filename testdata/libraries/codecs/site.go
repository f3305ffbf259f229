// Package codecs stores one record through each codec.
package codecs

import (
	"context"
	"database/sql"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Hidden keeps its note from every codec, and Shown only from one that is not used here.
type (
	Hidden struct {
		Title      string
		EditorNote string `json:"-" xml:"-" yaml:"-"`
	}
	Shown struct {
		Title      string
		EditorNote string `msgpack:"-"`
	}
)

type Site struct {
	db    *sql.DB
	store *lru.Cache[string, []byte]
}

func (s *Site) find(ctx context.Context, id string) (a Shown, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT title, editor_note FROM articles WHERE id = $1", id).Scan(&a.Title, &a.EditorNote)
	return a, err
}
