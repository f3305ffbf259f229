//go:build unix

package rediscache_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
	"github.com/cachevet/cachevet/cache/rediscache"
)

// TestChildProcess is the other process of the tests below, and on its own
// checks that one build shares with itself.
func TestChildProcess(t *testing.T) {
	addr := os.Getenv("CHILD_REDIS")
	if addr == "" {
		server, _ := startOne(t)
		addr = server.Addr()
	}
	src := &source{}
	src.Put("a", 1)
	o := options{Store: newStore(t, connect(t, redis.UniversalOptions{Addrs: []string{addr}})), StoreTimeout: patience}
	c := fixture.Open(t, src, o)
	got, err := c.Get(t.Context(), public, "a")
	must(t, err)
	eventually(t, "the entry is written", func() bool { return got.Outcome == cache.SharedHit || c.Stats().StoreWrites > 0 })
	fixture.Expect(t, fixture.Open(t, src, o), public, "a", cache.SharedHit, 1)
	must(t, c.Publish(t.Context(), event{ID: "b", Version: 1}))
	t.Logf("<%s %s>", got.Outcome, got.ETag())
}

// runChild returns the outcome and the ETag of a program's first read.
func runChild(t *testing.T, program string, env ...string) string {
	t.Helper()
	child := exec.CommandContext(t.Context(), program, "-test.run=^TestChildProcess$", "-test.v")
	child.Env = append(os.Environ(), env...)
	output, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	_, result, _ := strings.Cut(string(output), "<")
	result, _, _ = strings.Cut(result, ">")
	return result
}

// It is not parallel: a process that forks while the copy is open keeps it from being run.
func TestBuildsShareNothingByDefault(t *testing.T) {
	server, _ := startOne(t)
	program, err := os.ReadFile(os.Args[0])
	must(t, err)
	otherBuild := filepath.Join(t.TempDir(), "other")
	must(t, os.WriteFile(otherBuild, append(program, 0), 0o700))
	env := "CHILD_REDIS=" + server.Addr()
	first, again, other := runChild(t, os.Args[0], env), runChild(t, os.Args[0], env), runChild(t, otherBuild, env)
	if etag, missed := strings.CutPrefix(first, "miss "); !missed || again != "shared hit "+etag || !strings.HasPrefix(other, "miss ") || other == first {
		t.Errorf("a build read %s, then %s, and another build %s", first, again, other)
	}
}

func TestStoreWorksInFIPSMode(t *testing.T) {
	t.Parallel()
	server, _ := startOne(t)
	if got := runChild(t, os.Args[0], "CHILD_REDIS="+server.Addr(), "GODEBUG=fips140=only"); !strings.HasPrefix(got, "miss") {
		t.Errorf("got %s", got)
	}
}

// These are the very bytes that the first release wrote.
func TestEntryAndEventOfTheFirstReleaseAreRead(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	must(t, client.Set(t.Context(), "cachevet:article:public:{a}:r1-2e1e4c0f69af8072", goldenEntry, time.Hour).Err())
	start := client.XAdd(t.Context(), &redis.XAddArgs{Stream: stream, Values: []string{"format", "1", "prev", "0-0"}}).Val()
	src := &source{}
	src.Put("a", 1)
	c := instance(t, client, src, windowed)
	fixture.Expect(t, c, public, "a", cache.SharedHit, 1)
	must(t, client.XAdd(t.Context(), &redis.XAddArgs{Stream: stream, Values: []string{"format", "1", "prev", start, "id", "a", "version", "2"}}).Err())
	eventually(t, "the event evicts the entry", func() bool { return c.Len() == 0 })
	if gaps := c.Stats().Gaps; gaps != 0 {
		t.Errorf("%d gaps", gaps)
	}
}

func TestHundredCachesHoldNoPooledConnection(t *testing.T) {
	t.Parallel()
	server, admin := startOne(t)
	client := connect(t, redis.UniversalOptions{Addrs: []string{server.Addr()}, PoolSize: 2, PoolTimeout: patience})
	shared := newStore(t, client)
	var caches []*fixture.Cache
	for i := range 100 {
		o := fixture.Complete(&source{}, options{Store: shared, StoreTimeout: patience})
		if o.Name += strconv.Itoa(i); i%2 == 0 {
			o.Store = newStore(t, client)
		}
		c, err := cache.New(o)
		must(t, err)
		t.Cleanup(c.Close)
		caches = append(caches, c)
	}
	eventually(t, "every cache follows its stream", func() bool { return admin.DBSize(t.Context()).Val() == 100 })
	for i, c := range caches {
		if info := admin.Info(t.Context(), "clients").Val(); !strings.Contains(info, "blocked_clients:0\r") {
			t.Fatalf("a connection is blocked:\n%s", info)
		}
		eventually(t, "an event arrives", func() bool {
			must(t, shared.Publish(t.Context(), "article"+strconv.Itoa(i), []cache.StoreEvent{{ID: "a", Version: 1}}))
			return c.Stats().Events > 0
		})
	}
}

// aclRule is the one in docs/redis.md.
func aclRule(t *testing.T) string {
	t.Helper()
	page, err := os.ReadFile("../../docs/redis.md")
	must(t, err)
	_, rule, found := strings.Cut(string(page), "ACL SETUSER app on >password ")
	if !found {
		t.Fatal("the page has no ACL rule")
	}
	rule, _, _ = strings.Cut(rule, "\n")
	return strings.ReplaceAll(rule, "shop", "cachevet")
}

func TestACL(t *testing.T) {
	t.Parallel()
	rule := aclRule(t)
	open := func(t *testing.T, rule string, src *source, log *fixture.Log) func() *fixture.Cache {
		t.Helper()
		server, _ := startOne(t, "user app on >password "+rule)
		client := connect(t, redis.UniversalOptions{Addrs: []string{server.Addr()}, Username: "app", Password: "password"})
		src.Put("a", 1)
		return func() *fixture.Cache { return instance(t, client, src, options{Logger: log.Logger()}) }
	}
	t.Run("the documented rule is enough", func(t *testing.T) {
		var log fixture.Log
		src := &source{}
		start := open(t, rule, src, &log)
		first, second := start(), start()
		awaitService(t, src, first, second)
		if must(t, first.Clear(t.Context())); log.String() != "" {
			t.Error(log.String())
		}
	})
	t.Run("without GETRANGE nothing is written", func(t *testing.T) {
		var log fixture.Log
		c := open(t, rule+" -getrange", &source{}, &log)()
		fixture.Expect(t, c, public, "a", cache.Miss, 1)
		eventually(t, "the write ends", func() bool { return c.Stats().StoreErrors+c.Stats().StoreWrites > 0 })
		log.Expect(t, "GETRANGE")
	})
	t.Run("without channels events still flow", func(t *testing.T) {
		var log fixture.Log
		src := &source{}
		start := open(t, rule+" resetchannels", src, &log)
		awaitService(t, src, start(), start())
		eventually(t, "that is logged", func() bool { return strings.Contains(log.String(), "NOPERM") })
	})
}

func TestStreamIsReadFromThePrimary(t *testing.T) {
	t.Parallel()
	top := startCluster(t)
	top.options.ReadOnly = true
	client := connect(t, top.options)
	cluster, _ := client.(*redis.ClusterClient)
	replica := connectTo(t, top.replica)
	eventually(t, "the client reads from the replica", func() bool {
		cluster.ReloadState(t.Context())
		client.XLen(t.Context(), stream)
		return strings.Contains(replica.Info(t.Context(), "commandstats").Val(), "cmdstat_xlen")
	})
	c := instance(t, client, &source{}, options{})
	must(t, newStore(t, client).Publish(t.Context(), "article", []cache.StoreEvent{{ID: "a", Version: 1}}))
	eventually(t, "the event arrives", func() bool { return c.Stats().Events == 1 })
	stats := replica.Info(t.Context(), "commandstats").Val()
	for _, command := range []string{"xread", "xrange", "xrevrange", "eval"} {
		if strings.Contains(stats, "cmdstat_"+command) {
			t.Errorf("the replica ran %s", command)
		}
	}
}

func TestStreamExpiresUnlessItIsFollowed(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	store, err := rediscache.New(client, rediscache.Options{Prefix: "cachevet"})
	must(t, err)
	must(t, store.Publish(t.Context(), "article", []cache.StoreEvent{{ID: "a", Version: 1}}))
	if ttl := client.TTL(t.Context(), stream).Val(); ttl <= 0 {
		t.Fatalf("the stream's TTL is %v", ttl)
	}
	instance(t, client, &source{}, options{})
	must(t, client.Expire(t.Context(), stream, time.Hour).Err())
	eventually(t, "the follower renews it", func() bool { return client.TTL(t.Context(), stream).Val() > time.Hour })
}
