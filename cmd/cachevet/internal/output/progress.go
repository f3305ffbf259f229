package output

import (
	"fmt"
	"io"
	"sync/atomic"
	"time"
)

// Progress keeps one line on a terminal up to date while a run lasts.
type Progress struct {
	done, total atomic.Int64
	stop, idle  chan struct{}
}

// ShowProgress starts to draw on w after a second, so that a short run draws nothing.
func ShowProgress(w io.Writer) *Progress {
	const (
		delay     = time.Second
		interval  = 100 * time.Millisecond
		clearLine = "\r\x1b[K"
	)
	p := &Progress{stop: make(chan struct{}), idle: make(chan struct{})}
	go func() {
		defer close(p.idle)
		for wait := delay; ; wait = interval {
			select {
			case <-time.After(wait):
				fmt.Fprint(w, clearLine+p.line())
			case <-p.stop:
				if wait != delay {
					fmt.Fprint(w, clearLine)
				}
				return
			}
		}
	}()
	return p
}

func (p *Progress) line() string {
	if total := p.total.Load(); total > 0 {
		return fmt.Sprintf("cachevet: checked %d of %d packages", p.done.Load(), total)
	}
	return "cachevet: loading packages"
}

// Step counts one more of total packages as done.
func (p *Progress) Step(total int) {
	p.total.Store(int64(total))
	p.done.Add(1)
}

// Stop erases the line.
func (p *Progress) Stop() {
	close(p.stop)
	<-p.idle
}
