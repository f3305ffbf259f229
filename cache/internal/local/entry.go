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

// The kinds of entry. Refused and Missing ones are denials.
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
	Mark      Mark
	ExpiresAt Instant
	// Tag is the source of the value's ETag.
	Tag uint64

	checkedAt  atomic.Int64
	prev, next *Entry[S, K, V] // the id's other scopes, guarded by its shard
	// flags holds evictedFlag, the Kind, and the round of the last counted hit.
	flags  atomic.Uint32
	weight uint32

	Value V
}

const (
	evictedFlag = 1
	kindShift   = 1
	roundShift  = 3
)

// Denial returns an entry that has no value.
func Denial[S, K comparable, V any](kind Kind, scope S, id K, mark Mark, expiresAt Instant) *Entry[S, K, V] {
	e := &Entry[S, K, V]{Scope: scope, ID: id, Mark: mark, ExpiresAt: expiresAt}
	e.flags.Store(uint32(kind) << kindShift)
	return e
}

// Kind returns what the entry stands for.
func (e *Entry[S, K, V]) Kind() Kind { return Kind(e.flags.Load() >> kindShift & 3) }

// Holds reports whether e is a value that is still in the table. It may be nil.
func (e *Entry[S, K, V]) Holds() bool { return e != nil && e.flags.Load()&(1<<roundShift-1) == 0 }

func (e *Entry[S, K, V]) evicted() bool { return e.flags.Load()&evictedFlag != 0 }

// answers reports whether e is a live entry for the scope and id. It may be nil.
func (e *Entry[S, K, V]) answers(scope S, id K) bool {
	return e != nil && e.ID == id && e.Scope == scope && !e.evicted()
}

// markEvicted reports whether it is the first to do so.
func (e *Entry[S, K, V]) markEvicted() bool { return e.flags.Or(evictedFlag)&evictedFlag == 0 }

// firstHitIn reports whether the entry had no hit in this round yet.
func (e *Entry[S, K, V]) firstHitIn(round uint32) bool {
	old := e.flags.Load()
	flags := round<<roundShift | old&(1<<roundShift-1)
	return old != flags && e.flags.CompareAndSwap(old, flags)
}

// CheckedAt is when the last check that confirmed the entry began. It is zero
// if an event has cast doubt on the entry since.
func (e *Entry[S, K, V]) CheckedAt() Instant {
	return Instant(e.checkedAt.Load())
}
