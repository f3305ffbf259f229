//go:build unix

package pgsource_test

import (
	"context"
	"crypto/rand"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/cachevet/cachevet/cache/bench/pgsource"
	"github.com/cachevet/cachevet/cache/cachetest"
	"github.com/cachevet/cachevet/cache/internal/servers"
)

func TestSourceKeepsTheContract(t *testing.T) {
	pool, err := pgxpool.New(t.Context(), servers.PostgresFor(t).URL)
	servers.Require(t, err)
	defer pool.Close()
	_, err = pool.Exec(t.Context(), pgsource.Schema)
	servers.Require(t, err)

	source := pgsource.Source{Pool: pool}
	save := func(private bool) func(context.Context, string) error {
		return func(ctx context.Context, id string) error {
			_, err := source.Save(ctx, pgsource.Article{ID: id, Title: rand.Text()}, private)
			return err
		}
	}
	remove := func(ctx context.Context, id string) error {
		_, err := source.Delete(ctx, id)
		return err
	}
	err = cachetest.TestSource(t.Context(), cachetest.Subject[pgsource.Scope, string, pgsource.Article]{
		Source: source, Scope: pgsource.Public, IDs: [2]string{"guide-1", "guide-2"},
		Create: save(false), Update: save(false), Hide: save(true), Delete: remove,
	})
	if err != nil {
		t.Fatal(err)
	}
}
