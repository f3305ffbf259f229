package cache

import (
	"context"
	"unique"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// entryKey returns a scope and an id that hold on to none of the caller's memory.
func (p pass[S, K, V]) entryKey(r *read[S, K, V]) (S, K) {
	return unique.Make(p.scope).Value(), p.keys.own(r.id)
}

func (p pass[S, K, V]) keepDenial(r *read[S, K, V], kind local.Kind) {
	scope, id := p.entryKey(r)
	p.local.Put(local.Denial[S, K, V](kind, scope, id, r.status.mark, p.clock.now()+p.ttl), 0, r.watch)
}

// fill stores a value that nobody else holds, and ends the read with it.
func (p pass[S, K, V]) fill(r *read[S, K, V], mark local.Mark, value V, outcome Outcome) (stored bool) {
	e := &local.Entry[S, K, V]{Mark: mark, Value: value, ExpiresAt: p.clock.now() + p.ttl, Tag: p.tagOf(r.key, mark)}
	e.Scope, e.ID = p.entryKey(r)
	stored = p.local.Put(e, len(r.key.ID)+p.values.size(value), r.watch)
	r.end(p.serve(e, outcome, &r.result))
	return stored
}

func (p pass[S, K, V]) fillFromSource(r *read[S, K, V], snap snapshot[S, V]) {
	value, err := p.values.own(snap.project(p.scope))
	if err != nil {
		p.fail(r, readError("project", r.key, err))
		return
	}
	outcome := Miss
	if r.held != nil && r.held.Kind() == local.Value {
		outcome = Rebuilt
	}
	if p.fill(r, snap.mark, value, outcome) && r.stored != nil {
		p.shared.put(r.key, snap.mark, value, r.stored)
	}
}

// startFetch asks the store for the reads' entries, if there is one to ask.
func (p pass[S, K, V]) startFetch(ctx context.Context, reads []*read[S, K, V]) {
	switch {
	case p.shared == nil || len(reads) == 0 || !p.shared.usable():
	case len(reads) == 1:
		reads[0].fetch = p.shared.gets.Join(ctx, reads[0].key)
	default:
		keys := make([]Key, len(reads))
		for i, r := range reads {
			keys[i] = r.key
		}
		for i, ticket := range p.shared.gets.JoinAll(ctx, keys) {
			reads[i].fetch = ticket
		}
	}
}

func (r *read[S, K, V]) awaitFetch(ctx context.Context) {
	if r.fetch.Issued() {
		if answer, err := r.fetch.Wait(ctx); err == nil {
			r.stored = &answer
		}
		r.fetch = batch.Ticket[stored]{}
	}
}

// tryShared ends the read if the store has the very version or stamp that the
// source just named.
func (p pass[S, K, V]) tryShared(ctx context.Context, r *read[S, K, V]) {
	r.awaitFetch(ctx)
	if err := ctx.Err(); err != nil {
		p.fail(r, err)
	} else if r.stored != nil && r.checkIsCurrent() {
		if value, ok := p.shared.open(r.key, r.stored, r.status.mark); ok {
			p.fill(r, r.status.mark, value, SharedHit)
		}
	}
}

// recordDeletions makes sure that the store gives nobody an entry of a record
// that these reads found missing, should it be created again with an old version.
func (p pass[S, K, V]) recordDeletions(ctx context.Context, reads []*read[S, K, V]) {
	var floors []floor
	for _, r := range reads {
		if r.result.Outcome != NotFound {
			continue
		}
		r.awaitFetch(ctx)
		switch {
		case r.stored != nil && r.stored.live() > 0:
			floors = append(floors, floor{r.key.ID, r.stored.live() + 1})
		case r.held != nil && r.held.Mark.Version() > 0:
			floors = append(floors, floor{r.key.ID, r.held.Mark.Version() + 1}, floor{ID: r.key.ID})
		case r.stored == nil && (r.held == nil || !r.held.Mark.Stamped()):
			floors = append(floors, floor{ID: r.key.ID})
		}
	}
	// The store's failure is no failure of the read. What it misses stays owed.
	_ = p.shared.raise(ctx, floors)
}

// bury replaces the store's copies of evicted values with tombstones. Version
// zero stands for a deletion, whose own version is unknown.
func (c *Cache[S, K, V]) bury(evicted []*local.Entry[S, K, V], version uint64) {
	if c.shared == nil {
		return
	}
	for _, e := range evicted {
		if key, err := c.keys.key(e.Scope, e.ID); err == nil && e.Kind() == local.Value {
			c.shared.bury(key, e.Mark, version)
		}
	}
}
