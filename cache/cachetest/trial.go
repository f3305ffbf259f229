package cachetest

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/cachevet/cachevet/cache"
)

// A trial knows what the source should say after the writes so far.
type trial[S, K comparable, R any] struct {
	Subject[S, K, R]
	expected map[K]expectation // the records that exist
	last     map[K]mark
	seen     map[sighting[K]]R
}

type expectation struct {
	visible bool
	// mustChange is set from a change until its new mark has been seen.
	mustChange bool
}

// A mark is a version or a stamp.
type mark struct {
	version uint64
	stamp   string
}

func markOf[S, K comparable](s cache.State[S, K]) mark { return mark{s.Version, s.Stamp} }

func (m mark) String() string {
	if m.stamp != "" {
		return fmt.Sprintf("stamp %.40q", m.stamp)
	}
	return fmt.Sprintf("version %d", m.version)
}

type sighting[K comparable] struct {
	id   K
	mark mark
}

const markAdvice = "it must change with all that the record shows, so prefer a digest of that, as package sqlsource makes"

// note fails if the record's mark has stood for other data.
func (t *trial[S, K, R]) note(record cache.Record[S, K, R], advice string) error {
	key := sighting[K]{record.ID, markOf(record.State)}
	if data, ok := t.seen[key]; ok && !reflect.DeepEqual(data, record.Data) {
		return fmt.Errorf("two loads gave %v of %v different data; %s", key.mark, record.ID, advice)
	}
	t.seen[key] = record.Data
	return nil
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
	records, err := t.Source.Load(ctx, []K{first, second})
	if err != nil {
		return fmt.Errorf("Load(%v): %w", t.IDs, err)
	}
	empty := map[K]bool{}
	for _, record := range records {
		data := reflect.ValueOf(record.Data)
		empty[record.ID] = data.Kind() == reflect.Slice && data.Len() == 0
	}
	marks := map[K]mark{}
	for _, m := range t.methods() {
		for _, ids := range [][]K{{first}, {second}, {first, second}, {second, first}} {
			states, err := m.call(ctx, slices.Clone(ids))
			if err == nil {
				err = t.verifyAnswer(ids, states, empty, marks)
			}
			if err != nil {
				return fmt.Errorf("%s(%v): %w", m.name, ids, err)
			}
		}
	}
	for _, record := range records {
		want, exists := t.expected[record.ID]
		// Data may hold the visibility, which can change without the mark.
		if err := t.note(record, markAdvice); err != nil && want.visible {
			return err
		}
		if exists {
			t.last[record.ID], t.expected[record.ID] = marks[record.ID], expectation{visible: want.visible}
		}
	}
	return nil
}

func (t *trial[S, K, R]) verifyAnswer(ids []K, states []cache.State[S, K], empty map[K]bool, marks map[K]mark) error {
	returned := map[K]bool{}
	for _, s := range states {
		want, exists := t.expected[s.ID]
		switch m, last, earlier := markOf(s), t.last[s.ID], marks[s.ID]; {
		case !slices.Contains(ids, s.ID):
			return fmt.Errorf("returned %v, which was not asked for", s.ID)
		case s.Err != nil:
			return fmt.Errorf("%v: %w", s.ID, s.Err)
		case !exists && !empty[s.ID]:
			return fmt.Errorf("returned %v, which does not exist", s.ID)
		case returned[s.ID]:
			return fmt.Errorf("returned %v twice", s.ID)
		case m == mark{}:
			return fmt.Errorf("%v has version 0 and no stamp; versions start at 1", s.ID)
		case m.version != 0 && m.stamp != "":
			return fmt.Errorf("%v has both a version and a stamp", s.ID)
		case m.version < last.version:
			return fmt.Errorf("%v has %v after %d; versions must grow and never repeat", s.ID, m, last.version)
		case want.mustChange && m == last && m.stamp == "":
			return fmt.Errorf("%v has %v after %d; %s", s.ID, m, last.version, markAdvice)
		case want.mustChange && m == last:
			return fmt.Errorf("%v still has %v; %s", s.ID, m, markAdvice)
		case earlier != mark{} && earlier != m:
			return fmt.Errorf("%v has %v, but an earlier call said %v", s.ID, m, earlier)
		case s.VisibleTo == nil:
			return fmt.Errorf("%v has a nil VisibleTo", s.ID)
		case exists && s.VisibleTo(t.Scope) != want.visible:
			return fmt.Errorf("%v has VisibleTo(%v) = %t, want %t", s.ID, t.Scope, !want.visible, want.visible)
		}
		returned[s.ID], marks[s.ID] = true, markOf(s)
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
