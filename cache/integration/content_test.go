//go:build unix

package integration

import (
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

// The tables have no version column.
const schema = `
CREATE TABLE authors (tenant varchar(40), id integer, name varchar(200) NOT NULL, PRIMARY KEY (tenant, id));
CREATE TABLE members (tenant varchar(40), member varchar(40), PRIMARY KEY (tenant, member));
CREATE TABLE articles (
	tenant varchar(40), id integer, title varchar(200) NOT NULL, author_id integer NOT NULL DEFAULT 0,
	members_only boolean NOT NULL DEFAULT FALSE, PRIMARY KEY (tenant, id))`

type (
	articleID struct {
		Tenant string
		ID     int64
	}
	pageID struct {
		Tenant     string
		Size, Skip int
	}
	title struct{ Title string }
	card  struct {
		ID            int64
		Title, Author string
	}
)

const (
	isMember  = `EXISTS (SELECT 1 FROM members WHERE tenant = :tenant AND member = :reader)`
	fromCards = `SELECT a.id, a.title, u.name AS author, a.members_only
		FROM articles a JOIN authors u ON u.tenant = a.tenant AND u.id = a.author_id WHERE a.tenant = :tenant`
)

func rowSource(db database) cache.Source[string, articleID, title] {
	return sqlsource.Row[string, articleID, title](db.DB, sqlsource.Query{
		SQL: `SELECT title, members_only FROM articles WHERE tenant = :tenant AND id = :id -- one row`, Allow: `NOT members_only`,
	})
}

func joinSource(db database) cache.Source[string, articleID, card] {
	return sqlsource.Row[string, articleID, card](db.DB, sqlsource.Query{SQL: fromCards + ` AND a.id = :id`, Allow: `NOT members_only OR ` + isMember})
}

func listSource(db database) cache.Source[string, pageID, []card] {
	return sqlsource.List[string, pageID, card](db.DB, sqlsource.Query{SQL: fromCards, OrderBy: `id DESC`, Limit: `:size OFFSET :skip`, Allow: isMember})
}

const patience = time.Minute

// open returns a cache of the records themselves, which all readers share.
func open[K comparable, R any](t *testing.T, name string, source cache.Source[string, K, R], store cache.Store) *cache.Cache[string, K, R] {
	t.Helper()
	c, err := cache.New(cache.Options[string, K, R, R]{
		Name: name, Source: source, Store: store, SourceTimeout: patience, StoreTimeout: patience,
		Project: func(record R, _ string) R { return record },
		Share:   func(string) string { return "anyone" },
	})
	must(t, err)
	t.Cleanup(c.Close)
	return c
}
