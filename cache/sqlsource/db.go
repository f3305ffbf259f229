package sqlsource

import (
	"context"
	"database/sql"
	"reflect"
)

// A DB is a pool of connections and the kind of database behind it. Use a pool
// that handlers do not hold in transactions while they read from the cache.
type DB struct {
	dialect dialect
	// query calls each for every row.
	query func(ctx context.Context, s statement, each func(scanner) error) error
}

type statement struct {
	text string
	args []any
}

type scanner interface{ Scan(dest ...any) error }

type rows interface {
	scanner
	Next() bool
	Err() error
}

func forEach(rows rows, each func(scanner) error) error {
	for rows.Next() {
		if err := each(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// PgxRows is the part of pgx.Rows that this package uses.
type PgxRows interface {
	rows
	Close()
}

// Pgx returns a PostgreSQL database behind a *pgxpool.Pool.
func Pgx[Rows PgxRows](pool interface {
	Query(ctx context.Context, sql string, args ...any) (Rows, error)
}) DB {
	if v := reflect.ValueOf(pool); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return DB{}
	}
	return DB{postgres{}, func(ctx context.Context, s statement, each func(scanner) error) error {
		rows, err := pool.Query(ctx, s.text, s.args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		return forEach(rows, each)
	}}
}

// Postgres returns a PostgreSQL database behind database/sql.
func Postgres(db *sql.DB) DB { return standard(db, postgres{}) }

// MySQL returns a MySQL 8 or MariaDB database behind database/sql.
func MySQL(db *sql.DB) DB { return standard(db, mysql{}) }

// SQLite returns an SQLite database behind database/sql.
func SQLite(db *sql.DB) DB { return standard(db, sqlite{}) }

func standard(db *sql.DB, dialect dialect) DB {
	if db == nil {
		return DB{}
	}
	return DB{dialect, func(ctx context.Context, s statement, each func(scanner) error) error {
		rows, err := db.QueryContext(ctx, s.text, s.args...) //nolint:rowserrcheck // forEach does.
		if err != nil {
			return err
		}
		defer rows.Close()
		return forEach(rows, each)
	}}
}
