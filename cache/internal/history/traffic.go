package history

import (
	"context"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

const (
	idCount     = 6
	readerCount = 6
)

var scopes = [...]fixture.Scope{fixture.Public, fixture.Editor}

// Config describes the traffic.
type Config struct {
	Source *fixture.Source[string]
	Caches []*fixture.Cache
	// Window is the caches' stale window.
	Window time.Duration
	// Announce delivers an event. Traffic delays, doubles and loses them.
	Announce func(cache.Event[string])
	// Pause is the longest rest between a goroutine's operations.
	Pause time.Duration
	Seed  uint64
}

// Traffic is a running set of readers and writers.
type Traffic struct {
	Config
	tb      testing.TB
	start   time.Time
	stop    context.CancelFunc
	running sync.WaitGroup
	reads   atomic.Int64

	mu  sync.Mutex
	ids map[string]*log
}

type log struct{ writes, reads []Op }

// Start begins to create, change, hide, delete and read a few articles.
func Start(tb testing.TB, config Config) *Traffic {
	tb.Helper()
	ctx, stop := context.WithCancel(tb.Context())
	t := &Traffic{Config: config, tb: tb, start: time.Now(), stop: stop, ids: map[string]*log{}}
	tb.Cleanup(t.running.Wait)
	for i := range idCount {
		t.ids[strconv.Itoa(i)] = &log{}
	}
	for i := range uint64(idCount) {
		t.running.Go(func() { t.write(ctx, strconv.FormatUint(i, 10), t.random(i)) })
	}
	for i := range uint64(readerCount) {
		t.running.Go(func() { t.read(ctx, t.random(idCount+i)) })
	}
	return t
}

func (t *Traffic) random(stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(t.Seed, stream)) //nolint:gosec // Seeded, so that a failure can be tried again.
}

func (t *Traffic) rest(random *rand.Rand, times int64) time.Duration {
	return time.Duration(random.Int64N(times * int64(t.Pause)))
}

func (t *Traffic) record(id string, op Op) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if l := t.ids[id]; op.Write != nil {
		l.writes = append(l.writes, op)
	} else {
		l.reads = append(l.reads, op)
	}
}

func (t *Traffic) write(ctx context.Context, id string, random *rand.Rand) {
	for version := uint64(1); ctx.Err() == nil; version++ {
		row := fixture.Row{Version: version, Private: random.IntN(4) == 0}
		if random.IntN(8) == 0 {
			row = fixture.Row{}
		}
		call := time.Since(t.start)
		t.Source.Set(id, row)
		t.record(id, Op{Call: call, Return: time.Since(t.start), Write: &row})
		for range random.IntN(3) {
			delay := t.rest(random, 40)
			t.running.Go(func() {
				time.Sleep(delay)
				t.Announce(cache.Event[string]{ID: id, Version: version})
			})
		}
		time.Sleep(t.rest(random, 20))
	}
}

func (t *Traffic) read(ctx context.Context, random *rand.Rand) {
	for ctx.Err() == nil {
		c, scope := t.Caches[random.IntN(len(t.Caches))], scopes[random.IntN(len(scopes))]
		n := random.IntN(idCount)
		id := strconv.Itoa(n)
		var items []cache.Item[string, fixture.Card]
		call := time.Since(t.start)
		if random.IntN(4) == 0 {
			items, _ = c.GetMany(context.WithoutCancel(ctx), scope, []string{id, strconv.Itoa((n + 1) % idCount)})
		} else {
			result, err := c.Get(context.WithoutCancel(ctx), scope, id)
			items = append(items, cache.Item[string, fixture.Card]{ID: id, Result: result, Err: err})
		}
		returned := time.Since(t.start)
		for _, item := range items {
			if item.Outcome == cache.Failed || item.Err == nil && (item.Value.Title != fixture.Title(item.ID, item.Version) || item.Value.Scope != scope) {
				t.tb.Errorf("a %s read returned %+v", scope, item)
			}
			t.record(item.ID, Op{Call: call, Return: returned, Scope: scope, Outcome: item.Outcome, Version: item.Version})
		}
		t.reads.Add(1)
		time.Sleep(t.rest(random, 1))
	}
}

// Await returns after n more reads.
func (t *Traffic) Await(n int64) {
	for target := t.reads.Load() + n; t.reads.Load() < target; {
		time.Sleep(time.Millisecond)
	}
}

// Finish stops the traffic and checks its history. It then checks that no entry
// is stuck: once the window has passed, every cache gives the last write.
func (t *Traffic) Finish() {
	t.tb.Helper()
	t.stop()
	t.running.Wait()
	time.Sleep(t.Window)
	for id, l := range t.ids {
		if err := Check(l.writes, l.reads, t.Window); err != nil {
			t.tb.Errorf("article %s: %v", id, err)
		}
		var last fixture.Row
		if n := len(l.writes); n > 0 {
			last = *l.writes[n-1].Write
		}
		for _, c := range t.Caches {
			for _, scope := range scopes {
				got, err := c.Get(t.tb.Context(), scope, id)
				if !(Op{Scope: scope, Outcome: got.Outcome, Version: got.Version}).explainedBy(last) {
					t.tb.Errorf("%s:%s is stuck at %+v, %v; the source has %+v", scope, id, got, err, last)
				}
			}
		}
	}
	t.tb.Logf("%d reads checked", t.reads.Load())
}
