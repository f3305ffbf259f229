package batch

import (
	"sync"
	"sync/atomic"
)

// A lane is the right to make one call.
type lane struct {
	busy atomic.Bool
	_    [124]byte // keeps lanes off each other's cache lines
}

// lanes is a semaphore that never blocks. A processor returns to the lane that
// it used last, so quick calls on different processors share no memory.
type lanes struct {
	all    []lane
	recent sync.Pool
}

func newLanes(n int) *lanes {
	return &lanes{all: make([]lane, n)}
}

// acquire returns nil if every lane is busy.
func (ls *lanes) acquire() *lane {
	if l, ok := ls.recent.Get().(*lane); ok && l.busy.CompareAndSwap(false, true) {
		return l
	}
	for i := range ls.all {
		if l := &ls.all[i]; !l.busy.Load() && l.busy.CompareAndSwap(false, true) {
			return l
		}
	}
	return nil
}

func (ls *lanes) release(l *lane) {
	l.busy.Store(false)
	ls.recent.Put(l)
}
