package sqlsource

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cachevet/cachevet/cache"
)

// A source is asked for Q, an id or an Ask. It scans rows of type R, and makes
// a record's data D of them.
type source[S, Q comparable, R, D any] struct {
	*definition
	data func([]R) D
	err  error
}

func (s *source[S, Q, R, D]) Validate() error { return s.err }

func (s *source[S, Q, R, D]) Check(ctx context.Context, asked []Q) ([]cache.State[S, Q], error) {
	states := make([]cache.State[S, Q], 0, len(asked))
	err := s.ask(ctx, false, asked, func(q Q, a *answer[R]) { states = append(states, stateOf[S](q, a)) })
	return states, err
}

func (s *source[S, Q, R, D]) Load(ctx context.Context, asked []Q) ([]cache.Record[S, Q, D], error) {
	records := make([]cache.Record[S, Q, D], 0, len(asked))
	err := s.ask(ctx, true, asked, func(q Q, a *answer[R]) {
		rows := make([]R, len(a.rows))
		for i, row := range a.rows {
			rows[i] = row.data
		}
		records = append(records, cache.Record[S, Q, D]{State: stateOf[S](q, a), Data: s.data(rows)})
	})
	return records, err
}

// An answer is what a statement returned for one id.
type answer[R any] struct {
	stamp                             string
	rows                              []row[R]
	found, allowed, several, excluded bool
}

type row[R any] struct {
	place int64
	stamp string
	data  R
}

var errSeveral = fmt.Errorf("%w: the query returned several rows for one id; select by a unique key, or use sqlsource.List", cache.ErrBadSource)

func stateOf[S, Q comparable, R any](q Q, a *answer[R]) cache.State[S, Q] {
	if a.several {
		return cache.State[S, Q]{ID: q, Err: errSeveral}
	}
	return cache.State[S, Q]{ID: q, Stamp: a.stamp, VisibleTo: cache.VisibleIf[S](a.allowed)}
}

// ask passes on the answer for each record that exists, in order.
func (s *source[S, Q, R, D]) ask(ctx context.Context, load bool, asked []Q, found func(Q, *answer[R])) (err error) {
	if s.err != nil {
		return s.err
	}
	p := s.plan.Load()
	if p == nil {
		if p, err = s.db.dialect.plan(ctx, s.definition); err != nil {
			return err
		}
		s.plan.Store(p)
	}
	for chunk := range slices.Chunk(asked, p.maxIDs) {
		r := reader[R]{answers: make([]answer[R], len(chunk)), byRows: s.list && (load || !p.digestsLists)}
		if load {
			r.columns = s.columns
		}
		statement, err := p.statement(load, reflect.ValueOf(chunk), func(i int) { r.answers[i].excluded = true })
		if err == nil {
			err = s.db.query(ctx, statement, r.scan)
		}
		if err != nil {
			if columnChanged(err) {
				s.plan.Store(nil)
			}
			return err
		}
		for i := range r.answers {
			if a := &r.answers[i]; a.found && !a.excluded {
				if r.byRows {
					a.stampList()
				}
				found(chunk[i], a)
			}
		}
	}
	return nil
}

// columnChanged reports whether PostgreSQL found no operator for two types, as
// it does once a migration has changed a key's.
func columnChanged(err error) bool {
	var coded interface{ SQLState() string }
	return errors.As(err, &coded) && coded.SQLState() == "42883"
}

func (a *answer[R]) stampList() {
	slices.SortFunc(a.rows, func(a, b row[R]) int { return cmp.Compare(a.place, b.place) })
	digest := sha256.New()
	for _, row := range a.rows {
		digest.Write([]byte(row.stamp))
	}
	a.stamp = string(digest.Sum(nil))
}
