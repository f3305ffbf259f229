package batch

import (
	"context"
	"sync/atomic"
	"time"
)

// Alone calls run for one key on the caller's goroutine, which spares a lone
// caller two goroutine switches. If others are waiting or no lane is free, it
// reports false and the caller should Join.
//
// Nobody shares the call, so it ends with ctx. Like a batch, it has the queue's
// timeout and sees none of the values in ctx.
func (q *Queue[K, T]) Alone(ctx context.Context, key K, run func(context.Context, []K) error) (ran bool, err error) {
	if q.backlog.Load() {
		return false, nil
	}
	l := q.lanes.acquire()
	if l == nil {
		return false, nil
	}
	call := &loneCall[K, T]{caller: ctx, queue: q, keys: [1]K{key}}
	defer func() {
		if r := recover(); r != nil {
			ran, err = true, panicError(r)
		}
		if cause := call.end(); cause != nil {
			err = cause
		}
		q.release(l)
	}()
	return true, run(call, call.keys[:])
}

// A loneCall is a context that sets its timer only when asked about time or
// cancellation. The timer costs more than a whole check of an in-memory source.
type loneCall[K comparable, T any] struct {
	caller context.Context
	queue  *Queue[K, T]
	timer  atomic.Pointer[timer]
	keys   [1]K
}

type timer struct {
	ctx  context.Context
	stop func()
}

// ended stands in for the timer of a call that has returned.
var ended = func() *timer {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return &timer{ctx: ctx, stop: cancel}
}()

func (c *loneCall[K, T]) timed() context.Context {
	if t := c.timer.Load(); t != nil {
		return t.ctx
	}
	ctx, cancel := context.WithTimeout(c.queue.life, c.queue.config.Timeout)
	unwatch := context.AfterFunc(c.caller, cancel)
	t := &timer{ctx: ctx, stop: func() { unwatch(); cancel() }}
	if !c.timer.CompareAndSwap(nil, t) {
		t.stop()
	}
	return c.timer.Load().ctx
}

// end returns what cut the call short, if anything did.
func (c *loneCall[K, T]) end() error {
	t := c.timer.Swap(ended)
	if t == nil {
		return nil
	}
	defer t.stop()
	if t.ctx.Err() != nil && c.caller.Err() != nil {
		return c.caller.Err()
	}
	return context.Cause(t.ctx)
}

func (c *loneCall[K, T]) Deadline() (time.Time, bool) { return c.timed().Deadline() }
func (c *loneCall[K, T]) Done() <-chan struct{}       { return c.timed().Done() }
func (c *loneCall[K, T]) Err() error                  { return c.timed().Err() }
func (c *loneCall[K, T]) Value(key any) any           { return c.timed().Value(key) }
