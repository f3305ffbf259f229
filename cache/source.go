package cache

import (
	"context"
	"fmt"
)

// A Source owns the records. S is the reader scope, K the id and R the record.
//
// Both methods get at most 1,000 distinct ids and return one element for each
// that exists, in any order. They must return an error, never a shorter list,
// if they cannot answer. One call serves many readers, so its context has a
// deadline but none of a reader's values; and an id that cannot exist must be
// left out rather than fail the call. Neither method may keep its arguments.
type Source[S, K comparable, R any] interface {
	// Check returns the current state of the records. It runs for every read,
	// so it should fetch no more than that.
	Check(ctx context.Context, ids []K) ([]State[S, K], error)
	// Load returns the records, each read in one snapshot with its state.
	Load(ctx context.Context, ids []K) ([]Record[S, K, R], error)
}

// A State is the version and visibility of a record.
type State[S, K comparable] struct {
	ID K
	// Version starts at 1 and grows with every change that a projection could
	// show. It never repeats for an id, even after a deletion.
	Version uint64
	// VisibleTo reports whether readers in a scope may see the record. It is
	// called after the source has returned, perhaps concurrently.
	VisibleTo func(S) bool
}

// A Record is a record's data and the state that it had when it was read.
type Record[S, K comparable, R any] struct {
	State[S, K]
	Data R
}

// A status is what the source said about one id. Version zero means missing.
type status[S comparable] struct {
	version   uint64
	visibleTo func(S) bool
	err       error
}

// statusOf vets the source's answer. A bad row fails its own readers only.
func statusOf[S, K comparable](state *State[S, K], earlier status[S]) status[S] {
	var fault string
	switch {
	case earlier.version != 0 || earlier.err != nil:
		fault = "returned the id twice"
	case state.Version == 0:
		fault = "returned version 0; versions start at 1"
	case state.VisibleTo == nil:
		fault = "returned a nil VisibleTo"
	default:
		return status[S]{version: state.Version, visibleTo: state.VisibleTo}
	}
	return status[S]{err: fmt.Errorf("%w: it %s", ErrBadSource, fault)}
}
