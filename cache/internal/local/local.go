// Package local is the in-process tier: a bounded table of entries that never
// lets an older version replace a newer one.
package local

import (
	"hash/maphash"
	"math/bits"
	"sync/atomic"

	"github.com/maypok86/otter/v2"
)

const (
	shardCount = 64
	// roundsPerFill is how many rounds it takes to put a table's worth of entries.
	roundsPerFill = 64
	maxShortcuts  = 1 << 18
)

// A Table holds entries by scope and id.
//
// otter does storage and eviction. It is keyed by a hash, so the key is stored
// once, in the entry, where Get compares it: a collision is only a miss.
//
// otter's callbacks lock a shard, so nothing calls otter with a shard locked.
type Table[S, K comparable, V any] struct {
	entries           *otter.Cache[uint64, *Entry[S, K, V]]
	scopeSeed, idSeed maphash.Seed
	// shortcuts holds the entry last read, by the low bits of its slot. A hit is
	// bound by memory latency, and this way it follows one pointer, not three.
	shortcuts []atomic.Pointer[Entry[S, K, V]]
	// Telling otter's eviction policy of a hit costs as much as the lookup, and
	// matters only as entries compete for room. So it learns of one hit for each
	// entry in a round, and rounds pass as entries are put.
	round       atomic.Uint32
	roundLength int64
	shards      [shardCount]shard[S, K, V]
	puts        atomic.Int64
}

// New returns a table of at most limit entries, which must be positive.
func New[S, K comparable, V any](limit int) *Table[S, K, V] {
	t := &Table[S, K, V]{scopeSeed: maphash.MakeSeed(), idSeed: maphash.MakeSeed()}
	t.roundLength = int64(max(limit/roundsPerFill, 1))
	t.round.Store(1)
	t.shortcuts = make([]atomic.Pointer[Entry[S, K, V]], 1<<bits.Len(uint(min(limit, maxShortcuts)-1)))
	for i := range t.shards {
		t.shards[i].heads = map[uint64]*Entry[S, K, V]{}
		t.shards[i].watches = map[K]watch{}
	}
	t.entries = otter.Must(&otter.Options[uint64, *Entry[S, K, V]]{
		MaximumSize:      limit,
		OnAtomicDeletion: func(d otter.DeletionEvent[uint64, *Entry[S, K, V]]) { t.forget(d.Key, d.Value) },
		// Upkeep runs on the caller, so the table owns no goroutine.
		Executor: func(upkeep func()) { upkeep() },
	})
	return t
}

func (t *Table[S, K, V]) shardOf(id K) (*shard[S, K, V], uint64) {
	hash := maphash.Comparable(t.idSeed, id)
	return &t.shards[hash%shardCount], hash
}

func (t *Table[S, K, V]) slot(scope S, id K) uint64 {
	return maphash.Comparable(t.scopeSeed, scope) ^ maphash.Comparable(t.idSeed, id)
}

func (t *Table[S, K, V]) shortcut(slot uint64) *atomic.Pointer[Entry[S, K, V]] {
	return &t.shortcuts[slot&(uint64(len(t.shortcuts))-1)]
}

// forget drops the table's own pointers to an entry that otter has let go.
func (t *Table[S, K, V]) forget(slot uint64, e *Entry[S, K, V]) {
	s, hash := t.shardOf(e.ID)
	s.unlink(hash, e)
	t.shortcut(slot).CompareAndSwap(e, nil)
}

// find looks an entry up in otter, and leaves a shortcut to it.
func (t *Table[S, K, V]) find(slot uint64) *Entry[S, K, V] {
	found, ok := t.entries.GetEntryQuietly(slot)
	if !ok {
		return nil
	}
	e, shortcut := found.Value, t.shortcut(slot)
	shortcut.Store(e)
	if e.evicted() {
		shortcut.CompareAndSwap(e, nil) // forget may have come and gone.
	}
	return e
}

// Get returns the live entry for a scope and id, or nil.
func (t *Table[S, K, V]) Get(scope S, id K, now Instant) *Entry[S, K, V] {
	slot := t.slot(scope, id)
	e := t.shortcut(slot).Load()
	if !e.answers(scope, id) {
		if e = t.find(slot); !e.answers(scope, id) {
			return nil
		}
	}
	if now >= e.ExpiresAt {
		t.Remove(e)
		return nil
	}
	if e.firstHitIn(t.round.Load()) {
		t.entries.GetIfPresent(slot)
	}
	return e
}

// Watch makes Put heed what Observe learns about id until Unwatch.
func (t *Table[S, K, V]) Watch(id K) {
	s, _ := t.shardOf(id)
	s.addReaders(id, 1)
}

// Unwatch ends one Watch.
func (t *Table[S, K, V]) Unwatch(id K) {
	s, _ := t.shardOf(id)
	s.addReaders(id, -1)
}

// Put stores a new entry, unless the table knows as much or better, and evicts
// the id's older entries in every scope. It reports whether it stored e.
func (t *Table[S, K, V]) Put(e *Entry[S, K, V]) (stored bool) {
	s, hash := t.shardOf(e.ID)
	retired, ok := s.link(hash, e)
	if !ok {
		return false
	}
	t.entries.Compute(t.slot(e.Scope, e.ID), func(old *Entry[S, K, V], found bool) (*Entry[S, K, V], otter.ComputeOp) {
		if e.evicted() {
			return nil, otter.CancelOp
		}
		// A rival that is still linked has the same version as e.
		if found && old.answers(e.Scope, e.ID) && (old.Kind == e.Kind || old.CheckedAt() > e.CheckedAt()) {
			return nil, otter.CancelOp
		}
		stored = true
		return e, otter.WriteOp
	})
	if !stored {
		s.unlink(hash, e)
	} else if t.puts.Add(1)%t.roundLength == 0 {
		t.round.Add(1)
	}
	t.Remove(retired...)
	return stored
}

// Observe evicts and returns the entries of id, in every scope, that are older
// than version. Version zero means that the record is missing.
func (t *Table[S, K, V]) Observe(id K, version uint64, now Instant) []*Entry[S, K, V] {
	s, hash := t.shardOf(id)
	retired := s.observe(hash, id, version, now)
	t.Remove(retired...)
	return retired
}

// Remove evicts these very entries, not others that have taken their place.
func (t *Table[S, K, V]) Remove(entries ...*Entry[S, K, V]) {
	for _, e := range entries {
		t.entries.ComputeIfPresent(t.slot(e.Scope, e.ID), func(held *Entry[S, K, V]) (*Entry[S, K, V], otter.ComputeOp) {
			if held != e {
				return nil, otter.CancelOp
			}
			return nil, otter.InvalidateOp
		})
	}
}

// Sweep frees the entries that have expired.
func (t *Table[S, K, V]) Sweep(now Instant) {
	for e := range t.entries.Values() {
		if now >= e.ExpiresAt {
			t.Remove(e)
		}
	}
}

// Clear frees every entry.
func (t *Table[S, K, V]) Clear() {
	t.entries.InvalidateAll()
}

// Len returns the number of entries.
func (t *Table[S, K, V]) Len() int {
	t.entries.CleanUp()
	return t.entries.EstimatedSize()
}
