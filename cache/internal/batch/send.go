package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
)

var errGoexit = errors.New("the call ended its goroutine")

// A sending is a batch on its lane. Places index the batch's keys.
type sending[K comparable, T any] struct {
	queue *Queue[K, T]
	lane  *lane[K, T]
	batch *batch[K, T]

	answers []T
	errs    []error
}

// send runs a batch. Its context descends from the queue's alone, so no
// caller's cancellation, transaction or identity reaches a shared call.
func (q *Queue[K, T]) send(l *lane[K, T], b *batch[K, T]) {
	ctx, cancel := context.WithDeadline(q.life, q.start.Add(b.lastJoin+q.timeout))
	s := sending[K, T]{queue: q, lane: l, batch: b}
	err := errGoexit
	defer func() {
		if r := recover(); r != nil {
			err = PanicError(r)
		}
		cancel()
		q.finish(b, s.answers, s.errs, err)
	}()
	switch {
	case b.wanted == 0 || ctx.Err() != nil:
		err = cmp.Or(context.Cause(ctx), context.Canceled)
	case q.tracing:
		err = s.runTraced(ctx)
	default:
		err = s.run(ctx)
	}
}

func (s *sending[K, T]) runTraced(ctx context.Context) error {
	q, b := s.queue, s.batch
	ctx, end := q.config.Trace(ctx, b.wanted, b.early, q.now()-b.opened)
	err := s.run(ctx)
	q.mu.Lock()
	late := b.waiters
	q.mu.Unlock()
	end(late, cmp.Or(err, cmp.Or(s.errs...)))
	return err
}

// run returns the error that all the batch's keys share, if there is one.
func (s *sending[K, T]) run(ctx context.Context) (err error) {
	q, b := s.queue, s.batch
	began := q.now()
	if b.wanted == len(b.keys) {
		s.answers, err = s.call(ctx, b.keys, b.index)
	} else {
		err = s.callFor(ctx, s.wantedPlaces())
	}
	b.took = q.now() - began
	if err != nil && q.config.Guard && b.wanted > 1 && ctx.Err() == nil {
		s.isolate(ctx)
		err = nil
	}
	// A call that was cut short may have taken the cut for the end of its rows.
	return cmp.Or(context.Cause(ctx), err)
}

func (s *sending[K, T]) wantedPlaces() []int {
	places := make([]int, 0, s.batch.wanted)
	for at, d := range s.batch.demands {
		if d.waiters > 0 {
			places = append(places, at)
		}
	}
	return places
}

// callFor makes a call for a part of the batch.
func (s *sending[K, T]) callFor(ctx context.Context, places []int) error {
	keys, index := make([]K, len(places)), make(map[K]int, len(places))
	for i, at := range places {
		keys[i] = s.batch.keys[at]
		index[keys[i]] = i
	}
	answers, err := s.call(ctx, keys, index)
	if s.answers == nil && answers != nil {
		s.answers = make([]T, len(s.batch.keys))
	}
	for i, answer := range answers {
		s.answers[places[i]] = answer
	}
	return err
}

func (s *sending[K, T]) call(ctx context.Context, keys []K, index map[K]int) (answers []T, err error) {
	defer func() {
		if r := recover(); r != nil {
			answers, err = nil, PanicError(r)
		}
	}()
	s.lane.calls.Add(1)
	if answers, err = s.queue.config.Run(ctx, keys, index); err != nil {
		return nil, err
	}
	s.lane.good, s.lane.hasGood = keys[0], true
	return answers, nil
}

// PanicError describes a recovered panic. Call it in the deferred function.
func PanicError[R any](recovered R) error {
	return fmt.Errorf("panic: %v\n%s", recovered, debug.Stack())
}
