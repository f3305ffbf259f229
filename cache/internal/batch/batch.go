// Package batch merges concurrent requests into a few calls, with no timer to
// wait for: a request joins the next batch that has not been sent, so its
// answer is never older than the request.
package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// MaxKeys is the most keys in one batch, and so in one Join.
const MaxKeys = 1000

// Config describes the calls that a Queue makes.
type Config[K comparable, T any] struct {
	// Run answers a batch. The answer for a key belongs at index[key].
	Run func(ctx context.Context, keys []K, index map[K]int) ([]T, error)
	// Settled, if set, learns how each batch ended before its waiters do.
	Settled func(b *Batch[K, T], err error)
	// Lanes is the most calls in flight.
	Lanes int
	// Timeout bounds a batch from its first key on, time in the queue included.
	Timeout time.Duration
}

// A Queue collects keys while all its lanes are busy.
type Queue[K comparable, T any] struct {
	config  Config[K, T]
	life    context.Context
	lanes   *lanes[K]
	workers sync.WaitGroup

	mu      sync.Mutex
	unsent  []*Batch[K, T]
	backlog atomic.Bool // len(unsent) > 0, readable without mu
	// crowded is set while batches have several keys. A call for one key would
	// then take a lane from callers who are about to come.
	crowded atomic.Bool
}

// A Batch is one call and its answers.
type Batch[K comparable, T any] struct {
	keys  []K
	index map[K]int

	ctx     context.Context
	cancel  context.CancelFunc
	unwatch func() bool

	settle  sync.Once
	done    chan struct{}
	answers []T
	err     error
}

// New returns a queue that works until life ends.
func New[K comparable, T any](life context.Context, config Config[K, T]) *Queue[K, T] {
	return &Queue[K, T]{config: config, life: life, lanes: newLanes[K](config.Lanes)}
}

// Join adds at most MaxKeys keys to one unsent batch.
func (q *Queue[K, T]) Join(keys ...K) *Batch[K, T] {
	q.mu.Lock()
	defer q.mu.Unlock()
	if n := len(q.unsent); n == 0 || len(q.unsent[n-1].keys)+len(keys) > MaxKeys {
		q.open(len(keys))
	}
	b := q.unsent[len(q.unsent)-1]
	for _, key := range keys {
		if _, joined := b.index[key]; !joined {
			b.index[key] = len(b.keys)
			b.keys = append(b.keys, key)
		}
	}
	q.dispatch()
	return b
}

// open starts a batch. Its context descends from the queue's alone, so no
// caller's cancellation, transaction or identity reaches a shared call.
func (q *Queue[K, T]) open(size int) {
	size = max(size, 32)
	b := &Batch[K, T]{keys: make([]K, 0, size), index: make(map[K]int, size), done: make(chan struct{})}
	b.ctx, b.cancel = context.WithTimeout(q.life, q.config.Timeout) //nolint:gosec // send cancels it, or it expires unsent.
	// Waiters leave on time even if Run ignores its context.
	b.unwatch = context.AfterFunc(b.ctx, func() {
		q.mu.Lock()
		q.setUnsent(slices.DeleteFunc(q.unsent, func(other *Batch[K, T]) bool { return other == b }))
		q.mu.Unlock()
		q.finish(b, nil, context.Cause(b.ctx))
	})
	q.setUnsent(append(q.unsent, b))
}

func (q *Queue[K, T]) setUnsent(batches []*Batch[K, T]) {
	q.unsent = batches
	q.backlog.Store(len(batches) > 0)
}

// dispatch starts a worker if there is work and a free lane. It needs q.mu.
func (q *Queue[K, T]) dispatch() {
	if len(q.unsent) == 0 || q.life.Err() != nil {
		return
	}
	if l := q.lanes.acquire(); l != nil {
		q.workers.Go(func() {
			defer q.release(l)
			for b := q.next(); b != nil; b = q.next() {
				q.send(l, b)
			}
		})
	}
}

// release frees the lane before it looks for work, and Join queues work before
// it looks for a lane, so one of the two always sees the other.
func (q *Queue[K, T]) release(l *lane[K]) {
	q.lanes.release(l)
	if q.backlog.Load() {
		q.mu.Lock()
		q.dispatch()
		q.mu.Unlock()
	}
}

func (q *Queue[K, T]) next() *Batch[K, T] {
	if q.crowded.Load() {
		// Callers who were just woken often ask again at once. Letting them run
		// first makes the batch larger, and costs no timer.
		runtime.Gosched()
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.unsent) == 0 {
		return nil
	}
	b := q.unsent[0]
	q.crowded.Store(len(b.keys) > 1)
	q.setUnsent(slices.Delete(q.unsent, 0, 1))
	return b
}

var errGoexit = errors.New("the call ended its goroutine")

func (q *Queue[K, T]) send(l *lane[K], b *Batch[K, T]) {
	var answers []T
	err := errGoexit
	defer func() {
		if r := recover(); r != nil {
			err = panicError(r)
		}
		b.unwatch()
		b.cancel()
		q.finish(b, answers, err)
	}()
	if b.ctx.Err() == nil {
		l.calls.Add(1)
		answers, err = q.config.Run(b.ctx, b.keys, b.index)
	}
	// A call that was cut short may have taken the cut for the end of its rows.
	if cause := context.Cause(b.ctx); cause != nil {
		err = cause
	}
}

func (q *Queue[K, T]) finish(b *Batch[K, T], answers []T, err error) {
	b.settle.Do(func() {
		b.answers, b.err = answers, err
		if q.config.Settled != nil {
			q.config.Settled(b, err)
		}
		close(b.done)
	})
}

func panicError(r any) error {
	return fmt.Errorf("panic: %v\n%s", r, debug.Stack())
}

// Calls returns how many calls the queue has made.
func (q *Queue[K, T]) Calls() (n uint64) {
	for i := range q.lanes.all {
		n += q.lanes.all[i].calls.Load()
	}
	return n
}

// Wait returns once the queue's goroutines have ended. Its life must be over.
func (q *Queue[K, T]) Wait() {
	q.mu.Lock()
	unsent := slices.Clone(q.unsent)
	q.mu.Unlock()
	for _, b := range unsent {
		<-b.done
	}
	q.workers.Wait()
}

// Wait returns the batch's error once it has ended, or that of ctx.
func (b *Batch[K, T]) Wait(ctx context.Context) error {
	cancelled := ctx.Done()
	if cancelled == nil {
		<-b.done
		return b.err
	}
	select {
	case <-b.done:
		return b.err
	case <-cancelled:
		return ctx.Err()
	}
}

// Answer returns the answer for a key that joined, after Wait returned nil.
func (b *Batch[K, T]) Answer(key K) T {
	return b.answers[b.index[key]]
}

// Index returns the keys of a batch that has ended. It must not be changed.
func (b *Batch[K, T]) Index() map[K]int {
	return b.index
}
