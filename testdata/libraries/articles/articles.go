// Package articles is the source that every other package of the module caches.
package articles

import (
	"context"
	"database/sql"
)

type Article struct {
	ID, Title, EditorNote string
	Version               int64
}

type Card struct {
	ID, Title, Teaser string
	Version           int64
}

type Store struct{ db *sql.DB }

func (s *Store) Find(ctx context.Context, id string) (Article, error) {
	var a Article
	err := s.db.QueryRowContext(ctx, "SELECT id, title, editor_note, version FROM articles WHERE id = $1", id).Scan(&a.ID, &a.Title, &a.EditorNote, &a.Version)
	return a, err
}

func (s *Store) Version(ctx context.Context, id string) (version int64, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT version FROM articles WHERE id = $1", id).Scan(&version)
	return version, err
}

func (s *Store) Retitle(ctx context.Context, id, title string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE articles SET title = $2, version = version + 1 WHERE id = $1", id, title)
	return err
}

func (s *Store) Title(ctx context.Context, id, locale string) (title string, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT title FROM translations WHERE id = $1 AND locale = $2", id, locale).Scan(&title)
	return title, err
}

// Card is safe to show to anyone.
func (s *Store) Card(ctx context.Context, id string) (Card, error) {
	a, err := s.Find(ctx, id)
	return Card{ID: a.ID, Title: a.Title, Version: a.Version}, err
}

// LeakyCard shows the editor's note.
func (s *Store) LeakyCard(ctx context.Context, id string) (Card, error) {
	a, err := s.Find(ctx, id)
	return Card{ID: a.ID, Title: a.Title, Teaser: a.EditorNote, Version: a.Version}, err
}
