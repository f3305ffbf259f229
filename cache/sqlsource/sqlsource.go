// Package sqlsource makes a cache's source from one ordinary query, on
// PostgreSQL, MySQL, MariaDB or SQLite. The tables need no version column: the
// stamp is a digest of what the query returns, so it follows every change to a
// row, to a joined row and to a list.
//
// It imports no driver.
package sqlsource

import (
	"reflect"

	"github.com/cachevet/cachevet/cache"
)

// A Query defines the records of a source.
//
// Its SQL names values as :name, and they always travel as parameters. The id is
// :id, or if it is a struct, each field by its name in snake case or its db tag.
// The reader's scope is :reader, or its fields :reader.name.
type Query struct {
	// SQL is a SELECT of the record, or of a list's rows, for one id. It uses
	// every field of the id. It returns a column for each exported field of the
	// Go type, named like the id's fields, and may return more.
	SQL string
	// Allow is the condition on which a reader may see the record. Only it may
	// use :reader. It may use the id and, in a Row, the columns that SQL returns.
	// By default every scope may see every record.
	Allow string

	// OrderBy sorts a List by columns that SQL returns, the last of them unique.
	OrderBy string
	// Limit is what follows LIMIT in a List, such as "20" or ":size OFFSET :skip".
	Limit string

	// Stamp names the columns that the stamp covers. The default is those of the
	// Go type, which is always right. If they are large, name others that change
	// whenever they do, such as the key and the xmin of each table.
	Stamp []string
}

// Row returns a source of the one row that the query gives for an id. R is a
// struct. If the query is at fault, [cache.New] says how.
func Row[S, K comparable, R any](db DB, query Query) cache.Source[S, K, R] {
	return newSource[S, K](db, query, false, func(rows []R) R { return rows[0] })
}

// List returns a source of the rows that the query gives for an id, such as a
// page. R is a struct. A list with no rows is empty, not missing.
func List[S, K comparable, R any](db DB, query Query) cache.Source[S, K, []R] {
	return newSource[S, K](db, query, true, func(rows []R) []R { return rows })
}

func newSource[S, K comparable, R, D any](db DB, query Query, list bool, data func([]R) D) cache.Source[S, K, D] {
	d, err := define(db, query, list, reflect.TypeFor[S](), reflect.TypeFor[K](), reflect.TypeFor[R]())
	switch {
	case err != nil:
		return &source[S, K, R, D]{err: err}
	case d.byReader:
		return cache.ByReader(&source[S, cache.Ask[S, K], R, D]{definition: d, data: data})
	default:
		return &source[S, K, R, D]{definition: d, data: data}
	}
}
