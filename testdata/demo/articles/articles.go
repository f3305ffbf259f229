// Package articles owns the articles: only it makes the next version of one.
package articles

import (
	"context"
	"database/sql"
)

// Article is a row of the articles table.
type Article struct {
	ID         string
	Title      string
	Summary    string
	EditorNote string
	Version    int64
}

// Store reads articles from the database.
type Store struct{ DB *sql.DB }

// Find returns the whole article.
func (s *Store) Find(ctx context.Context, id string) (Article, error) {
	var a Article
	row := s.DB.QueryRowContext(ctx, "SELECT id, title, summary, editor_note, version FROM articles WHERE id = $1", id)
	err := row.Scan(&a.ID, &a.Title, &a.Summary, &a.EditorNote, &a.Version)
	return a, err
}

// Version returns the article's current version, which is cheap to ask for.
func (s *Store) Version(ctx context.Context, id string) (int64, error) {
	var version int64
	err := s.DB.QueryRowContext(ctx, "SELECT version FROM articles WHERE id = $1", id).Scan(&version)
	return version, err
}
