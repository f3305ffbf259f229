package batch

import (
	"context"
	"sync"
	"time"
)

// Alone calls run for one key on the caller's goroutine, which spares a lone
// caller two goroutine switches. If the caller is not alone, it reports false
// and the caller should Join. run must not keep its arguments.
//
// Nobody shares the call, so it ends with ctx. Like a batch, it has the queue's
// timeout and sees none of the values in ctx.
func (q *Queue[K, T]) Alone(ctx context.Context, key K, run func(context.Context, []K) error) (ran bool, err error) {
	if q.backlog.Load() || q.tracing {
		return false, nil
	}
	l := q.lanes.acquire()
	if l == nil {
		return false, nil
	}
	// The queue may have stopped, and Wait returned, before the lane was taken.
	if q.backlog.Load() {
		q.release(l)
		return false, nil
	}
	if l.spare == nil || !l.spare.begin(ctx) {
		// The last call consulted its context, as one that does I/O will. Calls
		// like that are dear enough to be worth sharing.
		if l.spare != nil && q.crowded.Load() {
			q.release(l)
			return false, nil
		}
		l.spare = &loneCall[K]{life: q.life, timeout: q.timeout, caller: ctx}
	}
	call := l.spare
	call.keys[0] = key
	l.calls.Add(1)
	defer func() {
		if r := recover(); r != nil {
			ran, err = true, PanicError(r)
		}
		if cause := call.end(); cause != nil {
			err = cause
		}
		if err == nil {
			l.good, l.hasGood = key, true
		}
		q.release(l)
	}()
	return true, run(call, call.keys[:])
}

// A loneCall is a context that sets its timer only when it is consulted, and
// that serves the lane's next call too if it never was. A timer, or even an
// allocation, costs as much as the whole check of an in-memory source.
type loneCall[K comparable] struct {
	life    context.Context
	timeout time.Duration

	mu     sync.Mutex
	caller context.Context // nil between calls
	timed  context.Context // nil until consulted
	stop   func()

	keys [1]K
	_    [64]byte // keeps the lanes' calls off each other's cache lines
}

// begin reports whether the context is fit for another call.
func (c *loneCall[K]) begin(caller context.Context) bool {
	c.mu.Lock()
	unused := c.timed == nil
	if unused {
		c.caller = caller
	}
	c.mu.Unlock()
	return unused
}

// end returns what cut the call short, if anything did.
func (c *loneCall[K]) end() error {
	c.mu.Lock()
	caller, timed, stop := c.caller, c.timed, c.stop
	c.caller = nil
	c.mu.Unlock()
	if timed == nil {
		return nil
	}
	cause := context.Cause(timed)
	stop()
	if cause != nil && caller.Err() != nil {
		return caller.Err()
	}
	return cause
}

func (c *loneCall[K]) consult() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.timed == nil {
		timed, cancel := context.WithTimeout(c.life, c.timeout)
		c.timed = timed
		if c.caller == nil {
			cancel()
		} else {
			unwatch := context.AfterFunc(c.caller, cancel)
			c.stop = func() { unwatch(); cancel() }
		}
	}
	return c.timed
}

func (c *loneCall[K]) Deadline() (time.Time, bool) { return c.consult().Deadline() }
func (c *loneCall[K]) Done() <-chan struct{}       { return c.consult().Done() }
func (c *loneCall[K]) Err() error                  { return c.consult().Err() }
func (c *loneCall[K]) Value(key any) any           { return c.consult().Value(key) }
