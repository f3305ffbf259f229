//go:build unix

package rediscache_test

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
	"github.com/cachevet/cachevet/cache/internal/servers"
	"github.com/cachevet/cachevet/cache/rediscache"
)

type (
	options = fixture.Options
	source  = fixture.Source[string]
	event   = cache.Event[string]
)

const (
	public      = fixture.Public
	stream      = "cachevet:article:events"
	goldenEntry = `cv1:00000000000000000001:v:{"title":"a v1","scope":"public","tags":["go"]}:04c0a0b7`
	// patience is for what is sure to happen, however busy the machine is.
	patience = time.Minute
)

type silence struct{}

func (silence) Printf(context.Context, string, ...any) {}

func TestMain(m *testing.M) {
	redis.SetLogger(silence{})
	if err := servers.RedisInstalled(); err != nil {
		fmt.Println("the tests that need a server cannot run:", err)
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func connect(t *testing.T, o redis.UniversalOptions) redis.UniversalClient {
	t.Helper()
	o.ReadTimeout = cmp.Or(o.ReadTimeout, patience)
	client := redis.NewUniversalClient(&o)
	t.Cleanup(func() { must(t, client.Close()) })
	return client
}

func connectTo(t *testing.T, server *servers.Redis) redis.UniversalClient {
	t.Helper()
	return connect(t, redis.UniversalOptions{Addrs: []string{server.Addr()}})
}

func startOne(t *testing.T, config ...string) (*servers.Redis, redis.UniversalClient) {
	t.Helper()
	server := servers.RedisFor(t, servers.StartRedis, config...)
	return server, connectTo(t, server)
}

func newStore(t *testing.T, client redis.UniversalClient) *rediscache.Store {
	t.Helper()
	store, err := rediscache.New(client, rediscache.Options{Prefix: "cachevet"})
	must(t, err)
	return store
}

// attachSignal is a store that tells when its subscriber has attached.
type attachSignal struct {
	cache.Store
	cache.Subscriber
	attached chan struct{}
	once     sync.Once
}

func (a *attachSignal) Subscribe(ctx context.Context, name string, to cache.Subscriber) {
	a.Subscriber = to
	a.Store.Subscribe(ctx, name, a)
}

func (a *attachSignal) Attached() {
	a.Subscriber.Attached()
	a.once.Do(func() { close(a.attached) })
}

func (a *attachSignal) Gap(cause error) {
	a.Subscriber.Gap(cause)
	a.once.Do(func() { close(a.attached) })
}

// instance returns a cache on Redis that is already following its stream.
func instance(t *testing.T, client redis.UniversalClient, src *source, o options) *fixture.Cache {
	t.Helper()
	store := &attachSignal{Store: newStore(t, client), attached: make(chan struct{})}
	o.Store, o.Revision = store, cmp.Or(o.Revision, "r1")
	o.StoreTimeout, o.SourceTimeout = cmp.Or(o.StoreTimeout, patience), patience
	c := fixture.Open(t, src, o)
	select {
	case <-store.attached:
	case <-time.After(patience):
		t.Fatal("the cache did not attach to its stream")
	}
	return c
}

// share loads an article and waits until its entry has been offered to Redis.
func share(t *testing.T, c *fixture.Cache, id string, outcome cache.Outcome, version uint64) {
	t.Helper()
	before := c.Stats().StoreWrites
	fixture.Expect(t, c, public, id, outcome, version)
	eventually(t, "the entry is written", func() bool { return c.Stats().StoreWrites > before })
}

// redisKey pins the spelling of a key, the fingerprint of the fixture's types too.
func redisKey(id string) string { return "cachevet:article:public:{" + id + "}:r1-2e1e4c0f69af8072" }

func latestKey(id string) string { return "cachevet:article::{" + id + "}:latest" }

func infoHas(t *testing.T, client redis.UniversalClient, text string) bool {
	t.Helper()
	return strings.Contains(client.Info(t.Context(), "replication").Val(), text)
}
