package sqlsource

import (
	"context"
	"reflect"
	"regexp"
)

// A dialect is what differs between databases.
type dialect interface {
	tokens() *regexp.Regexp
	quote(name string) string
	// stamp returns SQL for the stamp of the row r. Two rows have the same one only
	// if their columns are the same, and a list's can be joined with no separator.
	stamp(d *definition) string
	plan(ctx context.Context, d *definition) (*plan, error)
}

// A plan makes the statements of one definition.
type plan struct {
	// maxIDs is the most that one statement takes.
	maxIDs int
	// digestsLists means that a check of a list returns one row, with the whole list's stamp.
	digestsLists bool
	// statement asks for a slice of ids or Asks. It calls exclude for the index of
	// each id that its column cannot hold, and passes NULL for it.
	statement func(load bool, asked reflect.Value, exclude func(int)) (statement, error)
}
