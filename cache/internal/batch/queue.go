// Package batch merges concurrent requests into a few calls, with no timer to
// wait for: a request joins the next batch that has not been sent, so its
// answer is never older than the request.
package batch

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// MaxKeys is the most keys in one batch, and so in one JoinAll.
const MaxKeys = 1000

// ErrOverloaded is the answer to a request that would wait too long.
var ErrOverloaded = errors.New("cache: the source is overloaded, so the read was not queued")

// Config describes the calls that a Queue makes.
type Config[K comparable, T any] struct {
	// Run answers a call. The answer for a key belongs at index[key]. A call
	// that has no answers to give may return nil.
	Run func(ctx context.Context, keys []K, index map[K]int) ([]T, error)
	// Settled, if set, learns how each batch ended before its waiters do.
	Settled func(keys []K, err error)
	// Trace, if set, surrounds each batch that is sent.
	Trace Tracer
	// Lanes is the most calls in flight.
	Lanes int
	// Timeout bounds each request, time in the queue included.
	Timeout time.Duration
	// Guard sheds what would wait too long, and keeps one key's error from the others.
	Guard bool
	// Gather keeps a lane from its next batch until the callers of its last have
	// woken. Many ask again at once, so batches are larger. It needs every ticket
	// to be waited for straight away, and none to be shared.
	Gather bool
}

// A Tracer is told of a batch and those who wait for it. The function that it
// returns is told of the end, and of those who came meanwhile.
type Tracer func(ctx context.Context, keys int, waiters []context.Context, queued time.Duration) (context.Context, func(late []context.Context, err error))

// A Queue collects keys while all its lanes are busy.
type Queue[K comparable, T any] struct {
	schedule
	config  Config[K, T]
	life    context.Context
	unwatch func() bool
	lanes   *lanes[K, T]
	workers sync.WaitGroup

	unsent   []*batch[K, T]
	inFlight int // keys
	stopped  bool
	freed    sync.Cond // signals a free lane to Wait
	// backlog is set while a batch is unsent, and for good once the queue stops.
	backlog atomic.Bool
	// crowded is set while batches have several keys. A call for one key would
	// then take a lane from callers who are about to come.
	crowded atomic.Bool
}

// A schedule is the part of a queue that tickets need, whatever its key type.
type schedule struct {
	start            time.Time
	timeout          time.Duration
	tracing, gathers bool

	mu   sync.Mutex
	pace pace
}

func (s *schedule) now() time.Duration { return time.Since(s.start) }

// New returns a queue that works until life ends.
func New[K comparable, T any](life context.Context, config Config[K, T]) *Queue[K, T] {
	q := &Queue[K, T]{config: config, life: life, lanes: newLanes[K, T](config.Lanes)}
	q.start, q.timeout, q.tracing, q.freed.L = time.Now(), config.Timeout, config.Trace != nil, &q.mu
	q.gathers = config.Gather
	if q.unwatch = context.AfterFunc(life, q.stop); life.Err() != nil {
		q.stop() // AfterFunc would do so only in a moment.
	}
	return q
}

// Join adds a key to an unsent batch. ctx tells how long its caller can wait.
func (q *Queue[K, T]) Join(ctx context.Context, key K) Ticket[T] {
	var ticket [1]Ticket[T]
	q.join(ctx, []K{key}, ticket[:])
	return ticket[0]
}

// JoinAll adds at most MaxKeys keys to one unsent batch.
func (q *Queue[K, T]) JoinAll(ctx context.Context, keys []K) []Ticket[T] {
	tickets := make([]Ticket[T], len(keys))
	if len(keys) > 0 {
		q.join(ctx, keys, tickets)
	}
	return tickets
}

func (q *Queue[K, T]) join(ctx context.Context, keys []K, tickets []Ticket[T]) {
	now := q.now()
	q.mu.Lock()
	defer q.mu.Unlock()
	var b *batch[K, T]
	if n := len(q.unsent); n > 0 && len(q.unsent[n-1].keys)+len(keys) <= MaxKeys {
		b = q.unsent[n-1]
	}
	if err := q.refusal(ctx, b, now); err != nil {
		refused := &outcome[T]{err: err}
		refused.ended.Store(true)
		for i := range tickets {
			tickets[i] = Ticket[T]{outcome: refused}
		}
		return
	}
	if b == nil {
		b = q.open(len(keys), now)
	}
	if b.admit(ctx, now); q.gathers {
		b.uncollected.Add(len(keys))
	}
	for i, key := range keys {
		tickets[i] = Ticket[T]{&b.outcome, b.add(key, len(keys)), now}
	}
	q.dispatch()
}

// refusal says why a request may not join own, which is nil if it would open a
// batch. It needs q.mu.
func (q *Queue[K, T]) refusal(ctx context.Context, own *batch[K, T], now time.Duration) error {
	if q.stopped {
		return context.Cause(q.life)
	}
	if !q.config.Guard || len(q.unsent) == 0 {
		return nil
	}
	ahead := backlog{inFlight: q.inFlight, lanes: q.config.Lanes}
	for _, b := range q.unsent {
		if b == own {
			ahead.own = b.wanted
		} else {
			ahead.calls++
			ahead.keys += b.wanted
		}
	}
	if q.pace.sheds(ctx, ahead, q.timeout, now) {
		return ErrOverloaded
	}
	return nil
}

func (q *Queue[K, T]) open(size int, now time.Duration) *batch[K, T] {
	b := newBatch[K, T](&q.schedule, size, now)
	b.timer = time.AfterFunc(q.timeout, func() { q.expire(b) })
	q.setUnsent(append(q.unsent, b))
	return b
}

// expire ends a batch once its last waiter's time is up, even if Run ignores
// its context. Until then it leaves each waiter to watch its own time.
func (q *Queue[K, T]) expire(b *batch[K, T]) {
	q.mu.Lock()
	left := b.lastJoin + q.timeout - q.now()
	if left > 0 {
		b.markOverdue(left)
	} else {
		b.sent = true
		q.setUnsent(slices.DeleteFunc(q.unsent, func(other *batch[K, T]) bool { return other == b }))
	}
	q.mu.Unlock()
	if left <= 0 {
		q.finish(b, nil, nil, context.DeadlineExceeded)
	}
}

func (q *Queue[K, T]) setUnsent(batches []*batch[K, T]) {
	q.unsent = batches
	q.backlog.Store(len(batches) > 0 || q.stopped)
}

// dispatch starts a worker if there is work and a free lane. It needs q.mu.
func (q *Queue[K, T]) dispatch() {
	if len(q.unsent) == 0 {
		return
	}
	if l := q.lanes.acquire(); l != nil {
		q.workers.Go(func() {
			defer q.release(l)
			for b := q.next(l); b != nil; b = q.next(l) {
				if q.send(l, b); q.gathers && b.wanted > 1 {
					b.uncollected.Wait()
				}
			}
		})
	}
}

// release frees the lane before it looks for work, and join queues work before
// it looks for a lane, so one of the two always sees the other.
func (q *Queue[K, T]) release(l *lane[K, T]) {
	q.lanes.release(l)
	if q.backlog.Load() {
		q.mu.Lock()
		q.dispatch()
		q.freed.Broadcast()
		q.mu.Unlock()
	}
}

// next gives the lane its next batch, if there is one.
func (q *Queue[K, T]) next(l *lane[K, T]) *batch[K, T] {
	if q.crowded.Load() && (!q.gathers || l.batch == nil) {
		// Callers who were just woken often ask again at once. Letting them run
		// first makes the batch larger, and costs no timer.
		runtime.Gosched()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if last := l.batch; last != nil {
		q.inFlight -= last.wanted
		q.pace.record(last.wanted, last.inFlight, last.took)
	}
	if l.batch = nil; len(q.unsent) == 0 {
		return nil
	}
	b := q.unsent[0]
	l.batch, b.sent, b.early, b.waiters = b, true, b.waiters, nil
	q.inFlight += b.wanted
	b.inFlight = q.inFlight
	q.crowded.Store(len(b.keys) > 1)
	q.setUnsent(slices.Delete(q.unsent, 0, 1))
	return b
}

func (q *Queue[K, T]) finish(b *batch[K, T], answers []T, errs []error, err error) {
	if b.ended.Swap(true) {
		return
	}
	b.answers, b.errs, b.err = answers, errs, err
	if q.config.Settled != nil {
		q.config.Settled(b.keys, err)
	}
	b.announce()
}

// stop fails every batch, and every later request.
func (q *Queue[K, T]) stop() {
	q.mu.Lock()
	open := q.unsent
	for i := range q.lanes.all {
		if b := q.lanes.all[i].batch; b != nil {
			open = append(open, b)
		}
	}
	q.stopped = true
	q.setUnsent(nil)
	q.mu.Unlock()
	for _, b := range open {
		q.finish(b, nil, nil, context.Cause(q.life))
	}
}

// Calls returns how many calls the queue has made.
func (q *Queue[K, T]) Calls() (n uint64) {
	for i := range q.lanes.all {
		n += q.lanes.all[i].calls.Load()
	}
	return n
}

// Idle reports whether no call is in flight or due.
func (q *Queue[K, T]) Idle() bool { return !q.backlog.Load() && q.lanes.idle() }

// Discard lets an idle queue be freed before its life ends.
func (q *Queue[K, T]) Discard() { q.unwatch() }

// Wait returns once every call has, lone ones too. The queue's life must be over.
func (q *Queue[K, T]) Wait() {
	q.stop()
	q.mu.Lock()
	for !q.lanes.idle() {
		q.freed.Wait()
	}
	q.mu.Unlock()
	q.workers.Wait()
}
