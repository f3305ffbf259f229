package cache

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

const (
	// storeLanes bounds the calls of each kind in flight.
	storeLanes = 2
	// writePatience multiplies the timeout for writes, which no reader waits for.
	writePatience = 10
)

// A sharedTier makes a Store safe to depend on: whatever the store does, a read
// gets a good value or a miss, and soon.
type sharedTier[V any] struct {
	*ledger
	codec    valueCodec[V]
	vet      func(V) (V, error)
	maxBytes int

	gets      *batch.Queue[Key, stored]
	puts      *batch.Queue[StoreWrite, struct{}]
	publishes *batch.Queue[StoreEvent, struct{}]
}

// stored is the store's answer for a key.
type stored struct {
	entry StoreEntry
	// latest is the highest version known for the id, in any scope.
	latest     StoreEntry
	generation *generation
	// owed is what the store has yet to learn of the id.
	owed debt
}

// live returns the highest version that the store may hold of the id and still
// give out, or zero.
func (s *stored) live() (version uint64) {
	if !s.latest.Tombstone {
		version = s.latest.Version
	}
	if !s.entry.Tombstone && s.entry.Version >= s.latest.Version {
		version = s.entry.Version
	}
	return version
}

// outdates reports whether the id has had a higher version. If the source names
// a lower one all the same, that may be another record under an old number.
func (s *stored) outdates(mark local.Mark) bool {
	return !mark.Stamped() && (s.owed.unknown || mark.Version() < max(s.latest.Version, s.owed.version))
}

func newSharedTier[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V], c *Cache[S, K, V]) *sharedTier[V] {
	t := &sharedTier[V]{ledger: newLedger(life, o, c), codec: o.valueCodec(), vet: c.values.adopt, maxBytes: o.MaxValueBytes}
	t.gets = batch.New(life, batch.Config[Key, stored]{
		Lanes: storeLanes, Timeout: o.StoreTimeout, Run: t.get,
		Trace:   o.Trace.of(Call{Cache: o.Name, Operation: StoreGet}),
		Settled: func(_ []Key, err error) { t.noteHealth("get", err) },
	})
	t.puts = batch.New(life, batch.Config[StoreWrite, struct{}]{
		Lanes: storeLanes, Timeout: t.writeTimeout,
		Run: func(ctx context.Context, writes []StoreWrite, _ map[StoreWrite]int) ([]struct{}, error) {
			return nil, o.Store.Put(ctx, writes, o.TTL)
		},
		Settled: func(writes []StoreWrite, err error) {
			if t.note("put", err); err == nil {
				entries := slices.DeleteFunc(slices.Clone(writes), func(w StoreWrite) bool { return w.Key.Scope == "" })
				t.monitor.addMany(storeWrites, uint64(len(entries)))
			}
		},
	})
	t.publishes = batch.New(life, batch.Config[StoreEvent, struct{}]{
		Lanes: storeLanes, Timeout: o.StoreTimeout,
		Run: func(ctx context.Context, events []StoreEvent, _ map[StoreEvent]int) ([]struct{}, error) {
			return nil, o.Store.Publish(ctx, o.Name, events)
		},
		Settled: func(_ []StoreEvent, err error) { t.note("publish", err) },
	})
	return t
}

func (t *sharedTier[V]) get(ctx context.Context, keys []Key, _ map[Key]int) ([]stored, error) {
	answers := make([]stored, len(keys))
	// This comes first: a debt that is paid later may be missing from the answer.
	t.markOwed(keys, answers)
	entries, g, err := t.read(ctx, func(g *generation) []StoreKey {
		storeKeys := make([]StoreKey, 0, 2*len(keys)+1)
		for _, key := range keys {
			storeKeys = append(storeKeys, StoreKey{key, g.entries}, t.latestKey(key.ID, g))
		}
		return storeKeys
	})
	if err != nil {
		return nil, err
	}
	for i := range answers {
		answers[i].entry, answers[i].latest, answers[i].generation = entries[2*i], entries[2*i+1], g
	}
	return answers, nil
}

// stampPrefix starts the data of a stamped entry, whose version is zero.
func stampPrefix(mark local.Mark) string {
	if !mark.Stamped() {
		return ""
	}
	return hex.EncodeToString(mark.Append(make([]byte, 0, 16))) + ":"
}

// open decodes an entry if it holds a value of exactly that mark.
func (t *sharedTier[V]) open(key Key, s *stored, mark local.Mark) (value V, ok bool) {
	data, stampMatches := strings.CutPrefix(s.entry.Value, stampPrefix(mark))
	err := errors.Join(s.entry.Corrupt, s.latest.Corrupt)
	switch {
	case err != nil:
	case s.entry.Version != mark.Version() || !stampMatches || s.entry.Tombstone || s.outdates(mark):
		return value, false
	case len(data) > t.maxBytes:
		err = t.errTooLarge(len(data))
	default:
		if value, err = t.codec.decode([]byte(data)); err == nil {
			value, err = t.vet(value)
		}
	}
	if err != nil {
		t.monitor.report(corruptEntries, fmt.Errorf("%s: %w", key, err))
	}
	return value, err == nil
}

// put shares a value, if other instances would read back just that value. The
// store's answer from before the load says which generation the value is of.
func (t *sharedTier[V]) put(key Key, mark local.Mark, value V, before *stored) {
	if t.failing() || before.outdates(mark) {
		return
	}
	data, err := t.codec.encode(value)
	if err == nil && len(data) > t.maxBytes {
		err = t.errTooLarge(len(data))
	}
	if err != nil {
		t.monitor.report(unsharedValues, fmt.Errorf("%s: %w", key, err))
		return
	}
	g := before.generation
	writes := []StoreWrite{{StoreKey{key, g.entries}, StoreEntry{Version: mark.Version(), Value: stampPrefix(mark) + string(data)}}}
	if !mark.Stamped() {
		writes = append(writes, StoreWrite{t.latestKey(key.ID, g), StoreEntry{Version: mark.Version()}})
	}
	t.puts.JoinAll(context.Background(), writes)
}

func (t *sharedTier[V]) errTooLarge(size int) error {
	return fmt.Errorf("the value takes %d bytes, and Options.MaxValueBytes is %d", size, t.maxBytes)
}

// bury takes the data out of an entry. It does not wait, and is dropped while
// the store is failing.
func (t *sharedTier[V]) bury(key Key, held local.Mark, version uint64) {
	var entry StoreEntry
	if !held.Stamped() {
		entry = StoreEntry{Version: max(version, held.Version()+1), Tombstone: true}
	}
	if !t.failing() {
		t.puts.Join(context.Background(), StoreWrite{StoreKey{key, t.current.Load().entries}, entry})
	}
}

func (t *sharedTier[V]) publish(ctx context.Context, events []StoreEvent) error {
	return send(ctx, t.publishes, events)
}

// send passes keys through a queue that has no answers to give.
func send[K comparable](ctx context.Context, q *batch.Queue[K, struct{}], keys []K) error {
	for chunk := range slices.Chunk(keys, batch.MaxKeys) {
		if _, err := q.JoinAll(ctx, chunk)[0].Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *sharedTier[V]) wait() {
	for _, q := range []queue{t.gets, t.puts, t.publishes, t.raises} {
		q.Wait()
	}
}
