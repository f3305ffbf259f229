package cache

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachevet/cachevet/cache/internal/batch"
)

// mostDebts bounds the floors that wait for a failing store.
const mostDebts = 100_000

// A ledger keeps what the store must know beside entries, so that a version
// which repeats cannot bring old data back: each id's latest version, and the
// cache's generation. Both are entries with no scope.
type ledger struct {
	health
	store             Store
	name, revision    string
	ttl, writeTimeout time.Duration
	// onClear is told of each new generation before any read is.
	onClear func(generation uint64)

	adopting sync.Mutex
	current  atomic.Pointer[generation]

	raises *batch.Queue[floor, struct{}]
	// due wakes the goroutine that pays debts and looks for a missed Clear.
	due chan struct{}

	mu sync.Mutex
	// debts are the floors that the store has yet to get, by id. This instance
	// heeds them meanwhile.
	debts map[string]debt
	// lostUntil is when the entries expire that a dropped debt was about.
	lostUntil time.Duration
}

// A floor says that no entry of an id below a version may be served again.
// Version zero stands for one above the latest that the store knows of.
type floor struct {
	ID      string
	Version uint64
}

type debt struct {
	version  uint64
	unknown  bool
	recorded int // how often, so that a payment clears no later debt
}

func newLedger[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V], c *Cache[S, K, V]) *ledger {
	l := &ledger{
		store: o.Store, name: o.Name, revision: o.storeRevision(), ttl: o.TTL, onClear: c.clearLocal,
		writeTimeout: writePatience * min(o.StoreTimeout, longest/writePatience),
		due:          make(chan struct{}, 1), debts: map[string]debt{},
	}
	l.monitor, l.clock = c.monitor, c.clock
	l.current.Store(l.newGeneration(0))
	l.raises = batch.New(life, batch.Config[floor, struct{}]{
		Lanes: storeLanes, Timeout: o.StoreTimeout, Run: l.writeFloors,
		Settled: func(_ []floor, err error) { l.note("put", err) },
	})
	return l
}

func (l *ledger) latestKey(id string, g *generation) StoreKey {
	return StoreKey{Key{Name: l.name, ID: id}, g.latest}
}

func (l *ledger) writeFloors(ctx context.Context, floors []floor, _ map[floor]int) ([]struct{}, error) {
	unknown := slices.DeleteFunc(slices.Clone(floors), func(f floor) bool { return f.Version > 0 })
	latest, g, err := l.read(ctx, func(g *generation) (keys []StoreKey) {
		for _, f := range unknown {
			keys = append(keys, l.latestKey(f.ID, g))
		}
		return keys
	})
	if err != nil {
		return nil, err
	}
	for i := range unknown {
		if live := (&stored{latest: latest[i]}).live(); live > 0 {
			unknown[i].Version = live + 1
		}
	}
	var writes []StoreWrite
	for _, f := range slices.Concat(floors, unknown) {
		if f.Version > 0 {
			writes = append(writes, StoreWrite{l.latestKey(f.ID, g), StoreEntry{Version: f.Version, Tombstone: true}})
		}
	}
	if len(writes) == 0 {
		return nil, nil
	}
	// A floor outlives the entries below it, those of slow writers too.
	return nil, l.store.Put(ctx, writes, l.ttl+time.Minute)
}

// raise writes floors to the store. If it cannot, they stay owed.
func (l *ledger) raise(ctx context.Context, floors []floor) (err error) {
	if len(floors) == 0 {
		return nil
	}
	failing := l.failing()
	if !failing {
		err = send(ctx, l.raises, floors)
	}
	if failing || err != nil {
		l.owe(floors...)
	}
	return err
}

// owe has floors written in the background.
func (l *ledger) owe(floors ...floor) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range floors {
		d, known := l.debts[f.ID]
		if !known && len(l.debts) >= mostDebts {
			l.lostUntil = l.clock.now() + l.ttl
			continue
		}
		l.debts[f.ID] = debt{max(d.version, f.Version), d.unknown || f.Version == 0, d.recorded + 1}
	}
	l.wake()
}

func (l *ledger) wake() {
	select {
	case l.due <- struct{}{}:
	default:
	}
}

func (l *ledger) markOwed(keys []Key, answers []stored) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lost := l.lostUntil > 0 && l.clock.now() < l.lostUntil
	for i, key := range keys {
		if answers[i].owed = l.debts[key.ID]; lost {
			answers[i].owed.unknown = true
		}
	}
}

// maintain brings the store and this instance up to date whenever that is due.
func (l *ledger) maintain(life context.Context) {
	for {
		select {
		case <-life.Done():
			return
		case <-l.due:
		}
		if l.payDebts(life) != nil {
			l.wake()
			select {
			case <-life.Done():
			case <-time.After(storeRest):
			}
		}
	}
}

func (l *ledger) payDebts(ctx context.Context) error {
	// An empty floor writes nothing, but reads the generation as each floor does.
	if err := send(ctx, l.raises, []floor{{ID: clearID}}); err != nil {
		return err
	}
	l.mu.Lock()
	debts := maps.Clone(l.debts)
	l.mu.Unlock()
	for ids := range slices.Chunk(slices.Collect(maps.Keys(debts)), batch.MaxKeys/4) {
		var floors []floor
		for _, id := range ids {
			if floors = append(floors, floor{id, debts[id].version}); debts[id].unknown {
				floors = append(floors, floor{ID: id})
			}
		}
		if err := send(ctx, l.raises, floors); err != nil {
			return err
		}
		l.mu.Lock()
		for _, id := range ids {
			if l.debts[id] == debts[id] {
				delete(l.debts, id)
			}
		}
		l.mu.Unlock()
	}
	return nil
}
