//go:build unix

package main

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/cachevet/cachevet/cache"
)

const outboxSchema = `CREATE TABLE outbox (n bigserial PRIMARY KEY, id text NOT NULL, version bigint NOT NULL)`

// rename changes a title, and records its event in the same commit.
func (in *instance) rename(ctx context.Context, id, title string) error {
	_, err := in.source.Pool.Exec(ctx, `
		WITH changed AS (
			UPDATE articles SET title = $2, version = nextval('article_versions') WHERE id = $1
			RETURNING id, version)
		INSERT INTO outbox (id, version) SELECT id, version FROM changed`, id, title)
	return err
}

// relay publishes from the outbox. If publishing fails, the rows stay.
func (in *instance) relay(ctx context.Context) error {
	return pgx.BeginFunc(ctx, in.source.Pool, func(tx pgx.Tx) error {
		rows, err := tx.Query(ctx, `
			DELETE FROM outbox WHERE n IN (SELECT n FROM outbox LIMIT 1000 FOR UPDATE SKIP LOCKED)
			RETURNING id, version`)
		if err != nil {
			return err
		}
		events, err := pgx.CollectRows(rows, pgx.RowToStructByPos[cache.Event[string]])
		if err != nil {
			return err
		}
		return in.articles.Publish(ctx, events...)
	})
}
