package cache

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachevet/cachevet/cache/internal/local"
	"github.com/cachevet/cachevet/cache/internal/shape"
)

// A Cache holds values of type V by reader scope S and id K. It is safe for
// concurrent use.
type Cache[S, K comparable, V any] struct {
	window, staleIfDown, ttl time.Duration
	clock                    clock
	// distrustedAt voids the stale window of every check that began by then.
	distrustedAt atomic.Int64
	closed       atomic.Bool

	share      func(S) S // nil without Options.Share
	keys       keyMaker[S, K]
	values     values[V]
	local      *local.Table[S, K, V]
	shared     *sharedTier[V] // nil without a Store
	partitions *partitions[S, K, V]
	monitor    *monitor

	// These go into each ETag.
	generation atomic.Uint64
	tagSalt    string
	tagFlags   uint64

	stop       context.CancelCauseFunc
	background sync.WaitGroup
}

// New returns a cache, or an error that names each option or field at fault.
// It refuses a V with a field tagged `cachevet:"forbidden"` at any depth.
// Call Close when done with the cache.
func New[S, K comparable, R, V any](o Options[S, K, R, V]) (*Cache[S, K, V], error) {
	keys, keyErr := newKeyMaker[S, K](o.Name)
	err := errors.Join(o.validate(), keyErr)
	o.setDefaults()
	if err == nil && o.Store != nil && shape.Check(reflect.TypeFor[V]()) == nil && o.Equal == nil {
		err = probeCodec(o.Codec)
	}
	if err != nil {
		return nil, fmt.Errorf("cache %q: %w", o.Name, err)
	}

	life, stop := context.WithCancelCause(context.Background())
	clock := newClock()
	c := &Cache[S, K, V]{
		window: o.StaleWindow, staleIfDown: o.StaleIfDown, ttl: o.TTL, clock: clock,
		share:      o.Share,
		keys:       keys,
		values:     newValues(&o),
		local:      local.New[S, K, V](local.Limits{Entries: o.MaxEntries, Bytes: o.MaxBytes, Denials: o.StaleWindow > 0}),
		partitions: newPartitions(life, &o),
		monitor:    newMonitor(o.Logger.With("cache", o.Name), clock),
		tagSalt:    o.Name + ":" + o.Revision + ":" + o.fingerprint(),
		tagFlags:   tagged,
		stop:       stop,
	}
	if o.Revision == "" {
		c.tagFlags |= perBuild
	}
	c.background.Go(func() { c.sweep(life) })
	if o.Store != nil {
		c.shared = newSharedTier(life, &o, c)
		c.background.Go(func() { c.shared.maintain(life) })
		c.background.Go(func() { o.Store.Subscribe(life, o.Name, subscriber[S, K, V]{c}) })
	}
	return c, nil
}

// sweep frees the expired entries that no read comes back for.
func (c *Cache[S, K, V]) sweep(life context.Context) {
	ticker := time.NewTicker(max(c.ttl/4, time.Second))
	defer ticker.Stop()
	for {
		select {
		case <-life.Done():
			return
		case <-ticker.C:
			c.local.Sweep(c.clock.now())
		}
	}
}

// Close cancels the calls in flight, waits for them to return and frees
// the entries. Later reads return [ErrClosed]. It does not close the Source or
// the Store's client, and may be called more than once.
func (c *Cache[S, K, V]) Close() {
	c.closed.Store(true)
	c.stop(ErrClosed)
	c.background.Wait()
	for _, p := range c.partitions.all() {
		for _, q := range p.queues() {
			q.Wait()
		}
	}
	if c.shared != nil {
		c.shared.wait()
	}
	c.local.Clear()
}

// CachedVersion returns the version of the value that this process holds for a
// scope and id, which is zero for a stamp. It asks no source, so it is for tests
// and diagnostics only.
func (c *Cache[S, K, V]) CachedVersion(scope S, id K) (version uint64, ok bool) {
	if e := c.local.Get(c.audienceOf(scope).scope, id, c.clock.now()); e.Holds() {
		return e.Mark.Version(), true
	}
	return 0, false
}

// Len returns the number of entries in this process.
func (c *Cache[S, K, V]) Len() int {
	return c.local.Len()
}

// A clock is monotonic, so setting the system's time cannot stretch a window.
type clock struct{ start time.Time }

func newClock() clock { return clock{time.Now()} }

func (c clock) now() local.Instant { return time.Since(c.start) + 1 }
