package cache

import "context"

// A Source owns the records. S is the reader scope, K the id and R the record.
// Package sqlsource makes one from a query.
//
// Both methods get at most 1,000 distinct ids and return one element for each
// that exists, in any order, with the id spelled as it was given. They must
// return an error, never a shorter list, if they cannot answer. One call serves
// many readers, so its context has a deadline but none of a reader's values.
// If it fails, the cache asks for parts of it, to find the ids at fault.
// Neither method may keep its arguments.
//
// If a Source has a method Validate() error, [New] fails with its error.
type Source[S, K comparable, R any] interface {
	// Check returns the current state of the records. It runs for every read,
	// so it should fetch no more than that.
	Check(ctx context.Context, ids []K) ([]State[S, K], error)
	// Load returns the records, each read in one snapshot with its state.
	Load(ctx context.Context, ids []K) ([]Record[S, K, R], error)
}

// A State is a record's visibility, and either its version or its stamp.
type State[S, K comparable] struct {
	ID K
	// Version starts at 1 and grows with every change that a projection could
	// show. It never repeats for an id, even after a deletion.
	Version uint64
	// Stamp is any text or bytes that stand for the record's data, such as an
	// ETag or a digest. Stamps need no order, and may repeat when the data does.
	Stamp string
	// VisibleTo reports whether readers in a scope may see the record. It is
	// called after the source has returned, perhaps concurrently.
	VisibleTo func(S) bool
	// Err, if set, fails the reads of this id alone.
	Err error
}

// A Record is a record's data and the state that it had when it was read.
type Record[S, K comparable, R any] struct {
	State[S, K]
	Data R
}

// Everyone is the VisibleTo of a record that every scope may see.
func Everyone[S comparable](S) bool { return true }

func nobody[S comparable](S) bool { return false }

// VisibleIf returns a VisibleTo that gives every scope the same answer.
func VisibleIf[S comparable](visible bool) func(S) bool {
	if visible {
		return Everyone[S]
	}
	return nobody[S]
}
