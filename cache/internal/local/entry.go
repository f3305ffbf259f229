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
	// marks holds evictedMark and, above it, the round of the last counted hit.
	marks atomic.Uint32

	Kind  Kind
	Value V
}

const evictedMark = 1

func (e *Entry[S, K, V]) evicted() bool { return e.marks.Load()&evictedMark != 0 }

// answers reports whether e is a live entry for the scope and id. It may be nil.
func (e *Entry[S, K, V]) answers(scope S, id K) bool {
	return e != nil && e.ID == id && e.Scope == scope && !e.evicted()
}

// markEvicted reports whether it is the first to do so.
func (e *Entry[S, K, V]) markEvicted() bool { return e.marks.Or(evictedMark)&evictedMark == 0 }

// firstHitIn reports whether the entry had no hit in this round yet.
func (e *Entry[S, K, V]) firstHitIn(round uint32) bool {
	old := e.marks.Load()
	marks := round<<1 | old&evictedMark
	return old != marks && e.marks.CompareAndSwap(old, marks)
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
