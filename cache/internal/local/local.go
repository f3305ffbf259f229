// Package local is the in-process tier: a bounded table of entries that never
// lets an older state of a record replace a newer one.
package local

import (
	"hash/maphash"
	"math/bits"
	"sync"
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
	values, denials   *otter.Cache[uint64, *Entry[S, K, V]] // denials may be nil
	room              room
	balancing         sync.Mutex
	valuesRoom        uint64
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

// New returns an empty table.
func New[S, K comparable, V any](limits Limits) *Table[S, K, V] {
	t := &Table[S, K, V]{scopeSeed: maphash.MakeSeed(), idSeed: maphash.MakeSeed(), room: newRoom(limits)}
	t.roundLength = int64(max(t.room.total/t.room.least/roundsPerFill, 1)) //nolint:gosec // It is below limits.Entries.
	t.round.Store(1)
	t.shortcuts = make([]atomic.Pointer[Entry[S, K, V]], 1<<bits.Len(uint(min(limits.Entries, maxShortcuts)-1)))
	for i := range t.shards {
		t.shards[i].heads = map[uint64]*Entry[S, K, V]{}
		t.shards[i].watches = map[K]watch{}
	}
	options := func(size int) *otter.Options[uint64, *Entry[S, K, V]] {
		return &otter.Options[uint64, *Entry[S, K, V]]{
			MaximumSize:      size,
			OnAtomicDeletion: func(d otter.DeletionEvent[uint64, *Entry[S, K, V]]) { t.forget(d.Key, d.Value) },
			// Upkeep runs on the caller, so the table owns no goroutine.
			Executor: func(upkeep func()) { upkeep() },
		}
	}
	values := options(limits.Entries)
	if limits.Bytes > 0 {
		values.MaximumSize, values.MaximumWeight = 0, t.room.total
		values.Weigher = func(_ uint64, e *Entry[S, K, V]) uint32 { return e.weight }
		// Entries may be far heavier than the least, and few.
		t.roundLength = min(t.roundLength, roundsPerFill)
	}
	t.values = otter.Must(values)
	t.valuesRoom = t.room.total
	if t.room.denials > 0 {
		t.denials = otter.Must(options(t.room.denials))
	}
	return t
}

func (t *Table[S, K, V]) home(e *Entry[S, K, V]) *otter.Cache[uint64, *Entry[S, K, V]] {
	if e.Kind() == Value {
		return t.values
	}
	return t.denials
}

// homes returns values, and denials if there is room for any.
func (t *Table[S, K, V]) homes() []*otter.Cache[uint64, *Entry[S, K, V]] {
	if t.denials == nil {
		return []*otter.Cache[uint64, *Entry[S, K, V]]{t.values}
	}
	return []*otter.Cache[uint64, *Entry[S, K, V]]{t.values, t.denials}
}

// balance lends the values the room that denials do not use.
func (t *Table[S, K, V]) balance() {
	if t.denials == nil {
		return
	}
	t.balancing.Lock()
	defer t.balancing.Unlock()
	if room := t.room.forValues(t.denials.EstimatedSize()); room != t.valuesRoom {
		t.valuesRoom = room
		t.values.SetMaximum(room)
	}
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
	found, ok := t.values.GetEntryQuietly(slot)
	if !ok && t.denials != nil {
		found, ok = t.denials.GetEntryQuietly(slot)
	}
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
		t.home(e).GetIfPresent(slot)
	}
	return e
}

// Watch begins a read of id. Until Unwatch, the table remembers what it learns
// of the id, to judge what the read will bring.
func (t *Table[S, K, V]) Watch(id K, began Instant) Read {
	s, _ := t.shardOf(id)
	return Read{began, s.watch(id)}
}

// Unwatch ends one Watch.
func (t *Table[S, K, V]) Unwatch(id K) {
	s, _ := t.shardOf(id)
	s.unwatch(id)
}

// Confirm renews an entry's window, unless an event has come since the read began.
func (t *Table[S, K, V]) Confirm(e *Entry[S, K, V], r Read) {
	s, _ := t.shardOf(e.ID)
	s.confirm(e, r)
}

// Put stores a read's new entry of so many bytes, unless the table knows as much
// or better, and evicts the id's older entries in every scope. It reports
// whether it stored e.
func (t *Table[S, K, V]) Put(e *Entry[S, K, V], bytes int, r Read) (stored bool) {
	s, hash := t.shardOf(e.ID)
	home, slot := t.home(e), t.slot(e.Scope, e.ID)
	if home == nil {
		return false
	}
	e.weight = t.room.weigh(bytes)
	retired, ok := s.link(hash, e, r)
	if !ok {
		return false
	}
	var twin *Entry[S, K, V]
	home.Compute(slot, func(old *Entry[S, K, V], found bool) (*Entry[S, K, V], otter.ComputeOp) {
		// If both are still linked, they have the same mark.
		if found && old.answers(e.Scope, e.ID) && !e.evicted() {
			twin = old
		}
		if stored = twin == nil && !e.evicted(); stored {
			return e, otter.WriteOp
		}
		return nil, otter.CancelOp
	})
	if !stored {
		s.unlink(hash, e)
	} else if t.puts.Add(1)%t.roundLength == 0 {
		t.round.Add(1)
	}
	if twin != nil {
		s.confirm(twin, r)
	}
	t.Remove(retired...)
	if home == t.denials {
		t.balance()
	} else if t.denials != nil {
		t.denials.Invalidate(slot)
	}
	return stored
}

// Observe evicts and returns the entries of id, in every scope, that are out of
// date by what the source has told a read.
func (t *Table[S, K, V]) Observe(id K, mark Mark, r Read) []*Entry[S, K, V] {
	s, hash := t.shardOf(id)
	retired := s.observe(hash, id, mark, r)
	t.Remove(retired...)
	return retired
}

// Refuse evicts the value of a scope that a read found may not see it.
// Visibility can change while the mark stays.
func (t *Table[S, K, V]) Refuse(scope S, id K, mark Mark, r Read) {
	s, _ := t.shardOf(id)
	s.doubtEarlier(id, r)
	if e := t.Get(scope, id, r.Began); e.Holds() && e.Mark == mark {
		t.Remove(e)
	}
}

// Announce evicts and returns the entries of id that are older than an event's
// version. It ends the window of those that the event may be about.
func (t *Table[S, K, V]) Announce(id K, version uint64) []*Entry[S, K, V] {
	s, hash := t.shardOf(id)
	retired := s.announce(hash, id, version)
	t.Remove(retired...)
	return retired
}

// Remove evicts these very entries, not others that have taken their place.
func (t *Table[S, K, V]) Remove(entries ...*Entry[S, K, V]) {
	for _, e := range entries {
		t.home(e).ComputeIfPresent(t.slot(e.Scope, e.ID), func(held *Entry[S, K, V]) (*Entry[S, K, V], otter.ComputeOp) {
			if held != e {
				return nil, otter.CancelOp
			}
			return nil, otter.InvalidateOp
		})
	}
}

// Sweep frees the entries that have expired.
func (t *Table[S, K, V]) Sweep(now Instant) {
	for _, home := range t.homes() {
		for e := range home.Values() {
			if now >= e.ExpiresAt {
				t.Remove(e)
			}
		}
	}
	t.balance()
}

// Clear frees every entry, and keeps running reads from storing one.
func (t *Table[S, K, V]) Clear() {
	for i := range t.shards {
		t.shards[i].clear()
	}
	for _, home := range t.homes() {
		home.InvalidateAll()
	}
	t.balance()
}

// Len returns the number of entries.
func (t *Table[S, K, V]) Len() (n int) {
	for _, home := range t.homes() {
		home.CleanUp()
		n += home.EstimatedSize()
	}
	return n
}
