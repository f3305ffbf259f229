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
	// IDs are two different ids that do not exist yet. Where tenants share ids,
	// give the same one under two tenants.
	IDs [2]K

	// Create inserts a record.
	Create func(ctx context.Context, id K) error
	// Update changes the record's data, to something new each time.
	Update func(ctx context.Context, id K) error
	// Hide withdraws the record from Scope. Leave it nil if nothing ever does.
	Hide func(ctx context.Context, id K) error
	// Delete removes the record. Leave it nil if nothing ever does.
	Delete func(ctx context.Context, id K) error
}

// TestSource takes two records through their life, and returns an error that
// names the first rule that the source breaks:
//
//   - Check and Load return each id that exists once, and no other.
//   - They agree with each other, and show a write as soon as it has committed.
//   - A version grows with each change, also across a deletion.
//   - Load reads a record and its version in one snapshot.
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
	t := &trial[S, K, R]{Subject: subject, expected: map[K]expectation{}, highest: map[K]uint64{}}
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

func (t *trial[S, K, R]) steps() []step {
	first, second := t.IDs[0], t.IDs[1]
	changed := expectation{visible: true, mustGrow: true}
	steps := []step{
		{"before Create", func(context.Context) error { return nil }},
		{"after Create", t.write(t.Create, first, &changed)},
		{"after a second Create", t.write(t.Create, second, &changed)},
		{"after Update", t.write(t.Update, first, &changed)},
		{"after a second Update", t.write(t.Update, first, &changed)},
		{"with a cancelled context", t.cancelled},
		{"during Updates", t.snapshots},
	}
	if t.Hide != nil {
		steps = append(steps, step{"after Hide", t.write(t.Hide, second, &expectation{})})
	}
	if t.Delete != nil {
		steps = append(steps,
			step{"after Delete", t.write(t.Delete, first, nil)},
			step{"after Delete and Create", t.write(t.Create, first, &changed)})
	}
	return steps
}
