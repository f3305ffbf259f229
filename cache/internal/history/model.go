// Package history runs concurrent reads and writes against caches, and checks
// what the readers saw with a linearizability checker.
package history

import (
	"fmt"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// An Op is a write or a read of one id.
type Op struct {
	Call, Return time.Duration
	// Write is nil for a read.
	Write   *fixture.Row
	Scope   fixture.Scope
	Outcome cache.Outcome
	Version uint64
}

// explainedBy reports whether a read's result is right for the row.
func (op Op) explainedBy(row fixture.Row) bool {
	switch {
	case row.Version == 0:
		return op.Outcome == cache.NotFound
	case row.Private && op.Scope != fixture.Editor:
		return op.Outcome == cache.Refused
	default:
		return op.Version == row.Version
	}
}

func (op Op) step() Step[fixture.Row] {
	return func(row fixture.Row) (fixture.Row, bool) {
		if op.Write != nil {
			return *op.Write, true
		}
		return row, op.explainedBy(row)
	}
}

// Check returns an error unless each read of one id could have come straight
// from the source, at some moment from window before it began until it ended.
// The writes must not overlap each other, and must be in order.
func Check(writes, reads []Op, window time.Duration) error {
	if len(reads) == 0 {
		return nil
	}
	groupSize := len(reads)
	if window > 0 {
		// Stretched reads overlap by the hundred, and the search is exponential in
		// that. They change no state, so a few at a time show a stale one as well.
		groupSize = 6
	}
	for group := range slices.Chunk(reads, groupSize) {
		var ops []porcupine.Operation
		from, to := group[0].Call-window, group[0].Return
		for _, r := range group {
			ops = append(ops, porcupine.Operation{Input: r.step(), Call: int64(r.Call - window), Return: int64(r.Return)})
			from, to = min(from, r.Call-window), max(to, r.Return)
		}
		for i, w := range writes {
			if replaced := i+1 < len(writes) && writes[i+1].Return < from; !replaced && w.Call <= to {
				ops = append(ops, porcupine.Operation{Input: w.step(), Call: int64(w.Call), Return: int64(w.Return)})
			}
		}
		if !linearizable[fixture.Row](ops) {
			return fmt.Errorf("no order of events explains the %d reads from %v to %v", len(group), from, to)
		}
	}
	return nil
}
