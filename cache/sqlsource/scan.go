package sqlsource

import (
	"database/sql"
	"reflect"
	"slices"
	"strings"
)

// A reader scans the rows of one statement.
type reader[R any] struct {
	answers []answer[R]
	// byRows means that the statement returns the rows of lists.
	byRows  bool
	columns []field

	place, allowed int64
	stamp          stampScanner
	rowPlace       sql.NullInt64
	data           R
	// head skips the columns, which are NULL in an empty list. whole fills data.
	head, whole []any
}

// A stampScanner takes text or bytes. It keeps a statement's stamps in one
// buffer, which the cache lets go once it has their digests.
type stampScanner struct {
	buffer strings.Builder
	last   string
}

// ScanBytes is how pgx passes bytes without copying them first.
func (s *stampScanner) ScanBytes(stamp []byte) error {
	start := s.buffer.Len()
	s.buffer.Write(stamp)
	s.last = s.buffer.String()[start:]
	return nil
}

func (s *stampScanner) Scan(value any) error {
	if bytes, ok := value.([]byte); ok {
		return s.ScanBytes(bytes)
	}
	s.last, _ = value.(string) // An empty list's is NULL.
	return nil
}

type skip struct{}

func (skip) Scan(any) error { return nil }

func (r *reader[R]) prepare() {
	r.stamp.buffer.Grow(160 * len(r.answers))
	r.whole = []any{&r.place, &r.allowed, &r.stamp}
	if r.byRows {
		r.whole = append(r.whole, &r.rowPlace)
	}
	r.head = slices.Clip(r.whole)
	for _, column := range r.columns {
		r.head = append(r.head, &skip{})
		r.whole = append(r.whole, column.in(reflect.ValueOf(&r.data).Elem()).Addr().Interface())
	}
}

func (r *reader[R]) scan(s scanner) error {
	if r.whole == nil {
		r.prepare()
	}
	hasRow := true
	if r.byRows {
		if err := s.Scan(r.head...); err != nil {
			return err
		}
		hasRow = r.rowPlace.Valid
	}
	if hasRow && (!r.byRows || r.columns != nil) {
		var zero R
		r.data = zero // A driver may reuse the maps and slices that it finds.
		if err := s.Scan(r.whole...); err != nil {
			return err
		}
	}
	a := &r.answers[r.place-1]
	a.several, a.found, a.allowed, a.stamp = a.found && !r.byRows, true, r.allowed == 1, r.stamp.last
	if hasRow && (r.byRows || r.columns != nil) {
		a.rows = append(a.rows, row[R]{r.rowPlace.Int64, a.stamp, r.data})
	}
	return nil
}
