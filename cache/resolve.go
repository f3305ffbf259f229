package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cachevet/cachevet/cache/internal/local"
)

// A pass takes at most batch.MaxKeys reads, of one reader and one partition, to their end.
type pass[S, K comparable, V any] struct {
	*Cache[S, K, V]
	audience[S]
	source gateway[S, K, V]
}

func (c *Cache[S, K, V]) resolve(ctx context.Context, who audience[S], reads []*read[S, K, V]) {
	partition := c.partitions.acquire(reads[0].id)
	defer c.partitions.release(partition)
	p := pass[S, K, V]{c, who, partition.gateway}
	for _, r := range reads {
		p.admit(ctx, r)
	}
	admitted := unended(reads)
	for _, r := range admitted {
		r.watch = c.local.Watch(r.id, r.began)
	}
	defer func() {
		for _, r := range admitted {
			c.local.Unwatch(r.id)
		}
	}()
	p.run(ctx, admitted)
	if c.shared != nil {
		p.recordDeletions(ctx, admitted)
	}
}

func (p pass[S, K, V]) run(ctx context.Context, reads []*read[S, K, V]) {
	// With nothing cached here, the store's answer can travel during the check.
	cold := !slices.ContainsFunc(reads, func(r *read[S, K, V]) bool { return r.held != nil })
	if cold {
		p.startFetch(ctx, reads)
	}
	p.check(ctx, reads)
	for _, r := range reads {
		p.step(r, func() { p.tryLocal(r) })
	}
	if reads = unended(reads); !cold {
		p.startFetch(ctx, reads)
	}
	for _, r := range reads {
		p.step(r, func() { p.tryShared(ctx, r) })
	}
	// A read whose borrowed load is of no use gets one more, of its own.
	for _, fresh := range [...]bool{false, true} {
		if reads = unended(reads); len(reads) == 0 {
			return
		}
		p.source.startLoads(ctx, p.reader, reads, fresh)
		for _, r := range reads {
			p.step(r, func() { p.awaitLoad(ctx, r) })
		}
	}
}

// admit spells the read's key. Hits skip this: only valid keys are ever cached.
func (p pass[S, K, V]) admit(ctx context.Context, r *read[S, K, V]) {
	var err error
	r.key, err = p.keys.key(p.scope, r.id)
	switch {
	case p.closed.Load():
		p.fail(r, ErrClosed)
	case err != nil:
		p.fail(r, err)
	case !r.checked && ctx.Err() != nil:
		p.fail(r, ctx.Err())
	}
}

func (p pass[S, K, V]) check(ctx context.Context, reads []*read[S, K, V]) {
	switch {
	case len(reads) == 0 || reads[0].checked:
	case len(reads) == 1:
		s := &reads[0].status
		s.mark, s.visibleTo, s.err = p.source.checkOne(ctx, p.reader, reads[0].id)
	default:
		p.source.checkAll(ctx, p.reader, reads)
	}
}

var errNoOrder = errors.New("GetAtLeast needs versions, and the source gives stamps; use Get, after Apply if there is a stale window")

// tryLocal ends the read if its check, with this process's entry, is enough.
func (p pass[S, K, V]) tryLocal(r *read[S, K, V]) {
	s := r.status
	if s.mark.Stamped() && r.minVersion > 0 {
		p.fail(r, readError("check", r.key, errNoOrder))
		return
	}
	if s.err != nil {
		p.serveStaleOrFail(r)
		return
	}
	r.floor = max(s.mark.Version(), r.minVersion)
	if r.held != nil && !s.mark.Missing() && s.mark.Before(r.held.Mark) && p.local.Get(p.scope, r.id, r.began) == r.held {
		r.floor = max(r.floor, r.held.Mark.Version())
		p.reportRegression(r.key, r.held.Mark, s.mark)
	}
	if !r.checkIsCurrent() {
		return // The load may be better informed.
	}
	if kind := p.observe(r, s); kind != local.Value {
		if p.window > 0 {
			// Without a window every read checks, so a denial would save nothing.
			p.keepDenial(r, kind)
		}
		r.end(p.deny(kind, &r.result))
		return
	}
	if e := p.local.Get(p.scope, r.id, p.clock.now()); e.Holds() && e.Mark == s.mark {
		p.local.Confirm(e, r.watch)
		r.end(p.serve(e, Hit, &r.result))
	}
}

// serveStaleOrFail ends a read whose check failed.
func (p pass[S, K, V]) serveStaleOrFail(r *read[S, K, V]) {
	err, e := r.status.err, r.held
	down := !errors.Is(err, ErrBadSource) && !errors.Is(err, ErrClosed) && !errors.Is(err, context.Canceled)
	if down && e.Holds() && e.Mark.Version() >= r.minVersion && p.trusts(e, p.clock.now(), p.staleIfDown) {
		r.end(p.serve(e, Stale, &r.result))
		p.monitor.log(counter(Stale), readError("check", r.key, err))
		return
	}
	p.fail(r, readError("check", r.key, err))
}

// observe evicts what the source's answer makes stale or hidden, and returns
// what that answer is for the reader.
func (p pass[S, K, V]) observe(r *read[S, K, V], s status[S]) local.Kind {
	retired := p.local.Observe(r.id, s.mark, r.watch)
	if s.mark.Missing() {
		p.source.running().forget(r.id)
		p.bury(retired, 0)
		return local.Missing
	}
	if p.share == nil && p.shared != nil {
		p.bury(slices.DeleteFunc(retired, func(e *local.Entry[S, K, V]) bool { return s.visibleTo(e.Scope) }), s.mark.Version())
	}
	if s.visibleTo(p.reader) {
		return local.Value
	}
	if p.share == nil {
		p.local.Refuse(p.scope, r.id, s.mark, r.watch)
	}
	return local.Refused
}

func (p pass[S, K, V]) awaitLoad(ctx context.Context, r *read[S, K, V]) {
	snap, err := r.load.Wait(ctx)
	if err == nil {
		err = snap.err
	}
	switch {
	case r.borrowed && err == nil && snap.mark == r.status.mark:
		// This read's own check has vouched for that mark, and for the reader.
	case r.borrowed && ctx.Err() == nil:
		return
	case err != nil:
		p.fail(r, readError("load", r.key, err))
		return
	case r.borrowed:
		p.fail(r, readError("load", r.key, ctx.Err()))
		return
	case !snap.mark.Missing() && snap.mark.Version() < r.floor:
		if snap.mark.Before(r.status.mark) {
			p.reportRegression(r.key, r.status.mark, snap.mark)
		}
		p.fail(r, readError("load", r.key, fmt.Errorf("%w: it has version %d, not %d", ErrSourceBehind, snap.mark.Version(), r.floor)))
		return
	default:
		// The record may have been hidden or deleted since the check.
		if kind := p.observe(r, snap.status); kind != local.Value {
			r.end(p.deny(kind, &r.result))
			return
		}
	}
	p.fillFromSource(r, snap)
}

func (c *Cache[S, K, V]) reportRegression(key Key, from, to local.Mark) {
	c.monitor.report(regressions, fmt.Errorf("%s went from version %d to %d", key, from.Version(), to.Version()))
}
