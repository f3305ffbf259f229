package cache

import (
	"context"
	"errors"
	"fmt"

	"github.com/cachevet/cachevet/cache/internal/local"
)

// An Event says that a record has reached a version. Send it after the write
// has committed. For a deletion, Version is above the record's last one.
type Event[K comparable] struct {
	ID      K
	Version uint64
}

// Apply evicts the record's older entries from this process, in every scope,
// and keeps running reads from storing one. A late or repeated event evicts no
// current value.
//
// Events are never needed for correctness: they free memory early and cut the
// stale window short.
func (c *Cache[S, K, V]) Apply(event Event[K]) {
	c.monitor.add(events)
	if event.Version > 0 {
		c.bury(c.local.Observe(event.ID, event.Version, c.clock.now()), event.Version)
	}
}

// Publish applies the events here and, with a Store, sends them to every other
// instance. After an error, some may have been sent; sending them again is safe.
func (c *Cache[S, K, V]) Publish(ctx context.Context, events ...Event[K]) error {
	if c.closed.Load() {
		return ErrClosed
	}
	messages := make([]StoreEvent, 0, len(events))
	var faults []error
	for i, event := range events {
		id, err := c.keys.idText(event.ID)
		if err == nil && event.Version == 0 {
			err = errors.New("its version is 0; versions start at 1")
		}
		if err != nil {
			faults = append(faults, fmt.Errorf("publish %s: event %d: %w", c.keys.name, i, err))
			continue
		}
		c.Apply(event)
		messages = append(messages, StoreEvent{id, event.Version})
	}
	if c.shared != nil {
		if err := c.shared.publish(ctx, messages); err != nil {
			faults = append(faults, fmt.Errorf("publish %s: %w", c.keys.name, err))
		}
	}
	return errors.Join(faults...)
}

// Revalidate ends the stale window of every entry, and of those that running
// reads will store. Entries stay, and each is checked on its next read. Call it
// when your event channel may have lost events; a Store does so by itself.
func (c *Cache[S, K, V]) Revalidate() {
	for {
		old := c.distrustedAt.Load()
		if c.distrustedAt.CompareAndSwap(old, int64(c.clock.now())) {
			return
		}
	}
}

// bury replaces the store's copies of evicted values with tombstones. Version
// zero stands for a deletion, whose own version is unknown.
func (c *Cache[S, K, V]) bury(evicted []*local.Entry[S, K, V], version uint64) {
	if c.shared == nil {
		return
	}
	for _, e := range evicted {
		if key, err := c.keys.key(e.Scope, e.ID); err == nil && e.Kind == local.Value {
			c.shared.write(key, StoreEntry{Version: max(version, e.Version+1), Tombstone: true})
		}
	}
}

// subscriber keeps the Subscriber methods out of the Cache's own API.
type subscriber[S, K comparable, V any] struct{ cache *Cache[S, K, V] }

func (s subscriber[S, K, V]) Attached() { s.cache.Revalidate() }

func (s subscriber[S, K, V]) Receive(event StoreEvent) {
	id, err := s.cache.keys.ids.Parse(event.ID)
	if err != nil {
		s.Gap(fmt.Errorf("an event's id: %w", err))
		return
	}
	s.cache.Apply(Event[K]{id, event.Version})
}

func (s subscriber[S, K, V]) Gap(cause error) {
	s.cache.Revalidate()
	s.cache.monitor.report(gaps, cause)
}

func (s subscriber[S, K, V]) Failed(err error) {
	s.cache.monitor.report(storeErrors, fmt.Errorf("subscribe: %w", err))
}
