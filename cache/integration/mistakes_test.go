//go:build unix

package integration

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/cachetest"
)

// handWritten is a source whose query gives an id, a version, a stamp and data.
type handWritten struct {
	db    database
	query string
}

func (h handWritten) Load(ctx context.Context, ids []int64) (records []cache.Record[string, int64, string], err error) {
	rows, err := h.db.writer.QueryContext(ctx, h.query, ids)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		r := cache.Record[string, int64, string]{State: cache.State[string, int64]{VisibleTo: cache.Everyone[string]}}
		if err := rows.Scan(&r.ID, &r.Version, &r.Stamp, &r.Data); err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, rows.Err()
}

func (h handWritten) Check(ctx context.Context, ids []int64) (states []cache.State[string, int64], err error) {
	records, err := h.Load(ctx, ids)
	for _, record := range records {
		states = append(states, record.State)
	}
	return states, err
}

func TestCachetestCatchesTheNaturalMistakes(t *testing.T) {
	t.Parallel()
	const (
		micros = `(extract(epoch FROM updated_at) * 1e6)::bigint`
		byID   = ` FROM posts WHERE id = ANY($1::bigint[])`
		touch  = `UPDATE posts SET title = $2, version = nextval('versions'), updated_at = now() WHERE id = $1 AND n = 1`
		locked = `UPDATE posts SET title = $2, version = version + 1 WHERE id = $1 AND n = 1`
		upsert = `INSERT INTO posts (id, n, title) VALUES ($1, 1, $2) ON CONFLICT (id, n) DO UPDATE SET title = $2, version = EXCLUDED.version`
	)
	server := startPostgres(t)
	for name, c := range map[string]struct{ query, update, want string }{
		"none":               {`SELECT id, version, '', title` + byID + ` AND n = 1`, locked, ""},
		"updated_at = now()": {`SELECT id, ` + micros + `, '', title` + byID + ` AND n = 1`, touch, "during overlapping transactions"},
		"EXCLUDED.version":   {`SELECT id, version, '', title` + byID + ` AND n = 1`, upsert, "during overlapping transactions"},
		"a coarse clock":     {`SELECT id, 0, date_trunc('minute', updated_at)::text, title` + byID + ` AND n = 1`, touch, "prefer a digest"},
		"joined row":         {`SELECT id, version, '', title || (SELECT name FROM site)` + byID + ` AND n = 1`, locked, "after UpdateJoined"},
		"newest of a list":   {`SELECT id, max(version), '', string_agg(title, '' ORDER BY n)` + byID + ` GROUP BY id`, touch, "after RemoveRow"},
		"integer column":     {`SELECT id, version, '', title FROM posts WHERE id = ANY($1) AND n = 1`, locked, "that a column may not hold"},
	} {
		t.Run(name, func(t *testing.T) {
			db := server.open(t, "pgx")
			db.run(t, `CREATE SEQUENCE versions; CREATE TABLE site (name text); INSERT INTO site VALUES ('');
				CREATE TABLE posts (id integer, n integer, title text, version bigint DEFAULT nextval('versions'), updated_at timestamptz DEFAULT now(), PRIMARY KEY (id, n))`)
			write := func(statement string) func(context.Context, int64) error {
				return func(ctx context.Context, id int64) error { return db.exec(ctx, statement, id, rand.Text()) }
			}
			s := cachetest.Subject[string, int64, string]{
				Source: handWritten{db, c.query}, Scope: "public", IDs: [2]int64{1, 2},
				Create: write(`INSERT INTO posts (id, n, title) VALUES ($1, 1, $2), ($1, 2, $2)`), Update: write(c.update),
			}
			s.Transact = func(ctx context.Context, body func(func(int64) error) error) error {
				tx, err := db.writer.BeginTx(ctx, nil)
				if err != nil {
					return err
				}
				return errors.Join(body(func(id int64) error {
					_, err := tx.ExecContext(ctx, c.update, id, rand.Text())
					return err
				}), tx.Commit())
			}
			if strings.Contains(c.query, "site") {
				s.UpdateJoined = write(`UPDATE site SET name = $2 WHERE $1 > 0`)
			}
			if strings.Contains(c.query, "GROUP BY") {
				s.RemoveRow = write(`DELETE FROM posts WHERE id = $1 AND n = 2 AND title <> $2`)
			}
			if err := cachetest.TestSource(t.Context(), s); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestIDThatASerialColumnCannotHoldFailsOnlyItsReader(t *testing.T) {
	t.Parallel()
	db := startPostgres(t).open(t, "pgx")
	db.run(t, `CREATE TABLE posts (id serial PRIMARY KEY, title text); INSERT INTO posts (title) SELECT 'a' FROM generate_series(1, 16)`)
	posts := open(t, "post", handWritten{db, `SELECT id, 1, '', title FROM posts WHERE id = ANY($1)`}, nil)
	var readers sync.WaitGroup
	for id := range int64(17) {
		id, healthy := cmp.Or(id, 3000000000), id > 0
		readers.Go(func() {
			for range 100 {
				if _, err := posts.Get(t.Context(), "ann", id); (err == nil) != healthy {
					t.Errorf("%d gave %v", id, err)
					return
				}
			}
		})
	}
	readers.Wait()
}
