package local

import (
	"sync/atomic"
	"time"
)

// An Instant is the time since a cache began, on the monotonic clock. It is
// positive, so zero means never.
type Instant = time.Duration

// Kind is the answer that an entry stands for.
type Kind uint8

// The kinds of entry. A Missing one has version zero.
const (
	Value Kind = iota
	Refused
	Missing
)

// An Entry is the answer for one scope and id. Its exported fields are fixed
// once it is put.
type Entry[S, K comparable, V any] struct {
	Scope     S
	ID        K
	Version   uint64
	ExpiresAt Instant

	checkedAt  atomic.Int64
	prev, next *Entry[S, K, V] // the id's other scopes, guarded by its shard
	evicted    atomic.Bool

	Kind  Kind
	Value V
}

// CheckedAt is when the last check that confirmed the entry began.
func (e *Entry[S, K, V]) CheckedAt() Instant {
	return Instant(e.checkedAt.Load())
}

// Confirm records a check that began at the given time. Checks end in any
// order, so the latest start wins.
func (e *Entry[S, K, V]) Confirm(at Instant) {
	for {
		old := e.checkedAt.Load()
		if old >= int64(at) || e.checkedAt.CompareAndSwap(old, int64(at)) {
			return
		}
	}
}
