//go:build unix

package rediscache_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// era is a projection whose values show how often the test has replaced the data.
type era struct{ atomic.Int64 }

func (e *era) options(o options) options {
	o.Project = func(a fixture.Article, scope fixture.Scope) fixture.Card {
		return fixture.Card{Title: a.Title, Scope: scope, Tags: strings.Split(strings.Repeat(",", int(e.Load())), ",")}
	}
	return o
}

func (e *era) isCurrentIn(t *testing.T, c *fixture.Cache) bool {
	t.Helper()
	got, err := c.Get(t.Context(), public, "a")
	must(t, err)
	return len(got.Value.Tags) == int(e.Load())+1
}

// unplugged is a store whose entries can be put out of reach, and whose events are all lost.
type unplugged struct {
	cache.Store
	out atomic.Bool
}

var errUnplugged = errors.New("unplugged")

func (u *unplugged) Get(ctx context.Context, keys []cache.StoreKey) ([]cache.StoreEntry, error) {
	if u.out.Load() {
		return nil, errUnplugged
	}
	return u.Store.Get(ctx, keys)
}

func (*unplugged) Subscribe(context.Context, string, cache.Subscriber) {}

func TestNoOlderEntryComesBackAfterADeletion(t *testing.T) {
	t.Parallel()
	notFound := func(scope fixture.Scope) func(*testing.T, *fixture.Cache) {
		return func(t *testing.T, c *fixture.Cache) { t.Helper(); fixture.Expect(t, c, scope, "a", cache.NotFound, 0) }
	}
	for name, witness := range map[string]func(*testing.T, *fixture.Cache){
		"not found":                  notFound(public),
		"not found in another scope": notFound(fixture.Editor),
		"published": func(t *testing.T, c *fixture.Cache) {
			t.Helper()
			_ = c.Publish(t.Context(), event{ID: "a", Version: 2}) // It fails if the store is unplugged.
		},
		"applied": func(_ *testing.T, c *fixture.Cache) { c.Apply(event{ID: "a", Version: 2}) },
	} {
		for _, outage := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				_, client := startOne(t)
				var data era
				src, o := &source{}, data.options(options{Revision: "r1", StoreTimeout: patience})
				src.Put("a", 1)
				writer := instance(t, client, src, o)
				share(t, writer, "a", cache.Miss, 1)
				writer.Close()

				store := &unplugged{Store: newStore(t, client)}
				o.Store = store
				c := fixture.Open(t, src, o)
				store.out.Store(outage)
				src.Delete("a")
				witness(t, c)
				store.out.Store(false)
				data.Add(1)
				src.Put("a", 1)
				if !data.isCurrentIn(t, c) {
					t.Error("the instance that saw the deletion served the old record")
				}
				if outage || name == "applied" {
					eventually(t, "the deletion is recorded", func() bool {
						return strings.Contains(client.Get(t.Context(), latestKey("a")).Val(), ":t:")
					})
				}
				if !data.isCurrentIn(t, instance(t, client, src, o)) {
					t.Error("a new instance served the old record")
				}
				src.Put("a", 2)
				share(t, instance(t, client, src, o), "a", cache.Miss, 2)
				fixture.Expect(t, instance(t, client, src, o), public, "a", cache.SharedHit, 2)
			})
		}
	}
}

func TestMissingIDsLeaveNothingInRedis(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	src := &source{}
	c := instance(t, client, src, options{})
	fixture.Expect(t, c, public, "a", cache.NotFound, 0)
	if keys := client.Keys(t.Context(), "*").Val(); len(keys) != 1 {
		t.Errorf("Redis holds %v, want only the stream", keys)
	}
	src.Put("a", 1)
	share(t, c, "a", cache.Miss, 1)
	fixture.Expect(t, instance(t, client, src, options{}), public, "a", cache.SharedHit, 1)
}

func TestClearReachesEveryInstance(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	var data era
	src, o := &source{}, data.options(options{Revision: "r1", StoreTimeout: patience})
	src.Put("a", 1)
	src.Put("b", 1)
	otherDeploy, deafOptions := o, o
	otherDeploy.Revision, deafOptions.Store = "r2", &unplugged{Store: newStore(t, client)}
	clearer, listener, deaf := instance(t, client, src, o), instance(t, client, src, otherDeploy), fixture.Open(t, src, deafOptions)
	share(t, clearer, "a", cache.Miss, 1)
	share(t, listener, "a", cache.Miss, 1)
	before, _ := deaf.Get(t.Context(), public, "a")

	data.Add(1) // A backup is restored, and version 1 is written again.
	must(t, clearer.Clear(t.Context()))
	eventually(t, "the event arrives", func() bool { return listener.Len() == 0 })
	_, err := deaf.Get(t.Context(), public, "b") // Any request to Redis tells of a Clear.
	must(t, err)
	for name, c := range map[string]*fixture.Cache{"clearer": clearer, "listener": listener, "deaf": deaf, "new": instance(t, client, src, o)} {
		if !data.isCurrentIn(t, c) {
			t.Errorf("the %s instance served an entry from before the Clear", name)
		}
	}
	if after, _ := deaf.Get(t.Context(), public, "a"); after.ETag() == before.ETag() {
		t.Error("the ETag outlived the Clear")
	}

	// Redis evicts the generation. Whoever knows it writes it back.
	must(t, client.Del(t.Context(), "cachevet:article::{}:generation").Err())
	fixture.Expect(t, clearer, public, "none", cache.NotFound, 0)
	if !data.isCurrentIn(t, instance(t, client, src, o)) {
		t.Error("an entry from before the Clear came back")
	}
}
