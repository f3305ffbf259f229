//go:build unix

package rediscache_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
	"github.com/cachevet/cachevet/cache/internal/history"
	"github.com/cachevet/cachevet/cache/internal/servers"
	"github.com/cachevet/cachevet/cache/rediscache"
)

// awaitService returns once an entry and an event from the first instance have
// reached each of the others.
func awaitService(t *testing.T, src *source, fleet ...*fixture.Cache) {
	t.Helper()
	for _, other := range fleet[1:] {
		var id string
		eventually(t, "entries are shared again", func() bool {
			id = "probe " + strconv.FormatInt(time.Now().UnixNano(), 10)
			src.Put(id, 1)
			_, _ = fleet[0].Get(t.Context(), public, id)
			time.Sleep(20 * time.Millisecond)
			got, _ := other.Get(t.Context(), public, id)
			return got.Outcome == cache.SharedHit
		})
		eventually(t, "events flow again", func() bool {
			_ = fleet[0].Publish(t.Context(), event{ID: id, Version: 2})
			_, cached := other.CachedVersion(public, id)
			// An event evicts no stamped entry.
			return !cached || src.Stamps
		})
	}
}

func TestReadsOutlastAnOutage(t *testing.T) {
	t.Parallel()
	setMemory := func(limit string) func(*testing.T, *servers.Redis) {
		return func(t *testing.T, server *servers.Redis) {
			t.Helper()
			must(t, connectTo(t, server).ConfigSet(t.Context(), "maxmemory", limit).Err())
		}
	}
	for name, outage := range map[string]struct {
		begin, end func(*testing.T, *servers.Redis)
	}{
		"down": {func(_ *testing.T, s *servers.Redis) { s.Kill() }, func(t *testing.T, s *servers.Redis) { t.Helper(); must(t, s.Restart()) }},
		"hung": {func(_ *testing.T, s *servers.Redis) { s.Pause() }, func(_ *testing.T, s *servers.Redis) { s.Resume() }},
		"full": {setMemory("1"), setMemory("0")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// This client ignores deadlines, and would wait a minute for a reply.
			server, client := startOne(t)
			var log fixture.Log
			src, o := &source{}, options{StoreTimeout: 100 * time.Millisecond}
			second := instance(t, client, src, o)
			o.Logger = log.Logger()
			first := instance(t, client, src, o)

			outage.begin(t, server)
			for version := range uint64(300) {
				src.Put("a", version+1)
				if got, err := first.Get(t.Context(), public, "a"); err != nil || got.Version != version+1 {
					t.Errorf("got %+v, %v; want version %d", got, err, version+1)
				}
			}
			if first.Publish(t.Context(), event{ID: "a", Version: 300}) == nil {
				t.Error("Publish hid the failure")
			}
			if s := first.Stats(); s.StoreErrors == 0 || name != "full" && s.StoreSkips == 0 {
				t.Errorf("got %+v", s)
			}
			eventually(t, "the failure is logged", func() bool { return strings.Contains(log.String(), "cache store failed") })
			outage.end(t, server)
			awaitService(t, src, first, second)
		})
	}
}

func TestCacheStartsWhileRedisIsDownAndLeavesNoGoroutine(t *testing.T) {
	server, client := startOne(t)
	server.Kill()
	src, o := &source{}, options{Store: newStore(t, client), Revision: "r1"}
	first, second := fixture.Open(t, src, o), fixture.Open(t, src, o)
	src.Put("a", 1)
	fixture.Expect(t, first, public, "a", cache.Miss, 1)
	must(t, server.Restart())
	awaitService(t, src, first, second)

	first.Close()
	second.Close()
	stacks := make([]byte, 1<<20)
	if running := string(stacks[:runtime.Stack(stacks, true)]); strings.Contains(running, "rediscache.(*Store)") {
		t.Errorf("the store is still at work after Close:\n%s", running)
	}
}

// Fleets of three instances, with a window and without, share one Redis under
// concurrent writes, while it fails in every way that it can.
func TestFleetUnderFaults(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) topology{"single": startSingle, "sentinel": startSentinel, "cluster": startCluster} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top := start(t)
			top.options.ContextTimeoutEnabled = true
			fleets := []*history.Traffic{startFleet(t, top, "checked", 0), startFleet(t, top, "windowed", 50*time.Millisecond), startFleet(t, top, "stamped", 50*time.Millisecond)}
			suffer := func(fault, repair func()) {
				fault()
				time.Sleep(300 * time.Millisecond) // Longer than the store's timeout.
				for _, f := range fleets {
					f.Await(100)
				}
				repair()
				for _, f := range fleets {
					awaitService(t, f.Source, f.Caches...)
				}
			}
			admin, nothing := connect(t, top.options), func() {}
			suffer(nothing, nothing)
			suffer(func() {
				for range 20 {
					must(t, admin.XTrimMaxLen(t.Context(), "checked:article:events", 0).Err())
					must(t, admin.XTrimMaxLen(t.Context(), "windowed:article:events", 0).Err())
					time.Sleep(5 * time.Millisecond)
				}
			}, nothing)
			suffer(top.primary.Pause, top.primary.Resume)
			suffer(top.primary.Kill, func() { must(t, top.primary.Restart()) })
			if top.failOver != nil {
				suffer(top.failOver, nothing)
			}
			for _, f := range fleets {
				f.Finish()
			}
		})
	}
}

func startFleet(t *testing.T, top topology, prefix string, window time.Duration) *history.Traffic {
	t.Helper()
	config := history.Config{Source: &source{Stamps: prefix == "stamped"}, Window: window, Pause: 20 * time.Millisecond}
	for range 3 {
		store, err := rediscache.New(connect(t, top.options), rediscache.Options{Prefix: prefix})
		must(t, err)
		o := options{Store: store, Revision: "r1", StaleWindow: window, MaxEntries: 8, SourceTimeout: patience}
		config.Caches = append(config.Caches, fixture.Open(t, config.Source, o))
	}
	// An event that cannot be published is one more lost event.
	config.Announce = func(e event) { _ = config.Caches[e.Version%3].Publish(t.Context(), e) }
	return history.Start(t, config)
}
