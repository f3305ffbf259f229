// Package pgsource is a cache source on PostgreSQL: articles that editors
// always see and the public sees unless they are private.
package pgsource

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/cachevet/cachevet/cache"
)

// Schema creates the table. Versions come from a sequence, so they do not
// repeat when an article is deleted and created again.
const Schema = `
CREATE SEQUENCE article_versions;
CREATE TABLE articles (
	id          text COLLATE "C" NOT NULL,
	version     bigint NOT NULL DEFAULT nextval('article_versions'),
	private     boolean NOT NULL DEFAULT false,
	title       text NOT NULL,
	summary     text NOT NULL DEFAULT '',
	editor_note text NOT NULL DEFAULT '',
	PRIMARY KEY (id) INCLUDE (version, private)
)`

// A Scope is a kind of reader.
type Scope string

// The scopes.
const (
	Public Scope = "public"
	Editor Scope = "editor"
)

// An Article is a row.
type Article struct {
	ID, Title, Summary string
	EditorNote         string `cachevet:"forbidden"`
}

// A Card is what readers get of an article.
type Card struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Summary string `json:"summary"`
}

// ToCard is the projection.
func ToCard(a Article, _ Scope) Card {
	return Card{ID: a.ID, Title: a.Title, Summary: a.Summary}
}

// Source reads and writes the articles table.
type Source struct{ Pool *pgxpool.Pool }

func audience(private bool) func(Scope) bool {
	if private {
		return func(s Scope) bool { return s == Editor }
	}
	return func(Scope) bool { return true }
}

// Check reads only columns that the primary key's index holds.
func (s Source) Check(ctx context.Context, ids []string) ([]cache.State[Scope, string], error) {
	rows, err := s.Pool.Query(ctx, `SELECT id, version, private FROM articles WHERE id = ANY($1)`, ids)
	if err != nil {
		return nil, err
	}
	var (
		row     cache.State[Scope, string]
		private bool
	)
	states := make([]cache.State[Scope, string], 0, len(ids))
	_, err = pgx.ForEachRow(rows, []any{&row.ID, &row.Version, &private}, func() error {
		row.VisibleTo = audience(private)
		states = append(states, row)
		return nil
	})
	return states, err
}

// Load reads each article and its state in one statement, so in one snapshot.
func (s Source) Load(ctx context.Context, ids []string) ([]cache.Record[Scope, string, Article], error) {
	rows, err := s.Pool.Query(ctx,
		`SELECT id, version, private, title, summary, editor_note FROM articles WHERE id = ANY($1)`, ids)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (r cache.Record[Scope, string, Article], err error) {
		var private bool
		err = row.Scan(&r.ID, &r.Version, &private, &r.Data.Title, &r.Data.Summary, &r.Data.EditorNote)
		r.Data.ID, r.VisibleTo = r.ID, audience(private)
		return r, err
	})
}
