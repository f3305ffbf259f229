package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/shape"
)

const (
	// storeRest is how long reads pass a failing store by before one tries it.
	storeRest = 500 * time.Millisecond
	// storeLanes bounds the calls of each kind in flight.
	storeLanes = 2
	// writePatience multiplies the timeout for writes, which nobody waits for.
	writePatience = 10
)

// A fetch is a request for entries that is on its way.
type fetch = batch.Batch[Key, StoreEntry]

// A sharedTier makes a Store safe to depend on: whatever the store does, a read
// gets a good value or a miss, and soon.
type sharedTier[V any] struct {
	revision string
	codec    Codec[V]
	maxBytes int
	monitor  *monitor
	clock    clock

	gets      *batch.Queue[Key, StoreEntry]
	puts      *batch.Queue[StoreWrite, struct{}]
	publishes *batch.Queue[StoreEvent, struct{}]
	// retryAt is when to try a failing store again, or zero if it works.
	retryAt atomic.Int64
}

func newSharedTier[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V], m *monitor, clock clock) *sharedTier[V] {
	t := &sharedTier[V]{
		revision: o.Revision + "-" + shape.Fingerprint(o.Codec.Name(), o.types()...),
		codec:    o.Codec,
		maxBytes: o.MaxValueBytes,
		monitor:  m,
		clock:    clock,
	}
	t.gets = batch.New(life, batch.Config[Key, StoreEntry]{
		Lanes: storeLanes, Timeout: o.StoreTimeout,
		Run: func(ctx context.Context, keys []Key, _ map[Key]int) ([]StoreEntry, error) {
			return t.get(ctx, o.Store, keys)
		},
		Settled: func(_ *fetch, err error) {
			if t.note("get", err); err == nil {
				t.retryAt.Store(0)
			} else {
				t.retryAt.Store(int64(clock.now() + storeRest))
			}
		},
	})
	t.puts = batch.New(life, batch.Config[StoreWrite, struct{}]{
		Lanes: storeLanes, Timeout: writePatience * min(o.StoreTimeout, longest/writePatience),
		Run: func(ctx context.Context, writes []StoreWrite, _ map[StoreWrite]int) ([]struct{}, error) {
			return nil, o.Store.Put(ctx, writes, o.TTL)
		},
		Settled: func(b *batch.Batch[StoreWrite, struct{}], err error) {
			if t.note("put", err); err == nil {
				m.addMany(storeWrites, uint64(len(b.Index())))
			}
		},
	})
	t.publishes = batch.New(life, batch.Config[StoreEvent, struct{}]{
		Lanes: storeLanes, Timeout: o.StoreTimeout,
		Run: func(ctx context.Context, events []StoreEvent, _ map[StoreEvent]int) ([]struct{}, error) {
			return nil, o.Store.Publish(ctx, o.Name, events)
		},
		Settled: func(_ *batch.Batch[StoreEvent, struct{}], err error) { t.note("publish", err) },
	})
	return t
}

func (t *sharedTier[V]) get(ctx context.Context, store Store, keys []Key) ([]StoreEntry, error) {
	storeKeys := make([]StoreKey, len(keys))
	for i, key := range keys {
		storeKeys[i] = StoreKey{key, t.revision}
	}
	entries, err := store.Get(ctx, storeKeys)
	if err == nil && len(entries) != len(keys) {
		err = fmt.Errorf("%d entries for %d keys", len(entries), len(keys))
	}
	return entries, err
}

func (t *sharedTier[V]) note(operation string, err error) {
	if err != nil && !errors.Is(err, ErrClosed) {
		t.monitor.report(storeErrors, fmt.Errorf("%s: %w", operation, err))
	}
}

// fetch sends for entries. It returns nil while the store is failing.
func (t *sharedTier[V]) fetch(keys []Key) *fetch {
	if at := t.retryAt.Load(); at != 0 {
		// One reader pays for finding out whether the store is back.
		if now := t.clock.now(); int64(now) < at || !t.retryAt.CompareAndSwap(at, int64(now+storeRest)) {
			t.monitor.add(storeSkips)
			return nil
		}
	}
	return t.gets.Join(keys...)
}

// open decodes an entry if it holds a value of exactly that version.
func (t *sharedTier[V]) open(key Key, entry StoreEntry, version uint64) (value V, ok bool) {
	err := entry.Corrupt
	switch {
	case err != nil:
	case entry.Version != version || entry.Tombstone:
		return value, false
	case len(entry.Value) > t.maxBytes:
		err = t.errTooLarge(len(entry.Value))
	default:
		value, err = t.codec.Decode([]byte(entry.Value))
	}
	if err != nil {
		t.monitor.report(corruptEntries, fmt.Errorf("%s: %w", key, err))
	}
	return value, err == nil
}

// put shares a value, if other instances would read back just that value.
func (t *sharedTier[V]) put(key Key, version uint64, value V) {
	if t.retryAt.Load() != 0 {
		return
	}
	data, changed, err := roundTrip(t.codec, value, shape.Diff)
	switch {
	case changed != "":
		err = errChanged(changed)
	case len(data) > t.maxBytes:
		err = t.errTooLarge(len(data))
	}
	if err != nil {
		t.monitor.report(unsharedValues, fmt.Errorf("%s: %w", key, err))
		return
	}
	t.write(key, StoreEntry{Version: version, Value: string(data)})
}

func (t *sharedTier[V]) errTooLarge(size int) error {
	return fmt.Errorf("the value takes %d bytes, and Options.MaxValueBytes is %d", size, t.maxBytes)
}

// write does not wait, and is dropped while the store is failing.
func (t *sharedTier[V]) write(key Key, entry StoreEntry) {
	if t.retryAt.Load() == 0 {
		t.puts.Join(StoreWrite{StoreKey{key, t.revision}, entry})
	}
}

func (t *sharedTier[V]) publish(ctx context.Context, events []StoreEvent) error {
	for chunk := range slices.Chunk(events, batch.MaxKeys) {
		if err := t.publishes.Join(chunk...).Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *sharedTier[V]) wait() {
	t.gets.Wait()
	t.puts.Wait()
	t.publishes.Wait()
}
