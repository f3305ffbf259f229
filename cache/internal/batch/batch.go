package batch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A batch is the keys of one call, and what became of them.
type batch[K comparable, T any] struct {
	outcome[T]
	keys  []K
	index map[K]int

	opened, took time.Duration
	inFlight     int               // the keys of all lanes at the time of sending
	early        []context.Context // the waiters at the time of sending
}

// An outcome is what a batch's waiters share.
type outcome[T any] struct {
	schedule *schedule

	// These need schedule.mu. The first three are fixed once the batch is sent.
	demands  []demand
	wanted   int // keys that somebody waits for
	lastJoin time.Duration
	sent     bool
	quits    int
	waiters  []context.Context // kept only for a Tracer

	// wake is closed when the batch ends or its first waiter's time is up. In
	// the second case done is made first, and closed at the end. So the usual
	// waiter needs neither a timer nor a second channel.
	signals    sync.Mutex
	timer      *time.Timer
	wake, done chan struct{}

	uncollected sync.WaitGroup // tickets, with Config.Gather

	ended   atomic.Bool
	answers []T
	errs    []error // by key, if some failed alone
	err     error
}

// A demand describes the requests for one key.
type demand struct {
	waiters  int
	smallest int // the fewest keys in one of them
}

func newBatch[K comparable, T any](s *schedule, size int, now time.Duration) *batch[K, T] {
	size = max(size, s.pace.usualKeys())
	b := &batch[K, T]{keys: make([]K, 0, size), index: make(map[K]int, size), opened: now}
	b.schedule, b.demands, b.wake = s, make([]demand, 0, size), make(chan struct{})
	return b
}

// admit notes a request.
func (o *outcome[T]) admit(ctx context.Context, now time.Duration) {
	if !o.sent {
		o.lastJoin = max(o.lastJoin, now)
	}
	if o.schedule.tracing {
		o.waiters = append(o.waiters, ctx)
	}
}

// add returns the place of a key, which came in a request of that size.
func (b *batch[K, T]) add(key K, size int) int {
	at, joined := b.index[key]
	if !joined {
		at = len(b.keys)
		b.index[key], b.keys, b.demands = at, append(b.keys, key), append(b.demands, demand{smallest: size})
	}
	b.demands[at].smallest = min(b.demands[at].smallest, size)
	b.want(at)
	return at
}

func (o *outcome[T]) want(at int) {
	if o.demands[at].waiters++; o.demands[at].waiters == 1 {
		o.wanted++
	}
}

func (o *outcome[T]) markOverdue(left time.Duration) {
	o.signals.Lock()
	defer o.signals.Unlock()
	if o.ended.Load() {
		return
	}
	o.timer.Reset(left)
	if o.done == nil {
		o.done = make(chan struct{})
		close(o.wake)
	}
}

func (o *outcome[T]) announce() {
	o.signals.Lock()
	defer o.signals.Unlock()
	o.timer.Stop()
	if o.done == nil {
		close(o.wake)
	} else {
		close(o.done)
	}
}

// A Ticket is one request's claim on the answer for one key.
type Ticket[T any] struct {
	outcome *outcome[T]
	at      int
	joined  time.Duration
}

// Issued reports whether t is other than the zero Ticket.
func (t Ticket[T]) Issued() bool { return t.outcome != nil }

// Ended reports whether the ticket's batch has ended.
func (t Ticket[T]) Ended() bool { return t.outcome.ended.Load() }

// Share returns a ticket to the same answer for another request, or the zero
// Ticket if no answer is still to come. If sent is true, that answer may be
// older than the request.
func (t Ticket[T]) Share(ctx context.Context) (shared Ticket[T], sent bool) {
	o := t.outcome
	if o.ended.Load() {
		return Ticket[T]{}, false
	}
	now := o.schedule.now()
	o.schedule.mu.Lock()
	defer o.schedule.mu.Unlock()
	switch {
	case !o.sent:
		o.want(t.at)
	case o.demands[t.at].waiters == 0:
		return Ticket[T]{}, false
	}
	o.admit(ctx, now)
	return Ticket[T]{o, t.at, now}, o.sent
}

// Wait returns the answer, unless ctx or the queue's timeout ends first. Call
// it once.
func (t Ticket[T]) Wait(ctx context.Context) (answer T, err error) {
	o := t.outcome
	if o.schedule == nil { // The request was refused.
		return answer, o.err
	}
	if err = await(ctx, o.wake, nil); err == nil && o.done != nil {
		timer := time.NewTimer(t.joined + o.schedule.timeout - o.schedule.now())
		err = await(ctx, o.done, timer.C)
		timer.Stop()
	}
	if o.schedule.gathers {
		o.uncollected.Done()
	}
	switch {
	case err != nil:
		t.leave(err)
	case o.err != nil:
		err = o.err
	case o.errs != nil && o.errs[t.at] != nil:
		err = o.errs[t.at]
	case o.answers != nil:
		answer = o.answers[t.at]
	}
	return answer, err
}

func await(ctx context.Context, signal <-chan struct{}, timeUp <-chan time.Time) error {
	cancelled := ctx.Done()
	if cancelled == nil && timeUp == nil {
		<-signal
		return nil
	}
	select {
	case <-signal:
		return nil
	case <-cancelled:
		return ctx.Err()
	case <-timeUp:
		return context.DeadlineExceeded
	}
}

// leave withdraws the request, so that a key which nobody waits for is not sent.
func (t Ticket[T]) leave(cause error) {
	o := t.outcome
	if o.ended.Load() {
		return
	}
	s := o.schedule
	s.mu.Lock()
	defer s.mu.Unlock()
	if !o.sent {
		if o.demands[t.at].waiters--; o.demands[t.at].waiters == 0 {
			o.wanted--
		}
	}
	if cause == context.Canceled { //nolint:errorlint // It comes straight from a context.
		if o.quits++; o.quits >= manyQuits {
			now := s.now()
			s.pace.learnPatience(now-t.joined, s.timeout, now)
		}
	}
}
