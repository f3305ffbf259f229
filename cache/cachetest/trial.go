package cachetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cachevet/cachevet/cache"
)

// A trial knows what the source should say after the writes so far.
type trial[S, K comparable, R any] struct {
	Subject[S, K, R]
	expected map[K]expectation // the records that exist
	highest  map[K]uint64
}

type expectation struct {
	visible bool
	// mustGrow is set from a change until its new version has been seen.
	mustGrow bool
}

// write returns a step that writes a record. A nil expectation means it is gone.
func (t *trial[S, K, R]) write(do func(context.Context, K) error, id K, then *expectation) func(context.Context) error {
	return func(ctx context.Context) error {
		if delete(t.expected, id); then != nil {
			t.expected[id] = *then
		}
		return do(ctx, id)
	}
}

// A method is Check or Load, reduced to the states that it returns.
type method[S, K comparable] struct {
	name string
	call func(context.Context, []K) ([]cache.State[S, K], error)
}

func (t *trial[S, K, R]) methods() []method[S, K] {
	load := func(ctx context.Context, ids []K) (states []cache.State[S, K], err error) {
		records, err := t.Source.Load(ctx, ids)
		for _, record := range records {
			states = append(states, record.State)
		}
		return states, err
	}
	return []method[S, K]{{"Check", t.Source.Check}, {"Load", load}}
}

// verify asks both methods for each id alone and for both, in both orders.
func (t *trial[S, K, R]) verify(ctx context.Context) error {
	first, second := t.IDs[0], t.IDs[1]
	versions := map[K]uint64{}
	for _, m := range t.methods() {
		for _, ids := range [][]K{{first}, {second}, {first, second}, {second, first}} {
			states, err := m.call(ctx, slices.Clone(ids))
			if err == nil {
				err = t.verifyAnswer(ids, states, versions)
			}
			if err != nil {
				return fmt.Errorf("%s(%v): %w", m.name, ids, err)
			}
		}
	}
	for id, version := range versions {
		t.highest[id] = version
		t.expected[id] = expectation{visible: t.expected[id].visible}
	}
	return nil
}

func (t *trial[S, K, R]) verifyAnswer(ids []K, states []cache.State[S, K], versions map[K]uint64) error {
	returned := map[K]bool{}
	for _, s := range states {
		want, exists := t.expected[s.ID]
		switch earlier := versions[s.ID]; {
		case !slices.Contains(ids, s.ID):
			return fmt.Errorf("returned %v, which was not asked for", s.ID)
		case !exists:
			return fmt.Errorf("returned %v, which does not exist", s.ID)
		case returned[s.ID]:
			return fmt.Errorf("returned %v twice", s.ID)
		case s.Version == 0:
			return fmt.Errorf("%v has version 0; versions start at 1", s.ID)
		case s.Version < t.highest[s.ID], want.mustGrow && s.Version == t.highest[s.ID]:
			return fmt.Errorf("%v has version %d after %d; versions must grow and never repeat", s.ID, s.Version, t.highest[s.ID])
		case earlier != 0 && earlier != s.Version:
			return fmt.Errorf("%v has version %d, but an earlier call said %d", s.ID, s.Version, earlier)
		case s.VisibleTo == nil:
			return fmt.Errorf("%v has a nil VisibleTo", s.ID)
		case s.VisibleTo(t.Scope) != want.visible:
			return fmt.Errorf("%v has VisibleTo(%v) = %t, want %t", s.ID, t.Scope, !want.visible, want.visible)
		}
		returned[s.ID], versions[s.ID] = true, s.Version
	}
	for _, id := range ids {
		if _, exists := t.expected[id]; exists && !returned[id] {
			return fmt.Errorf("left out %v, which exists", id)
		}
	}
	return nil
}

func (t *trial[S, K, R]) cancelled(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	for _, m := range t.methods() {
		if states, err := m.call(ctx, slices.Clone(t.IDs[:])); err == nil && len(states) != len(t.IDs) {
			return fmt.Errorf("%s returned no error and left records out; a failure must not look like a missing record", m.name)
		}
	}
	return nil
}

// snapshots loads a record while it changes. If data and version are read
// apart, one version comes with two different records.
func (t *trial[S, K, R]) snapshots(ctx context.Context) error {
	const updates = 50
	id := t.IDs[0]
	settled := map[uint64]R{}
	var settleErr error
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := 0; i <= updates && settleErr == nil; i++ {
			var record cache.Record[S, K, R]
			if record, settleErr = t.loadOne(ctx, id); settleErr == nil && i < updates {
				settleErr = t.Update(ctx, id)
			}
			settled[record.Version] = record.Data
		}
	}()
	racing, err := t.loadUntil(ctx, id, done)
	<-done
	if err := errors.Join(err, settleErr); err != nil {
		return err
	}
	for _, record := range racing {
		if data, ok := settled[record.Version]; ok && !reflect.DeepEqual(data, record.Data) {
			return fmt.Errorf("two loads gave version %d of %v different data; read both in one snapshot", record.Version, id)
		}
	}
	return nil
}

// loadUntil returns the distinct records that it loads before done is closed.
func (t *trial[S, K, R]) loadUntil(ctx context.Context, id K, done <-chan struct{}) (records []cache.Record[S, K, R], err error) {
	for {
		record, err := t.loadOne(ctx, id)
		if err != nil {
			return nil, err
		}
		if n := len(records); n == 0 || records[n-1].Version != record.Version || !reflect.DeepEqual(records[n-1].Data, record.Data) {
			records = append(records, record)
		}
		select {
		case <-done:
			return records, nil
		default:
		}
	}
}

func (t *trial[S, K, R]) loadOne(ctx context.Context, id K) (record cache.Record[S, K, R], err error) {
	records, err := t.Source.Load(ctx, []K{id})
	if err == nil && len(records) != 1 {
		err = fmt.Errorf("got %d records for %v", len(records), id)
	}
	if err != nil {
		return record, fmt.Errorf("load: %w", err)
	}
	return records[0], nil
}
