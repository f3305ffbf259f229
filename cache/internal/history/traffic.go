package history

import (
	"context"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

const (
	idCount     = 4
	readerCount = 10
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
	var (
		version uint64
		last    fixture.Row
	)
	for ctx.Err() == nil {
		row := fixture.Row{Version: version + 1, Private: random.IntN(4) == 0}
		switch n := random.IntN(8); {
		case n < 2:
			row = fixture.Row{}
			version++
		case n < 5 && last.Version > 0:
			row = fixture.Row{Version: last.Version, Private: !last.Private}
		default:
			version++
		}
		event := cache.Event[string]{ID: id, Version: version}
		if t.Source.Stamps {
			// Stamps may come in any order, and come back.
			version, event.Version = random.Uint64N(3)+1, 0
		}
		last = row
		call := time.Since(t.start)
		t.Source.Set(id, row)
		t.record(id, Op{Call: call, Return: time.Since(t.start), Write: &row})
		for range random.IntN(3) {
			delay := t.rest(random, 40)
			t.running.Go(func() {
				time.Sleep(delay)
				t.Announce(event)
			})
		}
		time.Sleep(t.rest(random, 20))
	}
}

func (t *Traffic) read(ctx context.Context, random *rand.Rand) {
	seen := map[string]uint64{}
	for ctx.Err() == nil {
		c, scope := t.Caches[random.IntN(len(t.Caches))], scopes[random.IntN(len(scopes))]
		n := random.IntN(idCount)
		id := strconv.Itoa(n)
		var items []cache.Item[string, fixture.Card]
		call := time.Since(t.start)
		switch random.IntN(4) {
		case 0:
			items, _ = c.GetMany(context.WithoutCancel(ctx), scope, []string{id, strconv.Itoa((n + 1) % idCount)})
		case 1:
			result, err := c.GetAtLeast(context.WithoutCancel(ctx), scope, id, seen[id])
			if err == nil && result.Version < seen[id] {
				t.tb.Errorf("a read of at least version %d returned %+v", seen[id], result)
			}
			items = append(items, cache.Item[string, fixture.Card]{ID: id, Result: result, Err: err})
		default:
			result, err := c.Get(context.WithoutCancel(ctx), scope, id)
			items = append(items, cache.Item[string, fixture.Card]{ID: id, Result: result, Err: err})
		}
		returned := time.Since(t.start)
		for _, item := range items {
			seen[item.ID], item.Version = max(seen[item.ID], item.Version), t.versionOf(item.Result)
			if item.Outcome == cache.Failed || item.Err == nil && (item.Value.Title != fixture.Title(item.ID, item.Version) || item.Value.Scope != scope) {
				t.tb.Errorf("a %s read returned %+v", scope, item)
			}
			t.record(item.ID, Op{Call: call, Return: returned, Scope: scope, Outcome: item.Outcome, Version: item.Version})
		}
		t.reads.Add(1)
		time.Sleep(t.rest(random, 1))
	}
}

// versionOf reads a stamped result's version from its title.
func (t *Traffic) versionOf(result cache.Result[fixture.Card]) uint64 {
	if _, text, ok := strings.Cut(result.Value.Title, " v"); ok && t.Source.Stamps {
		result.Version, _ = strconv.ParseUint(text, 10, 64)
	}
	return result.Version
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
				if !(Op{Scope: scope, Outcome: got.Outcome, Version: t.versionOf(got)}).explainedBy(last) {
					t.tb.Errorf("%s:%s is stuck at %+v, %v; the source has %+v", scope, id, got, err, last)
				}
			}
		}
	}
	t.tb.Logf("%d reads checked", t.reads.Load())
}
