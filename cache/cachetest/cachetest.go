// Package cachetest checks that a [cache.Source] keeps the rules on which the
// cache's guarantees rest. Call [TestSource] from a test, on a real database.
package cachetest

import (
	"context"
	"errors"
	"fmt"

	"github.com/cachevet/cachevet/cache"
)

// A Subject is a source, and the application's own ways of writing to it. Each
// write must have committed when it returns.
type Subject[S, K comparable, R any] struct {
	Source cache.Source[S, K, R]
	// Scope may see a record after Create, and may not after Hide.
	Scope S
	// IDs are two different ids that do not exist yet, or whose lists are empty.
	// Where tenants share ids, give the same one under two tenants.
	IDs [2]K

	// Create inserts a record. For a list, it inserts at least two rows.
	Create func(ctx context.Context, id K) error
	// Update changes the record's data, to something new each time. It is also
	// called by several goroutines at once, when some calls may fail.
	Update func(ctx context.Context, id K) error
	// Transact runs body in one transaction, in which update does as Update does.
	// It is optional, but without it writes overlap only by chance.
	Transact func(ctx context.Context, body func(update func(id K) error) error) error
	// OneWriter says that the application's writes to a record never overlap.
	OneWriter bool

	// Leave the rest nil if the application does no such thing.

	// UpdateJoined changes what the record shows of another table, such as its
	// author's name.
	UpdateJoined func(ctx context.Context, id K) error
	// RemoveRow removes one row from a list: not the one that Update changes.
	RemoveRow func(ctx context.Context, id K) error
	// Hide withdraws the record from Scope.
	Hide func(ctx context.Context, id K) error
	// Delete removes the record, or every row of a list.
	Delete func(ctx context.Context, id K) error
}

// TestSource takes two records through their life, and returns an error that
// names the first rule that the source breaks:
//
//   - Check and Load return each id that exists once, and no other.
//   - They agree with each other, and show a write as soon as it has committed.
//   - A version or stamp never stands for two different records, whether the
//     change was to the row, to a joined row or to a list's members.
//   - A version only grows, also under overlapping writers and across a deletion.
//   - Load reads a record and its state in one snapshot.
//   - An id that a column cannot hold does not fail the others of its call.
//   - A cancelled call fails, or answers in full.
func TestSource[S, K comparable, R any](ctx context.Context, subject Subject[S, K, R]) error {
	var zero S
	switch {
	case subject.Source == nil, subject.Create == nil, subject.Update == nil:
		return errors.New("cachetest: Subject.Source, Create and Update are required")
	case subject.Scope == zero:
		return errors.New("cachetest: Subject.Scope is the zero value")
	case subject.IDs[0] == subject.IDs[1]:
		return errors.New("cachetest: Subject.IDs must differ")
	}
	if source, ok := subject.Source.(cache.ReaderSource[S, K, R]); ok {
		subject.Source = oneReader[S, K, R]{source.Asks(), subject.Scope}
	}
	t := &trial[S, K, R]{Subject: subject, expected: map[K]expectation{}, last: map[K]mark{}, seen: map[sighting[K]]R{}}
	for _, step := range t.steps() {
		err := step.run(ctx)
		if err == nil {
			err = t.verify(ctx)
		}
		if err != nil {
			return fmt.Errorf("cachetest: %s: %w", step.name, err)
		}
	}
	return nil
}

type step struct {
	name string
	run  func(context.Context) error
}

func (t *trial[S, K, R]) steps() (steps []step) {
	first, second := t.IDs[0], t.IDs[1]
	add := func(name string, run func(context.Context) error) { steps = append(steps, step{name, run}) }
	write := func(name string, do func(context.Context, K) error, id K, then *expectation) {
		if do != nil {
			add(name, t.write(do, id, then))
		}
	}
	changed := &expectation{visible: true, mustChange: true}
	add("before Create", func(context.Context) error { return nil })
	write("after Create", t.Create, first, changed)
	write("after a second Create", t.Create, second, changed)
	write("after Update", t.Update, first, changed)
	write("after a second Update", t.Update, first, changed)
	write("after UpdateJoined", t.UpdateJoined, first, changed)
	write("after RemoveRow", t.RemoveRow, first, changed)
	add("with a cancelled context", t.cancelled)
	add("with an id that a column may not hold", t.oddIDs)
	add("during Updates", t.snapshots)
	if t.Transact != nil {
		add("during overlapping transactions", t.interleave)
	}
	if !t.OneWriter {
		add("during overlapping Updates", t.overlap)
	}
	write("after Hide", t.Hide, second, &expectation{})
	if t.Delete != nil {
		write("after Delete", t.Delete, first, nil)
		write("after Delete and Create", t.Create, first, changed)
	}
	return steps
}
