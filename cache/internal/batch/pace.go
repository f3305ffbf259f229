package batch

import (
	"context"
	"time"
)

const (
	// manyQuits of one batch's waiters show how long callers wait who set no deadline.
	manyQuits = 8
	// patienceMemory is how long that is remembered after the overload.
	patienceMemory = time.Minute
)

// A pace predicts from recent calls how long a request would wait.
//
// Slowness alone is no overload: if a call takes as long for 100 keys as for
// one, a longer queue only makes larger batches. What counts is how its time
// grows: with its own keys if the lanes are independent, and with those of all
// lanes if they compete.
type pace struct {
	byOwn, byAll trend

	patience, patienceUntil time.Duration
}

// A backlog is the work that a new request would wait for.
type backlog struct {
	inFlight    int // keys
	calls, keys int // unsent, and ahead of its batch
	own         int // keys already in its batch
	lanes       int
}

// usualKeys is a guess at the size of the next batch.
func (p *pace) usualKeys() int {
	if p.byOwn.count == 0 {
		return 0
	}
	return min(max(p.byOwn.recent(0).keys, p.byOwn.recent(1).keys)*9/8, MaxKeys)
}

// record notes a call of so many keys, which with it were inFlight when it was sent.
func (p *pace) record(keys, inFlight int, took time.Duration) {
	if keys > 0 {
		p.byOwn.record(keys, took)
		p.byAll.record(inFlight, took)
	}
}

// delay returns the time that other requests would cost a new one. On average,
// the calls in flight are half done.
func (p *pace) delay(b backlog) time.Duration {
	ahead := p.byOwn.perCall*time.Duration(b.calls) + p.byOwn.perKey*time.Duration(b.inFlight/2+b.keys)
	return max(
		ahead/time.Duration(b.lanes)+p.byOwn.perKey*time.Duration(b.own),
		p.byAll.perKey*time.Duration(b.inFlight/2+b.keys+b.own))
}

// sheds reports whether other requests would use up half of this one's time.
// The other half is for the error of the guess, and for what the caller does next.
func (p *pace) sheds(ctx context.Context, b backlog, timeout, now time.Duration) bool {
	delay := p.delay(b)
	if delay < quickCall {
		return false
	}
	patience := timeout
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline))
	}
	learnt := now < p.patienceUntil
	if learnt {
		patience = min(patience, p.patience)
	}
	if delay <= patience/2 {
		return false
	}
	if learnt {
		p.patienceUntil = now + patienceMemory
	}
	return true
}

// learnPatience has a floor, so that callers who quit at once do not get others shed.
func (p *pace) learnPatience(waited, timeout, now time.Duration) {
	p.patience, p.patienceUntil = max(waited, timeout/10), now+patienceMemory
}
