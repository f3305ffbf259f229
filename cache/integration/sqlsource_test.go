//go:build unix

package integration

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/cachetest"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

func TestSQLSource(t *testing.T) {
	t.Parallel()
	onEveryDatabase(t, map[string]databaseTest{
		"contract":        testContract,
		"list":            testList,
		"text stays text": testTextStaysText,
		"every change":    testEveryChangeShows,
		"large batch":     testLargeBatch,
		"faults":          testFaults,
	})
}

func expect[K comparable, V any](t *testing.T, c *cache.Cache[string, K, V], reader string, id K, outcome cache.Outcome, want V) {
	t.Helper()
	if got, err := c.Get(t.Context(), reader, id); got.Outcome != outcome || !reflect.DeepEqual(got.Value, want) {
		t.Errorf("Get(%q, %+v) = %v %+v, %v; want %v %+v", reader, id, got.Outcome, got.Value, err, outcome, want)
	}
}

// subject writes the articles 1 to 3 of the tenant that an id names.
func subject[K comparable, R any](db database, source cache.Source[string, K, R], idOf func(tenant string) K) cachetest.Subject[string, K, R] {
	ids := [2]K{idOf(rand.Text()), idOf(rand.Text())}
	do := func(statements ...string) func(context.Context, K) error {
		return func(ctx context.Context, id K) (err error) {
			tenant := reflect.ValueOf(id).FieldByName("Tenant").String()
			for _, statement := range statements {
				err = errors.Join(err, db.exec(ctx, strings.ReplaceAll(statement, "NEW", "'"+rand.Text()+"'"), tenant))
			}
			return err
		}
	}
	s := cachetest.Subject[string, K, R]{
		Source: source, Scope: "ann", IDs: ids,
		Create: do(`INSERT INTO authors VALUES (?, 0, NEW)`, `INSERT INTO members VALUES (?, 'ann')`,
			`INSERT INTO articles (tenant, id, title) VALUES (?, 1, NEW)`, `INSERT INTO articles (tenant, id, title) VALUES (?, 2, NEW)`),
		Update: do(`UPDATE articles SET title = NEW WHERE tenant = ? AND id = 1`),
		Hide:   do(`UPDATE articles SET members_only = TRUE WHERE tenant = ?`, `DELETE FROM members WHERE tenant = ?`),
		Delete: do(`DELETE FROM articles WHERE tenant = ?`, `DELETE FROM authors WHERE tenant = ?`, `DELETE FROM members WHERE tenant = ?`),
	}
	if data := reflect.TypeFor[R](); data != reflect.TypeFor[title]() {
		s.UpdateJoined = do(`UPDATE authors SET name = NEW WHERE tenant = ?`)
		if data.Kind() == reflect.Slice {
			s.RemoveRow = do(`DELETE FROM articles WHERE tenant = ? AND id = 2`)
		}
	}
	return s
}

func firstArticle(tenant string) articleID { return articleID{tenant, 1} }

func firstPage(tenant string) pageID { return pageID{tenant, 20, 0} }

func testContract(t *testing.T, db database) {
	db.run(t, schema)
	must(t, cachetest.TestSource(t.Context(), subject(db, rowSource(db), firstArticle)))
	must(t, cachetest.TestSource(t.Context(), subject(db, joinSource(db), firstArticle)))
	must(t, cachetest.TestSource(t.Context(), subject(db, listSource(db), firstPage)))
}

func testList(t *testing.T, db database) {
	db.run(t, schema+`; INSERT INTO authors VALUES ('acme', 0, 'Ann'); INSERT INTO members VALUES ('acme', 'ann'), ('acme', 'bo');
		INSERT INTO articles (tenant, id, title) VALUES ('acme', 2, 'b'), ('acme', 3, 'a'), ('acme', 1, 'c'), ('other', 4, 'd')`)
	pages, one, two, three := open(t, "page", listSource(db), nil), card{1, "c", "Ann"}, card{2, "b", "Ann"}, card{3, "a", "Ann"}
	first, second, third := pageID{"acme", 2, 0}, pageID{"acme", 2, 2}, pageID{"acme", 2, 4}
	expect(t, pages, "ann", first, cache.Miss, []card{three, two})
	expect(t, pages, "bo", first, cache.Hit, []card{three, two})
	expect(t, pages, "cy", first, cache.Refused, nil)
	expect(t, pages, "ann", second, cache.Miss, []card{one})
	expect(t, pages, "ann", third, cache.Miss, []card{})
	expect(t, pages, "ann", third, cache.Hit, []card{})
	expect(t, pages, "cy", third, cache.Refused, nil)
	db.run(t, `DELETE FROM articles WHERE id = 2`)
	expect(t, pages, "ann", first, cache.Rebuilt, []card{three, one})
	expect(t, pages, "ann", second, cache.Rebuilt, []card{})

	// The order is by a column that the rows do not show, and there is no limit.
	titles := open(t, "titles", sqlsource.List[string, string, title](db.DB, sqlsource.Query{
		SQL: `SELECT title, id FROM articles WHERE tenant = :id`, OrderBy: `id`,
	}), nil)
	expect(t, titles, "cy", "acme", cache.Miss, []title{{"c"}, {"a"}})
	expect(t, titles, "cy", "acme", cache.Hit, []title{{"c"}, {"a"}})
	db.run(t, `UPDATE articles SET id = 9 WHERE id = 1`)
	expect(t, titles, "cy", "acme", cache.Rebuilt, []title{{"a"}, {"c"}})
	expect(t, titles, "cy", "acme", cache.Hit, []title{{"a"}, {"c"}})
}

func testTextStaysText(t *testing.T, db database) {
	db.run(t, schema)
	var ids []articleID
	for _, tenant := range []string{`' OR '1'='1`, `"); DROP TABLE articles; --`, `\`, `\"`, `{a,b}`, `NULL`, ``, ` x`, `:id ? $1`, `é😀`} {
		must(t, db.exec(t.Context(), `INSERT INTO articles (tenant, id, title, members_only) VALUES (?, 1, ?, TRUE)`, tenant, tenant))
		must(t, db.exec(t.Context(), `INSERT INTO authors VALUES (?, 0, 'Ann')`, tenant))
		must(t, db.exec(t.Context(), `INSERT INTO members VALUES (?, ?)`, tenant, `\'",`))
		ids = append(ids, articleID{tenant, 1})
	}
	cards := open(t, "card", joinSource(db), nil)
	items, err := cards.GetMany(t.Context(), `\'",`, ids)
	must(t, err)
	for _, item := range items {
		if item.Err != nil || item.Value.Title != item.ID.Tenant {
			t.Errorf("got %+v", item)
		}
	}
	expect(t, cards, `' OR ''='`, ids[0], cache.Refused, card{})
	expect(t, cards, "ann", articleID{"", 3000000000}, cache.NotFound, card{})
}

// Each change is one that a careless digest would miss.
func testEveryChangeShows(t *testing.T, db database) {
	type values struct {
		A, B  sql.NullString
		Ratio *float32
		Data  []byte
		At    time.Time
		Order int `db:"order"`
	}
	types := map[string][3]string{
		"postgres": {"bytea", "timestamptz", `"order"`}, "mysql": {"longblob", "datetime(6)", "`order`"}, "sqlite": {"blob", "datetime", `"order"`},
	}[db.kind]
	db.run(t, fmt.Sprintf(`CREATE TABLE things (id integer PRIMARY KEY, a text, b text, ratio float4, data %s, at %s, %s integer)`, types[0], types[1], types[2]))
	at, long := time.Date(2030, 1, 2, 3, 4, 5, 6000, time.UTC), strings.Repeat("x", 60_000)
	must(t, db.exec(t.Context(), `INSERT INTO things VALUES (1, 'ab', 'c', 1, ?, ?, 7)`, []byte{1}, at))
	const query = `SELECT * FROM things WHERE id = :id`
	row := open(t, "row", sqlsource.Row[string, uint64, values](db.DB, sqlsource.Query{SQL: query}), nil)
	list := open(t, "list", sqlsource.List[string, uint64, values](db.DB, sqlsource.Query{SQL: query, OrderBy: "id"}), nil)
	read := func(outcome cache.Outcome) values {
		t.Helper()
		one, rowErr := row.Get(t.Context(), "ann", 1)
		many, listErr := list.Get(t.Context(), "ann", 1)
		must(t, errors.Join(rowErr, listErr))
		if one.Outcome != outcome || many.Outcome != outcome || !reflect.DeepEqual(many.Value, []values{one.Value}) {
			t.Errorf("got %v and %v of %.200v and %.200v, want %v", one.Outcome, many.Outcome, fmt.Sprint(one.Value), fmt.Sprint(many.Value), outcome)
		}
		return one.Value
	}
	if got := read(cache.Miss); !got.At.Equal(at) || got.Order != 7 {
		t.Errorf("got %+v", got)
	}
	changes := [][]any{
		{`a = 'a', b = 'bc'`}, {`a = 'A'`}, {`a = 'A '`}, {`a = NULL`}, {`a = ''`}, {`a = 'NULL'`}, {`a = '-'`}, {`a = NULL, b = '-'`}, {`a = '-', b = NULL`},
		{`ratio = 1.0000002`}, {`ratio = NULL`}, {`at = ?`, at.Add(time.Microsecond)},
		{`data = ?`, []byte{0, 1}}, {`data = ?`, []byte{0, 2}}, {`a = ?`, long + "1"}, {`a = ?`, long + "2"},
	}
	if db.kind != "postgres" {
		changes = append(changes, []any{`a = ?`, "a\x00b"}, []any{`a = ?`, "a\x00c"})
	}
	for _, change := range changes {
		must(t, db.exec(t.Context(), fmt.Sprint(`UPDATE things SET `, change[0]), change[1:]...))
		read(cache.Rebuilt)
		read(cache.Hit)
	}
	expect(t, row, "ann", math.MaxUint64, cache.NotFound, values{})
}

func testLargeBatch(t *testing.T, db database) {
	rows, ids := make([]string, 1000), make([]articleID, 1000)
	for i := range rows {
		rows[i], ids[i] = fmt.Sprintf("('acme', %d, '%d')", i, i), articleID{"acme", int64(999 - i)}
	}
	db.run(t, schema+"; INSERT INTO articles (tenant, id, title) VALUES "+strings.Join(rows, ", "))
	items, err := open(t, "row", rowSource(db), nil).GetMany(t.Context(), "ann", ids)
	must(t, err)
	for _, item := range items {
		if item.Value.Title != fmt.Sprint(item.ID.ID) {
			t.Fatalf("got %+v", item)
		}
	}
}

func testFaults(t *testing.T, db database) {
	db.run(t, `CREATE TABLE notes (topic integer, title text); INSERT INTO notes VALUES (1, 'a'), (2, 'b'), (2, 'c'), (3, NULL)`)
	notes := open(t, "note", sqlsource.Row[string, int, title](db.DB, sqlsource.Query{SQL: `SELECT title FROM notes WHERE topic = :id`}), nil)
	items, _ := notes.GetMany(t.Context(), "ann", []int{1, 2, 3})
	if items[0].Value.Title != "a" || !strings.Contains(fmt.Sprint(items[1].Err), "several rows") || !strings.Contains(fmt.Sprint(items[2].Err), "NULL") {
		t.Errorf("got %+v", items)
	}
	lacking := open(t, "note", sqlsource.Row[string, int, title](db.DB, sqlsource.Query{SQL: `SELECT topic FROM notes WHERE topic = :id`}), nil)
	if _, err := lacking.Get(t.Context(), "ann", 1); !strings.Contains(fmt.Sprint(err), "title") {
		t.Errorf("a missing column gave %v", err)
	}
}

func expectByKey[K comparable](t *testing.T, db database, column string, good K, bad ...K) {
	t.Helper()
	c := open(t, "key", sqlsource.Row[string, K, title](db.DB, sqlsource.Query{SQL: `SELECT title FROM keys WHERE ` + column + ` = :id`}), nil)
	items, err := c.GetMany(t.Context(), "ann", append(bad, good))
	must(t, err)
	for _, item := range items {
		if found := item.Err == nil; found != (item.ID == good) {
			t.Errorf("by %s: got %+v", column, item)
		}
	}
	if calls := c.Stats().Checks; calls != 1 {
		t.Errorf("by %s: %d checks", column, calls)
	}
}

func TestPostgresKeys(t *testing.T) {
	t.Parallel()
	server, id := startPostgres(t), uuid.MustParse("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
	for _, driver := range []string{"pgxpool", "postgres"} {
		db := server.open(t, driver)
		db.run(t, `CREATE TYPE mood AS ENUM ('glad');
			CREATE TABLE keys (n serial, u uuid, code char(3), digest bytea, mood mood, flag boolean, slug text, title text);
			INSERT INTO keys VALUES (7, '`+id.String()+`', 'abc', '\x0102', 'glad', TRUE, '`+id.String()+`', 'found')`)
		expectByKey[int64](t, db, "n", 7, 3000000000)
		expectByKey(t, db, "n", "7", "seven", "3000000000", "")
		expectByKey(t, db, "u", id, uuid.UUID{})
		expectByKey(t, db, "u", [16]byte(id))
		expectByKey(t, db, "u", "{A0EEBC99-9C0B4EF8-BB6D6BB9-BD38-0A11}", "no uuid", id.String()+"-", id.String()[1:], "{"+id.String())
		expectByKey(t, db, "code", "abc", "abd", "abcd")
		expectByKey(t, db, "digest", [2]byte{1, 2}, [2]byte{1, 3})
		expectByKey(t, db, "flag", true, false)

		byMood := open(t, "mood", sqlsource.Row[string, string, title](db.DB, sqlsource.Query{SQL: `SELECT title FROM keys WHERE mood = :id`}), nil)
		if items, _ := byMood.GetMany(t.Context(), "ann", []string{"sad", "glad"}); items[0].Outcome != cache.Failed || items[1].Err != nil {
			t.Errorf("got %+v", items)
		}

		// A reader whose name is no uuid matches no member.
		owned := open(t, "owned", sqlsource.Row[string, string, title](db.DB, sqlsource.Query{SQL: `SELECT * FROM keys WHERE slug = :id`, Allow: `u = :reader`}), nil)
		expect(t, owned, id.String(), id.String(), cache.Miss, title{"found"})
		expect(t, owned, "anonymous", id.String(), cache.Refused, title{})
		db.run(t, `ALTER TABLE keys ALTER slug TYPE uuid USING slug::uuid`)
		for range 2 { // The source and the driver each find that the type has changed.
			_, _ = owned.Get(t.Context(), id.String(), id.String())
		}
		expect(t, owned, id.String(), id.String(), cache.Hit, title{"found"})

		byXmin := open(t, "xmin", sqlsource.Row[string, int, title](db.DB, sqlsource.Query{
			SQL: `SELECT n, xmin, title FROM keys WHERE n = :id`, Stamp: []string{"n", "xmin"},
		}), nil)
		expect(t, byXmin, "ann", 7, cache.Miss, title{"found"})
		db.run(t, `VACUUM FREEZE keys`)
		expect(t, byXmin, "ann", 7, cache.Hit, title{"found"})
		db.run(t, `UPDATE keys SET title = 'changed'`)
		expect(t, byXmin, "ann", 7, cache.Rebuilt, title{"changed"})
	}
}
