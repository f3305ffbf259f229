package cache

import (
	"context"
	"slices"
	"sync"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// Get returns what readers in a scope may see of a record. The error is
// [ErrNotFound] if there is none and [ErrRefused] if they may not see it. If
// the source fails, so does the read, unless [Options.StaleIfDown] is set.
func (c *Cache[S, K, V]) Get(ctx context.Context, scope S, id K) (result Result[V], err error) {
	err = c.get(ctx, scope, id, 0, &result)
	return result, err
}

// GetAtLeast is like Get but never returns a version below minVersion, whatever
// the stale window. If the source has only an older one, as a replica may, the
// error is [ErrSourceBehind]. It is not for a source that gives stamps.
func (c *Cache[S, K, V]) GetAtLeast(ctx context.Context, scope S, id K, minVersion uint64) (result Result[V], err error) {
	err = c.get(ctx, scope, id, minVersion, &result)
	return result, err
}

// get serves a hit itself and leaves all else to resolve. It fills in the
// result, because passing a large V back from call to call shows in a hit's time.
func (c *Cache[S, K, V]) get(ctx context.Context, reader S, id K, minVersion uint64, result *Result[V]) (err error) {
	defer func() {
		if p := recover(); p != nil {
			*result, err = Result[V]{}, batch.PanicError(p)
			c.monitor.add(counter(Failed))
		}
	}()
	who, now := audience[S]{reader, reader}, c.clock.now()
	if c.share != nil {
		who = c.audienceOf(reader)
	}
	held := c.local.Get(who.scope, id, now)
	var unconfirmed *status[S]
	switch {
	case held == nil || held.Mark.Version() < minVersion || c.closed.Load():
	case c.window == 0 && c.staleIfDown == 0:
		// No entry is ever served unchecked, so the time of this check is of no use.
		p := c.partitions.only
		if p == nil {
			p = c.partitions.acquire(id)
			defer c.partitions.release(p)
		}
		mark, visibleTo, err := p.checkOne(ctx, reader, id)
		if mark == held.Mark && visibleTo(reader) && held.Holds() {
			return c.serve(held, Hit, result)
		}
		unconfirmed = &status[S]{mark, visibleTo, err}
	case c.trusts(held, now, c.window):
		return c.serve(held, Hit, result)
	}
	r := &read[S, K, V]{id: id, minVersion: minVersion, began: now, held: held}
	if r.checked = unconfirmed != nil; r.checked {
		r.status = *unconfirmed
	}
	c.resolve(ctx, who, []*read[S, K, V]{r})
	*result = r.result
	return r.err
}

// GetMany returns an item for each id, in order. Up to 1,000 ids of a partition
// take one Check, one request to the Store and one Load. The error is that of
// the first item whose outcome is [Failed]; the other items are still good.
func (c *Cache[S, K, V]) GetMany(ctx context.Context, scope S, ids []K) ([]Item[K, V], error) {
	items := make([]Item[K, V], 0, len(ids))
	var failure error
	for chunk := range slices.Chunk(ids, batch.MaxKeys) {
		reads := c.getChunk(ctx, scope, chunk)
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

func (c *Cache[S, K, V]) getChunk(ctx context.Context, reader S, ids []K) []read[S, K, V] {
	var who audience[S]
	now, reads, open := c.clock.now(), make([]read[S, K, V], len(ids)), map[string][]*read[S, K, V]{}
	for i, id := range ids {
		r := &reads[i]
		r.id, r.began = id, now
		c.step(r, func() {
			who = c.audienceOf(reader)
			r.held = c.local.Get(who.scope, id, now)
			if r.held != nil && c.trusts(r.held, now, c.window) && !c.closed.Load() {
				r.end(c.serve(r.held, Hit, &r.result))
				return
			}
			name := c.partitions.name(id)
			open[name] = append(open[name], r)
		})
	}
	var partitions sync.WaitGroup
	for _, reads := range open {
		if len(open) == 1 {
			c.resolve(ctx, who, reads)
		} else {
			partitions.Go(func() { c.resolve(ctx, who, reads) })
		}
	}
	partitions.Wait()
	return reads
}

// trusts reports whether the entry's last check began less than bound ago, with
// no news since. Only another check renews it.
func (c *Cache[S, K, V]) trusts(e *local.Entry[S, K, V], now local.Instant, bound local.Instant) bool {
	checkedAt := e.CheckedAt()
	return bound > 0 && now-checkedAt < bound && int64(checkedAt) > c.distrustedAt.Load()
}

// serve answers a read with an entry.
func (c *Cache[S, K, V]) serve(e *local.Entry[S, K, V], outcome Outcome, result *Result[V]) error {
	if kind := e.Kind(); kind != local.Value {
		return c.deny(kind, result)
	}
	if c.values.copy == nil {
		result.Value = e.Value
	} else {
		result.Value = c.values.copy(e.Value)
	}
	result.Version, result.Outcome, result.tag = e.Mark.Version(), outcome, e.Tag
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
