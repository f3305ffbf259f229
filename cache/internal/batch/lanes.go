package batch

import (
	"sync"
	"sync/atomic"
)

// A lane is the right to make one call.
type lane[K comparable] struct {
	busy  atomic.Bool
	calls atomic.Uint64
	spare *loneCall[K]
	_     [104]byte // keeps lanes off each other's cache lines
}

// lanes is a semaphore that never blocks. A processor returns to the lane that
// it used last, so quick calls on different processors share no memory.
type lanes[K comparable] struct {
	all    []lane[K]
	recent sync.Pool
}

func newLanes[K comparable](n int) *lanes[K] {
	return &lanes[K]{all: make([]lane[K], n)}
}

// acquire returns nil if every lane is busy.
func (ls *lanes[K]) acquire() *lane[K] {
	if l, ok := ls.recent.Get().(*lane[K]); ok && l.busy.CompareAndSwap(false, true) {
		return l
	}
	for i := range ls.all {
		if l := &ls.all[i]; !l.busy.Load() && l.busy.CompareAndSwap(false, true) {
			return l
		}
	}
	return nil
}

func (ls *lanes[K]) release(l *lane[K]) {
	l.busy.Store(false)
	ls.recent.Put(l)
}
