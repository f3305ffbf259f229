package cachetest

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/cachevet/cachevet/cache"
)

// snapshots loads a record while one writer changes it. If data and mark are
// read apart, one mark comes with two different records.
func (t *trial[S, K, R]) snapshots(ctx context.Context) error {
	return t.race(ctx, 1, 50,
		"read both in one snapshot, and make every write change it; a clock that ticks too slowly does not")
}

// overlap has several writers change one record. A version that is drawn before
// the row is locked, as now() and EXCLUDED.version are, then commits out of order.
func (t *trial[S, K, R]) overlap(ctx context.Context) error {
	return t.race(ctx, 12, 60, overlapAdvice)
}

const overlapAdvice = "overlapping writers must draw it after they have locked the row, which now() and EXCLUDED.version do not; or give a digest as a stamp"

func (t *trial[S, K, R]) race(ctx context.Context, writers, updates int, advice string) error {
	id := t.IDs[0]
	// Each writer loads after each of its writes, and one more goroutine all the time.
	watchers := make([]watcher[S, K, R], writers+1)
	var (
		writing, watching sync.WaitGroup
		highest           atomic.Uint64
	)
	for i := range watchers {
		watchers[i].highest, watchers[i].advice = &highest, advice
	}
	for i := range watchers[:writers] {
		w := &watchers[i]
		writing.Go(func() {
			for n := 0; n < updates && w.err == nil; n++ {
				w.update(ctx, t.Update, id, writers > 1)
				w.load(ctx, t.Source, id)
			}
		})
	}
	running, stop := context.WithCancel(ctx)
	watching.Go(func() {
		for w := &watchers[writers]; running.Err() == nil && w.err == nil; {
			w.load(ctx, t.Source, id)
		}
	})
	writing.Wait()
	stop()
	watching.Wait()

	var (
		written int
		refusal error
	)
	for _, w := range watchers {
		if err := t.judge(&w); err != nil {
			return err
		}
		if written += w.written; w.refusal != nil {
			refusal = w.refusal
		}
	}
	if written == 0 {
		return refusal
	}
	return nil
}

func (t *trial[S, K, R]) judge(w *watcher[S, K, R]) error {
	for _, record := range w.records {
		if w.err == nil {
			w.err = t.note(record, w.advice)
		}
	}
	return w.err
}

// A watcher is one goroutine's view of a record.
type watcher[S, K comparable, R any] struct {
	// highest is the highest version that any watcher has loaded.
	highest *atomic.Uint64
	advice  string

	records []cache.Record[S, K, R] // without repeats in a row
	written int
	// refusal is the error of a write that lost to another.
	refusal, err error
}

func (w *watcher[S, K, R]) update(ctx context.Context, update func(context.Context, K) error, id K, mayFail bool) {
	switch err := update(ctx, id); {
	case err == nil:
		w.written++
	case mayFail:
		w.refusal = err
	default:
		w.err = err
	}
}

func (w *watcher[S, K, R]) load(ctx context.Context, source cache.Source[S, K, R], id K) {
	before := w.highest.Load()
	records, err := source.Load(ctx, []K{id})
	if err == nil && len(records) != 1 {
		err = fmt.Errorf("got %d records for %v", len(records), id)
	}
	if err != nil {
		w.err = errors.Join(w.err, fmt.Errorf("load: %w", err))
		return
	}
	record := records[0]
	if record.Version < before {
		w.err = fmt.Errorf("%v went back from version %d to %d; %s", id, before, record.Version, w.advice)
	}
	for before < record.Version && !w.highest.CompareAndSwap(before, record.Version) {
		before = w.highest.Load()
	}
	if n := len(w.records); n == 0 || markOf(w.records[n-1].State) != markOf(record.State) || !reflect.DeepEqual(w.records[n-1].Data, record.Data) {
		w.records = append(w.records, record)
	}
}
