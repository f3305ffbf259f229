//go:build unix

package integration

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "github.com/lib/pq"
	"github.com/redis/go-redis/v9"
	_ "modernc.org/sqlite"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/servers"
	"github.com/cachevet/cachevet/cache/rediscache"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

// A database is an empty one: a way to read it through a cache, and one to write.
type database struct {
	sqlsource.DB
	kind   string
	writer *sql.DB
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var questionMark = regexp.MustCompile(`\?`)

// exec takes ? for a parameter on every database.
func (db database) exec(ctx context.Context, statement string, args ...any) error {
	if n := 0; db.kind == "postgres" {
		statement = questionMark.ReplaceAllStringFunc(statement, func(string) string { n++; return "$" + strconv.Itoa(n) })
	}
	_, err := db.writer.ExecContext(ctx, statement, args...)
	return err
}

// run runs statements that have no parameters.
func (db database) run(t *testing.T, statements string) {
	t.Helper()
	for statement := range strings.SplitSeq(statements, ";") {
		must(t, db.exec(t.Context(), statement))
	}
}

func openSQL(t *testing.T, driver, name string) *sql.DB {
	t.Helper()
	db, err := sql.Open(driver, name)
	must(t, err)
	db.SetMaxIdleConns(16)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

// A postgres is a server that gives each test a schema.
type postgres struct {
	url     string
	schemas int
}

func startPostgres(t *testing.T) *postgres {
	t.Helper()
	return &postgres{url: servers.PostgresFor(t).URL}
}

// open connects by "pgxpool", "pgxpool-simple", or a driver of database/sql.
func (p *postgres) open(t *testing.T, driver string) database {
	t.Helper()
	p.schemas++
	url := fmt.Sprintf("%s&search_path=s%d", p.url, p.schemas)
	db := database{kind: "postgres", writer: openSQL(t, "pgx", url)}
	db.run(t, fmt.Sprintf("CREATE SCHEMA s%d", p.schemas))
	switch driver {
	case "pgxpool-simple":
		url += "&default_query_exec_mode=simple_protocol"
		fallthrough
	case "pgxpool":
		pool, err := pgxpool.New(t.Context(), url)
		must(t, err)
		t.Cleanup(pool.Close)
		db.DB = sqlsource.Pgx(pool)
	default:
		db.DB = sqlsource.Postgres(openSQL(t, driver, url))
	}
	return db
}

type databaseTest func(t *testing.T, db database)

// onEveryDatabase runs each test on each database and driver.
func onEveryDatabase(t *testing.T, tests map[string]databaseTest) {
	t.Helper()
	each := func(t *testing.T, open func(*testing.T) database) {
		t.Helper()
		for name, test := range tests {
			t.Run(name, func(t *testing.T) { test(t, open(t)) })
		}
	}
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		server := startPostgres(t)
		for _, driver := range []string{"pgxpool", "pgxpool-simple", "pgx", "postgres"} {
			t.Run(driver, func(t *testing.T) { each(t, func(t *testing.T) database { t.Helper(); return server.open(t, driver) }) })
		}
	})
	t.Run("mysql", func(t *testing.T) {
		t.Parallel()
		server, err := servers.StartMySQL()
		servers.Require(t, err)
		t.Cleanup(server.Stop)
		each(t, func(t *testing.T) database {
			t.Helper()
			database{writer: openSQL(t, "mysql", server.DSN)}.run(t, "DROP DATABASE test")
			database{writer: openSQL(t, "mysql", strings.Replace(server.DSN, "/test?", "/?", 1))}.run(t, "CREATE DATABASE test")
			db := openSQL(t, "mysql", server.DSN)
			return database{sqlsource.MySQL(db), "mysql", db}
		})
	})
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		each(t, func(t *testing.T) database {
			t.Helper()
			db := openSQL(t, "sqlite", "file:"+filepath.Join(t.TempDir(), "db")+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)&_pragma=busy_timeout(60000)")
			return database{sqlsource.SQLite(db), "sqlite", db}
		})
	})
}

func startRedis(t *testing.T) cache.Store {
	t.Helper()
	client := redis.NewClient(&redis.Options{Addr: servers.RedisFor(t, servers.StartRedis).Addr(), ContextTimeoutEnabled: true})
	t.Cleanup(func() { must(t, client.Close()) })
	store, err := rediscache.New(client, rediscache.Options{Prefix: "test"})
	must(t, err)
	return store
}
