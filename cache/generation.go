package cache

import (
	"context"
	"fmt"
	"strconv"
	"time"
)

const (
	// clearID is the id in the event of a Clear. No record's id is spelled so.
	clearID = "*"
	// generationValue tells a generation's entry from anything else.
	generationValue = "generation"
	// generationSpare keeps a generation in the store beyond the entries that
	// it ended, those of deploys with a longer TTL too.
	generationSpare = 30 * 24 * time.Hour
)

// A generation is the time between two calls of Clear. Each has keys of its own.
type generation struct {
	number uint64
	// entries and latest are the revisions in those keys.
	entries, latest string
}

func (l *ledger) newGeneration(number uint64) *generation {
	var suffix string
	if number > 0 {
		suffix = "-" + strconv.FormatUint(number, 10)
	}
	return &generation{number, l.revision + suffix, "latest" + suffix}
}

func (l *ledger) generationKey() StoreKey { return StoreKey{Key{Name: l.name}, generationValue} }

// adopt moves to a generation, if it is a later one.
func (l *ledger) adopt(number uint64) {
	l.adopting.Lock()
	defer l.adopting.Unlock()
	if number > l.current.Load().number {
		l.onClear(number)
		l.current.Store(l.newGeneration(number))
	}
}

// read gets keys of the current generation. It asks for the store's generation
// in the same request, so no instance needs the event of a Clear to heed it.
func (l *ledger) read(ctx context.Context, keysOf func(*generation) []StoreKey) ([]StoreEntry, *generation, error) {
	for {
		g := l.current.Load()
		keys := append(keysOf(g), l.generationKey())
		entries, err := l.store.Get(ctx, keys)
		if err == nil && len(entries) != len(keys) {
			err = fmt.Errorf("%d entries for %d keys", len(entries), len(keys))
		}
		if err != nil {
			return nil, nil, err
		}
		var stored uint64
		if last := entries[len(keys)-1]; last.Value == generationValue {
			stored = last.Version
		}
		if stored > g.number {
			l.adopt(stored)
			continue
		}
		if stored < g.number {
			// The store has lost it. If this fails, the next read tries again.
			l.note("put", l.writeGeneration(ctx, g.number))
		}
		return entries, g, nil
	}
}

func (l *ledger) writeGeneration(ctx context.Context, number uint64) error {
	write := StoreWrite{l.generationKey(), StoreEntry{Version: number, Value: generationValue}}
	return l.store.Put(ctx, []StoreWrite{write}, l.ttl+generationSpare)
}

// nextGeneration is the time, so that it is new even if the store has lost the last.
func nextGeneration(last uint64) uint64 {
	return max(last+1, uint64(time.Now().UnixMicro()))
}

// Clear drops every entry, here and, with a Store, in the store and on every
// other instance, and keeps running reads from storing one. Call it after
// restoring a backup, when versions may repeat. A source of stamps never needs it.
//
// After an error only this instance is sure to be clear; call it again.
func (c *Cache[S, K, V]) Clear(ctx context.Context) error {
	if c.closed.Load() {
		return ErrClosed
	}
	if c.shared == nil {
		c.clearLocal(nextGeneration(c.generation.Load()))
		return nil
	}
	if err := c.shared.clear(ctx); err != nil {
		return fmt.Errorf("clear %s: %w", c.keys.name, err)
	}
	return nil
}

func (t *sharedTier[V]) clear(ctx context.Context) error {
	t.adopt(nextGeneration(t.current.Load().number))
	ctx, cancel := context.WithTimeout(ctx, t.writeTimeout)
	defer cancel()
	// An instance whose clock is ahead may have left a later one.
	_, g, err := t.read(ctx, func(*generation) []StoreKey { return nil })
	if err != nil {
		return err
	}
	number := nextGeneration(g.number)
	t.adopt(number)
	if err := t.writeGeneration(ctx, number); err != nil {
		return err
	}
	return t.publish(ctx, []StoreEvent{{clearID, number}})
}

func (c *Cache[S, K, V]) clearLocal(generation uint64) {
	c.generation.Store(generation)
	for _, p := range c.partitions.all() {
		p.running().forgetAll()
	}
	c.local.Clear()
}
