//go:build unix

package rediscache_test

import (
	"context"
	"maps"
	"strconv"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
	"github.com/cachevet/cachevet/cache/internal/servers"
	"github.com/cachevet/cachevet/cache/rediscache"
)

var windowed = options{StaleWindow: time.Hour}

func TestEveryInstanceSeesEveryEvent(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	src := &source{}
	src.Put("a:b", 1)
	fleet := []*fixture.Cache{instance(t, client, src, windowed), instance(t, client, src, windowed), instance(t, client, src, windowed)}
	for _, c := range fleet {
		_, err := c.Get(t.Context(), public, "a:b")
		must(t, err)
	}
	// More than one script call could unpack.
	events := make([]event, 9500)
	for i := range events {
		events[i] = event{ID: strconv.Itoa(i), Version: 1}
	}
	src.Hide("a:b", 1<<60+1)
	events[len(events)-1] = event{ID: "a:b", Version: 1<<60 + 1}
	must(t, fleet[0].Publish(t.Context(), events...))
	for _, c := range fleet[1:] {
		eventually(t, "the events arrive", func() bool { return c.Stats().Events == 9500 && c.Len() == 0 })
		fixture.Expect(t, c, public, "a:b", cache.Refused, 0)
		if gaps := c.Stats().Gaps; gaps != 0 {
			t.Errorf("%d gaps in a whole stream", gaps)
		}
	}
	last := client.XRevRangeN(t.Context(), stream, "+", "-", 2).Val()
	golden := map[string]any{"format": "1", "prev": last[1].ID, "id": "a%3Ab", "version": "1152921504606846977"}
	if !maps.Equal(last[0].Values, golden) {
		t.Errorf("the last message is %v, want %v", last[0].Values, golden)
	}
}

func TestStreamIsBounded(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	store, err := rediscache.New(client, rediscache.Options{Prefix: "app", StreamLength: 10})
	must(t, err)
	must(t, store.Publish(t.Context(), "article", make([]cache.StoreEvent, 1000)))
	if n := client.XLen(t.Context(), "app:article:events").Val(); n < 10 || n > 200 {
		t.Errorf("the stream holds %d messages", n)
	}
}

// readGate holds a client's polls back while it is shut.
type readGate struct {
	pipelines
	turn chan struct{}
}

func (g *readGate) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if cmd.Name() == "evalsha" {
			g.turn <- struct{}{}
			defer func() { <-g.turn }()
		}
		return next(ctx, cmd)
	}
}

func TestLostEventsAreNoticed(t *testing.T) {
	t.Parallel()
	type world struct {
		*testing.T
		server  *servers.Redis
		admin   redis.UniversalClient
		publish func(id string)
	}
	add := func(w world, values ...string) {
		must(w.T, w.admin.XAdd(w.Context(), &redis.XAddArgs{Stream: stream, Values: values}).Err())
	}
	for name, lose := range map[string]func(world){
		"trimmed": func(w world) {
			w.publish("a")
			w.publish("other")
			must(w.T, w.admin.XTrimMaxLen(w.Context(), stream, 1).Err())
		},
		"trimmed to nothing": func(w world) {
			w.publish("a")
			must(w.T, w.admin.XTrimMaxLen(w.Context(), stream, 0).Err())
		},
		"deleted and written again": func(w world) {
			must(w.T, w.admin.Del(w.Context(), stream).Err())
			w.publish("other")
		},
		"rolled back and written again": func(w world) {
			must(w.T, w.admin.XDel(w.Context(), stream, w.admin.XRevRangeN(w.Context(), stream, "+", "-", 1).Val()[0].ID).Err())
			w.publish("other")
		},
		"replaced by one with lower ids": func(w world) {
			must(w.T, w.admin.Del(w.Context(), stream).Err())
			must(w.T, w.admin.Do(w.Context(), "xadd", stream, "1-1", "format", "1", "prev", "0-0").Err())
		},
		"restarted": func(w world) { must(w.T, w.server.Restart()) },
		"unknown format": func(w world) {
			add(w, "format", "2", "id", "a", "version", "2")
		},
		"id of another type": func(w world) {
			add(w, "format", "1", "prev", w.admin.XRevRangeN(w.Context(), stream, "+", "-", 1).Val()[0].ID, "id", "acme:a", "version", "2")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, admin := startOne(t)
			client, gate, src := connectTo(t, server), &readGate{turn: make(chan struct{}, 1)}, &source{}
			client.AddHook(gate)
			c := instance(t, client, src, windowed)
			w := world{t, server, admin, func(id string) {
				must(t, newStore(t, admin).Publish(t.Context(), "article", []cache.StoreEvent{{ID: id, Version: 2}}))
			}}
			w.publish("seen")
			eventually(t, "the first event arrives", func() bool { return c.Stats().Events == 1 })
			src.Put("a", 1)
			fixture.Expect(t, c, public, "a", cache.Miss, 1)

			func() {
				gate.turn <- struct{}{}
				defer func() { <-gate.turn }()
				src.Hide("a", 2)
				lose(w)
				fixture.Expect(t, c, public, "a", cache.Hit, 1)
			}()
			eventually(t, "the gap is seen", func() bool { return c.Stats().Gaps > 0 })
			fixture.Expect(t, c, public, "a", cache.Refused, 0)
		})
	}
}
