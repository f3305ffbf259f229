package pgsource

import (
	"context"

	"github.com/cachevet/cachevet/cache"
)

// Save creates or changes an article, and returns the event to publish.
//
// A version must be drawn under a lock, or it could commit after a higher one.
// An update has its row's lock. An insert has no row yet, so it locks the id.
func (s Source) Save(ctx context.Context, a Article, private bool) (cache.Event[string], error) {
	event := cache.Event[string]{ID: a.ID}
	err := s.Pool.QueryRow(ctx, `
		INSERT INTO articles (id, private, title, summary, editor_note)
		SELECT $1, $2, $3, $4, $5 FROM pg_advisory_xact_lock(hashtext($1))
		ON CONFLICT (id) DO UPDATE SET
			version = nextval('article_versions'), private = $2, title = $3, summary = $4, editor_note = $5
		RETURNING version`,
		a.ID, private, a.Title, a.Summary, a.EditorNote).Scan(&event.Version)
	return event, err
}

// Delete removes an article, and returns the event to publish.
func (s Source) Delete(ctx context.Context, id string) (cache.Event[string], error) {
	event := cache.Event[string]{ID: id}
	err := s.Pool.QueryRow(ctx, `
		DELETE FROM articles USING pg_advisory_xact_lock(hashtext($1)) WHERE id = $1
		RETURNING nextval('article_versions')`, id).Scan(&event.Version)
	return event, err
}
