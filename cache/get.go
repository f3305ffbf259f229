package cache

import (
	"context"
	"slices"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// Get returns what readers in a scope may see of a record. The error is
// [ErrNotFound] if there is none and [ErrRefused] if they may not see it. If
// the source fails, so does the read: no entry is served unchecked.
func (c *Cache[S, K, V]) Get(ctx context.Context, scope S, id K) (result Result[V], err error) {
	err = c.get(ctx, scope, id, 0, &result)
	return result, err
}

// GetAtLeast is like Get but never returns a version below minVersion, whatever
// the stale window. If the source has only an older one, as a replica may, the
// error is [ErrSourceBehind].
func (c *Cache[S, K, V]) GetAtLeast(ctx context.Context, scope S, id K, minVersion uint64) (result Result[V], err error) {
	err = c.get(ctx, scope, id, minVersion, &result)
	return result, err
}

// get serves a hit itself and leaves all else to resolve. It fills in the
// result, because passing a large V back from call to call shows in a hit's time.
func (c *Cache[S, K, V]) get(ctx context.Context, scope S, id K, minVersion uint64, result *Result[V]) error {
	now := c.clock.now()
	held := c.local.Get(scope, id, now)
	var (
		checked bool
		s       status[S]
	)
	switch {
	case held == nil || held.Version < minVersion || c.closed.Load():
	case c.window == 0:
		checked, s = true, c.checker.one(ctx, id)
		if s.version == held.Version && s.visibleTo(scope) {
			return c.serve(held, Hit, result)
		}
	case c.trusts(held, now):
		return c.serve(held, Hit, result)
	}
	r := &read[S, K, V]{id: id, minVersion: minVersion, began: now, held: held, checked: checked, status: s}
	c.resolve(ctx, scope, []*read[S, K, V]{r})
	*result = r.result
	return r.err
}

// GetMany returns an item for each id, in order. Up to 1,000 ids take at most
// one Check, one request to the Store and one Load. The error is that of the
// first item whose outcome is [Failed]; the other items are still good.
func (c *Cache[S, K, V]) GetMany(ctx context.Context, scope S, ids []K) ([]Item[K, V], error) {
	items := make([]Item[K, V], 0, len(ids))
	var failure error
	for chunk := range slices.Chunk(ids, batch.MaxKeys) {
		now := c.clock.now()
		reads := make([]read[S, K, V], len(chunk))
		var open []*read[S, K, V]
		for i, id := range chunk {
			r := &reads[i]
			r.id, r.began, r.held = id, now, c.local.Get(scope, id, now)
			if r.held != nil && c.trusts(r.held, now) && !c.closed.Load() {
				r.end(c.serve(r.held, Hit, &r.result))
			} else {
				open = append(open, r)
			}
		}
		c.resolve(ctx, scope, open)
		for i := range reads {
			r := &reads[i]
			items = append(items, Item[K, V]{r.id, r.result, r.err})
			if failure == nil && r.result.Outcome == Failed {
				failure = r.err
			}
		}
	}
	return items, failure
}

// trusts reports whether the stale window covers an entry. The window runs from
// the start of the entry's last check, and only another check renews it.
func (c *Cache[S, K, V]) trusts(e *local.Entry[S, K, V], now local.Instant) bool {
	checkedAt := e.CheckedAt()
	return c.window > 0 && now-checkedAt < c.window && int64(checkedAt) > c.distrustedAt.Load()
}

// serve answers a read with an entry.
func (c *Cache[S, K, V]) serve(e *local.Entry[S, K, V], outcome Outcome, result *Result[V]) error {
	if e.Kind != local.Value {
		return c.deny(e.Kind, result)
	}
	result.Value, result.Version, result.Outcome = e.Value, e.Version, outcome
	if c.copy != nil {
		// The entry's value is itself a copy, so copying it cannot fail.
		result.Value, _ = c.copy(e.Value)
	}
	c.monitor.add(counter(outcome))
	return nil
}

// deny answers a read of a record that is missing or not visible.
func (c *Cache[S, K, V]) deny(kind local.Kind, result *Result[V]) (err error) {
	result.Outcome, err = NotFound, ErrNotFound
	if kind == local.Refused {
		result.Outcome, err = Refused, ErrRefused
	}
	c.monitor.add(counter(result.Outcome))
	return err
}
