package cache

import (
	"context"
	"fmt"
	"slices"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// A read is one id on its way through the source's check, the shared store and
// the source's load. Each step ends it or passes it on.
type read[S, K comparable, V any] struct {
	id         K
	key        Key
	minVersion uint64
	// began precedes the check, so it is a safe start for the stale window.
	began local.Instant
	// held was cached before the check, so the source must have its version.
	held *local.Entry[S, K, V]

	checked bool
	status  status[S]
	// floor is the oldest version that the read may return. It is fixed by the
	// check, so a record that is written all the time cannot starve its readers.
	floor uint64
	load  *batch.Batch[K, snapshot[S, V]]

	ended  bool
	result Result[V]
	err    error
}

func (r *read[S, K, V]) end(err error) {
	r.ended, r.err = true, err
}

// unended returns the reads that are still open. It leaves its argument intact.
func unended[S, K comparable, V any](reads []*read[S, K, V]) []*read[S, K, V] {
	for i, r := range reads {
		if r.ended {
			rest := reads[:i:i]
			for _, r := range reads[i+1:] {
				if !r.ended {
					rest = append(rest, r)
				}
			}
			return rest
		}
	}
	return reads
}

// resolve ends at most batch.MaxKeys reads.
func (c *Cache[S, K, V]) resolve(ctx context.Context, scope S, reads []*read[S, K, V]) {
	for _, r := range reads {
		c.admit(ctx, scope, r)
	}
	admitted := unended(reads)
	for _, r := range admitted {
		c.local.Watch(r.id)
	}
	defer func() {
		for _, r := range admitted {
			c.local.Unwatch(r.id)
		}
	}()

	// With nothing cached here, the store's answer can travel during the check.
	var fetch *fetch
	cold := !slices.ContainsFunc(admitted, func(r *read[S, K, V]) bool { return r.held != nil })
	if cold {
		fetch = c.fetch(admitted)
	}
	c.check(ctx, admitted)
	for _, r := range admitted {
		c.tryLocal(scope, r)
	}
	reads = unended(admitted)
	if !cold {
		fetch = c.fetch(reads)
	}
	if fetch != nil && len(reads) > 0 {
		c.tryShared(ctx, scope, reads, fetch)
		reads = unended(reads)
	}
	if len(reads) == 0 {
		return
	}
	c.loader.start(reads)
	for _, r := range reads {
		c.awaitLoad(ctx, scope, r)
	}
}

// admit spells the read's key. Hits skip this: only valid keys are ever cached.
func (c *Cache[S, K, V]) admit(ctx context.Context, scope S, r *read[S, K, V]) {
	var err error
	r.key, err = c.keys.key(scope, r.id)
	switch {
	case c.closed.Load():
		c.fail(r, ErrClosed)
	case err != nil:
		c.fail(r, err)
	case ctx.Err() != nil:
		c.fail(r, ctx.Err())
	}
}

func (c *Cache[S, K, V]) fail(r *read[S, K, V], err error) {
	c.monitor.add(counter(Failed))
	r.end(err)
}

func (c *Cache[S, K, V]) check(ctx context.Context, reads []*read[S, K, V]) {
	switch {
	case len(reads) == 0 || reads[0].checked:
	case len(reads) == 1:
		reads[0].status = c.checker.one(ctx, reads[0].id)
	default:
		ids := make([]K, len(reads))
		for i, r := range reads {
			ids[i] = r.id
		}
		b := c.checker.queue.Join(ids...)
		for _, r := range reads {
			r.status = awaitStatus(ctx, b, r.id)
		}
	}
}

// tryLocal ends the read if its check, with this process's entry, is enough.
func (c *Cache[S, K, V]) tryLocal(scope S, r *read[S, K, V]) {
	s := r.status
	if s.err != nil {
		c.fail(r, fmt.Errorf("check %s: %w", r.key, s.err))
		return
	}
	r.floor = max(s.version, r.minVersion)
	if r.held != nil && 0 < s.version && s.version < r.held.Version {
		r.floor = max(r.floor, r.held.Version)
		c.reportRegression(r.key, r.held.Version, s.version)
	}
	if s.version < r.floor {
		return // The check lags. The load may be better informed.
	}
	now := c.clock.now()
	if kind := c.observe(scope, r, s, now); kind != local.Value {
		if c.window > 0 {
			// Without a window every read checks, so a denial would save nothing.
			denial := &local.Entry[S, K, V]{Scope: scope, ID: r.id, Version: s.version, Kind: kind, ExpiresAt: now + c.ttl}
			c.keep(denial, r.began)
		}
		r.end(c.deny(kind, &r.result))
		return
	}
	if e := c.local.Get(scope, r.id, now); e != nil && e.Version == s.version && e.Kind == local.Value {
		e.Confirm(r.began)
		r.end(c.serve(e, Hit, &r.result))
	}
}

// observe evicts what the source's answer makes stale or hidden, and returns
// what that answer is for the scope.
func (c *Cache[S, K, V]) observe(scope S, r *read[S, K, V], s status[S], now local.Instant) local.Kind {
	retired := c.local.Observe(r.id, s.version, now)
	if s.version == 0 {
		c.bury(retired, 0)
		return local.Missing
	}
	c.bury(slices.DeleteFunc(retired, func(e *local.Entry[S, K, V]) bool { return s.visibleTo(e.Scope) }), s.version)
	if s.visibleTo(scope) {
		return local.Value
	}
	// Visibility can change while the version stays.
	if e := c.local.Get(scope, r.id, now); e != nil && e.Version == s.version && e.Kind == local.Value {
		c.local.Remove(e)
	}
	return local.Refused
}

// keep stores an entry that a check, begun at checkedAt, vouches for.
func (c *Cache[S, K, V]) keep(e *local.Entry[S, K, V], checkedAt local.Instant) bool {
	e.Confirm(checkedAt)
	if c.local.Put(e) {
		return true
	}
	if same := c.local.Get(e.Scope, e.ID, checkedAt); same != nil && same.Version == e.Version && same.Kind == e.Kind {
		same.Confirm(checkedAt)
	}
	return false
}

// fill stores a value and ends the read with it.
func (c *Cache[S, K, V]) fill(scope S, r *read[S, K, V], version uint64, value V, outcome Outcome) (stored bool) {
	if c.copy != nil {
		// The value may share memory with the source's record.
		var err error
		if value, err = c.copy(value); err != nil {
			c.fail(r, fmt.Errorf("project %s: %w", r.key, err))
			return false
		}
	}
	e := &local.Entry[S, K, V]{Scope: scope, ID: r.id, Version: version, Value: value, ExpiresAt: c.clock.now() + c.ttl}
	stored = c.keep(e, r.began)
	r.end(c.serve(e, outcome, &r.result))
	return stored
}

// fetch asks the store for the reads' entries, if there is one to ask.
func (c *Cache[S, K, V]) fetch(reads []*read[S, K, V]) *fetch {
	if c.shared == nil || len(reads) == 0 {
		return nil
	}
	keys := make([]Key, 0, 1)
	for _, r := range reads {
		keys = append(keys, r.key)
	}
	return c.shared.fetch(keys)
}

// tryShared ends the reads for which the store has the very version that the
// source just named. Nothing else that the store says is believed.
func (c *Cache[S, K, V]) tryShared(ctx context.Context, scope S, reads []*read[S, K, V], fetch *fetch) {
	answered := fetch.Wait(ctx) == nil
	for _, r := range reads {
		if err := ctx.Err(); err != nil {
			c.fail(r, err)
		} else if answered && r.status.version == r.floor {
			if value, ok := c.shared.open(r.key, fetch.Answer(r.key), r.floor); ok {
				c.fill(scope, r, r.floor, value, SharedHit)
			}
		}
	}
}

func (c *Cache[S, K, V]) awaitLoad(ctx context.Context, scope S, r *read[S, K, V]) {
	var snap snapshot[S, V]
	if snap.err = r.load.Wait(ctx); snap.err == nil {
		snap = r.load.Answer(r.id)
	}
	if snap.err == nil && 0 < snap.version && snap.version < r.floor {
		snap.err = fmt.Errorf("%w: it has version %d, not %d", ErrSourceBehind, snap.version, r.floor)
		if snap.version < r.status.version {
			c.reportRegression(r.key, r.status.version, snap.version)
		}
	}
	if snap.err != nil {
		c.fail(r, fmt.Errorf("load %s: %w", r.key, snap.err))
		return
	}
	// The record may have been hidden or deleted since the check.
	if kind := c.observe(scope, r, snap.status, c.clock.now()); kind != local.Value {
		r.end(c.deny(kind, &r.result))
		return
	}
	outcome := Miss
	if r.held != nil && r.held.Kind == local.Value {
		outcome = Rebuilt
	}
	value := snap.project(scope)
	if c.fill(scope, r, snap.version, value, outcome) && c.shared != nil {
		c.shared.put(r.key, snap.version, value)
	}
}

func (c *Cache[S, K, V]) reportRegression(key Key, from, to uint64) {
	c.monitor.report(regressions, fmt.Errorf("%s went from version %d to %d", key, from, to))
}
