package cache

import (
	"context"
	"errors"
	"fmt"
)

// An Event says that a record, or who may see it, has changed. Send it after
// the write has committed. Version is the record's new one; for a deletion, one
// above its last. It is zero if unknown, as it is with stamps.
type Event[K comparable] struct {
	ID      K
	Version uint64
}

// Apply evicts the record's older entries from this process, in every scope,
// and keeps running reads from storing one. A late or repeated event evicts no
// current value. The entries that the event may be about are checked on their
// next read.
//
// Events are never needed for correctness: they free memory early and cut the
// stale window short.
func (c *Cache[S, K, V]) Apply(event Event[K]) {
	c.apply(event)
	if c.shared == nil || event.Version == 0 {
		return
	}
	if id, err := c.keys.idText(event.ID); err == nil {
		c.shared.owe(floor{id, event.Version})
	}
}

func (c *Cache[S, K, V]) apply(event Event[K]) {
	defer c.monitor.add(events)
	c.bury(c.local.Announce(event.ID, event.Version), event.Version)
	// Options.Partition may panic, and the store's goroutine has no caller to tell.
	c.step(&read[S, K, V]{}, func() {
		p := c.partitions.acquire(event.ID)
		defer c.partitions.release(p)
		p.running().forgetBefore(event.ID, event.Version)
	})
}

// Publish applies the events here and, with a Store, sends them to every other
// instance. After an error, some may have been sent; sending them again is safe.
func (c *Cache[S, K, V]) Publish(ctx context.Context, events ...Event[K]) error {
	if c.closed.Load() {
		return ErrClosed
	}
	var (
		messages []StoreEvent
		floors   []floor
		faults   []error
	)
	for i, event := range events {
		id, err := c.keys.idText(event.ID)
		if err != nil {
			faults = append(faults, fmt.Errorf("publish %s: event %d: %w", c.keys.name, i, err))
			continue
		}
		c.apply(event)
		if messages = append(messages, StoreEvent{id, event.Version}); event.Version > 0 {
			floors = append(floors, floor{id, event.Version})
		}
	}
	if c.shared != nil {
		// The floors go first, so whoever gets an event finds its floor in the store.
		err := c.shared.raise(ctx, floors)
		if err == nil {
			err = c.shared.publish(ctx, messages)
		}
		if err != nil {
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

// subscriber keeps the Subscriber methods out of the Cache's own API.
type subscriber[S, K comparable, V any] struct{ cache *Cache[S, K, V] }

func (s subscriber[S, K, V]) Attached() {
	s.cache.Revalidate()
	s.cache.shared.wake() // The event of a Clear may have been missed.
}

func (s subscriber[S, K, V]) Receive(event StoreEvent) {
	if event.ID == clearID {
		s.cache.shared.adopt(event.Version)
		return
	}
	id, err := s.cache.keys.ids.Parse(event.ID)
	if err != nil {
		s.Gap(fmt.Errorf("an event's id: %w", err))
		return
	}
	s.cache.apply(Event[K]{id, event.Version})
}

func (s subscriber[S, K, V]) Gap(cause error) {
	s.Attached()
	s.cache.monitor.report(gaps, cause)
}

func (s subscriber[S, K, V]) Failed(err error) {
	s.cache.monitor.report(storeErrors, fmt.Errorf("subscribe: %w", err))
}
