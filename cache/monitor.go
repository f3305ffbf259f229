package cache

import (
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// logPause is the least time between two log records of one kind, so that an
// outage does not write a line for each read.
const logPause = 5 * time.Second

var faultMessages = [counterCount]string{
	Stale:          "cache source failed; serving stale entries",
	regressions:    "cache source went back to an older version",
	storeErrors:    "cache store failed",
	corruptEntries: "cache store holds an unreadable entry",
	unsharedValues: "cache value kept out of the store",
	gaps:           "cache events may have been lost; revalidating",
}

// A monitor counts and logs. Each processor tends to keep its own stripe of
// counters, because one shared counter would cost more than the hit it counts.
type monitor struct {
	stripes []stripe
	nearby  sync.Pool

	logger     *slog.Logger
	clock      clock
	quietUntil [counterCount]atomic.Int64
}

type stripe struct {
	counts [counterCount]atomic.Uint64
	_      [120]byte // keeps stripes off each other's cache lines
}

func newMonitor(logger *slog.Logger, clock clock) *monitor {
	m := &monitor{stripes: make([]stripe, 4*runtime.GOMAXPROCS(0)), logger: logger, clock: clock}
	var next atomic.Uint64
	m.nearby.New = func() any { return &m.stripes[next.Add(1)%uint64(len(m.stripes))] }
	return m
}

func (m *monitor) add(which counter) { m.addMany(which, 1) }

func (m *monitor) addMany(which counter, n uint64) {
	s, _ := m.nearby.Get().(*stripe)
	s.counts[which].Add(n)
	m.nearby.Put(s)
}

func (m *monitor) total(which int) (sum uint64) {
	for i := range m.stripes {
		sum += m.stripes[i].counts[which].Load()
	}
	return sum
}

// report counts a fault and logs it.
func (m *monitor) report(which counter, err error) {
	m.log(which, err)
	m.add(which)
}

// log logs a fault, unless one of its kind just was.
func (m *monitor) log(which counter, err error) {
	now, until := m.clock.now(), m.quietUntil[which].Load()
	if int64(now) >= until && m.quietUntil[which].CompareAndSwap(until, int64(now+logPause)) {
		m.logger.Warn(faultMessages[which], "error", err)
	}
}
