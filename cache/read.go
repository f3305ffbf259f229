package cache

import (
	"errors"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// A read is one id on its way through the source's check, the shared store and
// the source's load. Each step ends it or passes it on.
type read[S, K comparable, V any] struct {
	id         K
	key        Key
	minVersion uint64
	// began precedes the check, so it is a safe start for the stale window.
	began local.Instant
	watch local.Read
	// held was cached before the check, so the source must have its version.
	held *local.Entry[S, K, V]

	checked bool
	status  status[S]
	// floor is the oldest version that the read may return. It is fixed by the
	// check, so a record that is written all the time cannot starve its readers.
	floor uint64

	fetch batch.Ticket[stored]
	// stored is the store's answer, if it gave one.
	stored *stored
	// load is borrowed if it was sent before this read's check, or asks for
	// another reader. Then only its data is of use.
	load     batch.Ticket[snapshot[S, V]]
	borrowed bool

	ended  bool
	result Result[V]
	err    error
}

func (r *read[S, K, V]) end(err error) {
	r.ended, r.err = true, err
}

// checkIsCurrent reports whether the check met the floor. A replica's may not.
func (r *read[S, K, V]) checkIsCurrent() bool { return r.status.mark.Version() >= r.floor }

// unended returns the reads that are still open. It leaves its argument intact.
func unended[S, K comparable, V any](reads []*read[S, K, V]) []*read[S, K, V] {
	for i, r := range reads {
		if r.ended {
			rest := reads[:i:i]
			for _, r := range reads[i+1:] {
				if !r.ended {
					rest = append(rest, r)
				}
			}
			return rest
		}
	}
	return reads
}

func (c *Cache[S, K, V]) fail(r *read[S, K, V], err error) {
	c.monitor.add(counter(Failed))
	if errors.Is(err, ErrOverloaded) {
		c.monitor.add(shed)
	}
	r.result = Result[V]{}
	r.end(err)
}

// step runs a part of a read that calls the user's code. A panic fails that read alone.
func (c *Cache[S, K, V]) step(r *read[S, K, V], run func()) {
	defer func() {
		if p := recover(); p != nil {
			c.fail(r, batch.PanicError(p))
		}
	}()
	run()
}
