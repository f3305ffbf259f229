package local

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/maypok86/otter/v2"
)

type (
	table = Table[int, uint64, int]
	entry = Entry[int, uint64, int]
)

func put(t *table, scope int, id, version uint64) bool {
	defer t.Unwatch(id)
	e := &entry{Scope: scope, ID: id, Mark: Version(version), ExpiresAt: math.MaxInt64}
	if scope == 3 {
		e = Denial[int, uint64, int](Refused, scope, id, e.Mark, e.ExpiresAt)
	}
	return t.Put(e, 0, t.Watch(id, 1))
}

// pointers counts what the table holds beside otter.
func pointers(t *table) (linked, watches, deadShortcuts int) {
	for i := range t.shards {
		watches += len(t.shards[i].watches)
		for _, e := range t.shards[i].heads {
			for ; e != nil; e = e.next {
				linked++
			}
		}
	}
	for i := range t.shortcuts {
		if e := t.shortcuts[i].Load(); e != nil && e.evicted() {
			deadShortcuts++
		}
	}
	return linked, watches, deadShortcuts
}

func TestOlderVersionNeverReplacesANewerOne(t *testing.T) {
	tab := New[int, uint64, int](Limits{Entries: 10})
	if !put(tab, 1, 1, 2) || put(tab, 1, 1, 1) || put(tab, 2, 1, 1) || put(tab, 1, 1, 2) || tab.Get(1, 1, 1).Mark != Version(2) {
		t.Error("an entry was replaced by one that is no newer")
	}
	if !put(tab, 2, 1, 3) || tab.Get(1, 1, 1) != nil {
		t.Error("a newer version left another scope's entry in place")
	}
}

func TestNothingOutlivesItsEntry(t *testing.T) {
	tab := New[int, uint64, int](Limits{Entries: 16, Denials: true})
	var workers sync.WaitGroup
	for seed := range uint64(4) {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for step := range uint64(5000) {
				scope, id, version := random.IntN(4), random.Uint64N(12), step/200+random.Uint64N(2)
				read := tab.Watch(id, 1)
				if random.IntN(8) == 0 {
					tab.Observe(id, Version(version*random.Uint64N(2)), read)
				}
				put(tab, scope, id, version)
				tab.Get(scope, id, 1)
				tab.Unwatch(id)
			}
		})
	}
	workers.Wait()
	n := tab.Len()
	if linked, watches, dead := pointers(tab); n > 16 || linked != n || watches != 0 || dead != 0 {
		t.Errorf("%d entries, but %d links, %d watches and %d dead shortcuts", n, linked, watches, dead)
	}
}

// The table tells otter of only some hits, which must not spoil its choices.
func TestHitRatioMatchesOtters(t *testing.T) {
	const size, reads = 1000, 60_000
	tab := New[int, uint64, int](Limits{Entries: size})
	plain := otter.Must(&otter.Options[uint64, bool]{MaximumSize: size, Executor: func(upkeep func()) { upkeep() }})
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.01, 1, 50*size)
	var ours, otters float64
	for range reads {
		id := zipf.Uint64()
		if tab.Get(1, id, 1) != nil {
			ours++
		} else {
			put(tab, 1, id, 1)
		}
		if _, hit := plain.GetIfPresent(id); hit {
			otters++
		} else {
			plain.Set(id, true)
		}
	}
	t.Logf("hit ratio %.3f, otter's %.3f", ours/reads, otters/reads)
	if ours < 0.97*otters {
		t.Error("the hit ratio is more than 3% below otter's")
	}
}
