package batch

import (
	"sync"
	"sync/atomic"
)

// A lane is the right to make one call.
type lane[K comparable, T any] struct {
	busy  atomic.Bool
	calls atomic.Uint64
	spare *loneCall[K]
	batch *batch[K, T] // needs the queue's lock
	// good is a key for which a call has succeeded.
	good    K
	hasGood bool
	_       [96]byte // keeps lanes off each other's cache lines
}

// lanes is a semaphore that never blocks. A processor returns to the lane that
// it used last, so quick calls on different processors share no memory.
type lanes[K comparable, T any] struct {
	all    []lane[K, T]
	recent sync.Pool
}

func newLanes[K comparable, T any](n int) *lanes[K, T] {
	return &lanes[K, T]{all: make([]lane[K, T], n)}
}

// acquire returns nil if every lane is busy.
func (ls *lanes[K, T]) acquire() *lane[K, T] {
	if l, ok := ls.recent.Get().(*lane[K, T]); ok && l.busy.CompareAndSwap(false, true) {
		return l
	}
	for i := range ls.all {
		if l := &ls.all[i]; !l.busy.Load() && l.busy.CompareAndSwap(false, true) {
			return l
		}
	}
	return nil
}

func (ls *lanes[K, T]) release(l *lane[K, T]) {
	l.busy.Store(false)
	ls.recent.Put(l)
}

func (ls *lanes[K, T]) idle() bool {
	for i := range ls.all {
		if ls.all[i].busy.Load() {
			return false
		}
	}
	return true
}
