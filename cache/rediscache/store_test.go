//go:build unix

package rediscache_test

import (
	"bytes"
	"context"
	"encoding/gob"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
	"github.com/cachevet/cachevet/cache/rediscache"
)

func TestNewNamesBadOptions(t *testing.T) {
	client := redis.NewClient(&redis.Options{Addr: "never dialled"})
	defer func() { must(t, client.Close()) }()
	for want, c := range map[string]struct {
		client  redis.UniversalClient
		options rediscache.Options
	}{
		"client is nil":              {},
		"the client":                 {client: (*redis.Client)(nil)},
		"Options.Prefix":             {client, rediscache.Options{Prefix: "{app}"}},
		"Options.Prefix is required": {client, rediscache.Options{}},
		"Options.StreamLength":       {client, rediscache.Options{Prefix: "app", StreamLength: -1}},
	} {
		if _, err := rediscache.New(c.client, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReadsGoLocalThenRedisThenSource(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	src := &source{}
	src.Put("a", 1)
	first, second := instance(t, client, src, options{}), instance(t, client, src, options{})
	share(t, first, "a", cache.Miss, 1)
	if got := client.Get(t.Context(), redisKey("a")).Val(); got != goldenEntry {
		t.Errorf("the entry is %s, among the keys %v", got, client.Keys(t.Context(), "*").Val())
	}
	if ttl := client.TTL(t.Context(), redisKey("a")).Val(); ttl < time.Hour-2*patience || ttl > time.Hour {
		t.Errorf("the entry lives for %v", ttl)
	}
	fixture.Expect(t, second, public, "a", cache.SharedHit, 1)
	fixture.Expect(t, second, public, "a", cache.Hit, 1)
	fixture.Expect(t, second, fixture.Editor, "a", cache.Miss, 1)

	src.Put("a", 2)
	share(t, first, "a", cache.Rebuilt, 2)
	fixture.Expect(t, second, public, "a", cache.SharedHit, 2)

	src.Hide("a", 3)
	fixture.Expect(t, first, fixture.Editor, "a", cache.Miss, 3)
	eventually(t, "the public entry gives way to a tombstone", func() bool {
		return strings.HasPrefix(client.Get(t.Context(), redisKey("a")).Val(), "cv1:00000000000000000003:t::")
	})
	fixture.Expect(t, second, public, "a", cache.Refused, 0)
}

func TestStampedEntriesAreShared(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	src := &source{Stamps: true}
	writer := instance(t, client, src, options{})
	for i, version := range []uint64{5, 2, 5} {
		src.Put("a", version)
		_, err := writer.Get(t.Context(), public, "a")
		must(t, err)
		eventually(t, "the entry is written", func() bool { return writer.Stats().StoreWrites > uint64(i) })
		fixture.ExpectStamped(t, instance(t, client, src, options{}), "a", cache.SharedHit, version)
	}
	const golden = `cv1:00000000000000000000:v:9a491ec833067b8b3213adfc1c93ec7f:{"title":"a v5","scope":"public","tags":["go"]}:613c1f08`
	if got := client.Get(t.Context(), redisKey("a")).Val(); got != golden {
		t.Errorf("the entry is %s", got)
	}
	src.Delete("a")
	fixture.Expect(t, writer, public, "a", cache.NotFound, 0)
	eventually(t, "the data is gone from Redis", func() bool { return !strings.Contains(client.Get(t.Context(), redisKey("a")).Val(), "title") })
	src.Put("a", 1)
	fixture.ExpectStamped(t, instance(t, client, src, options{}), "a", cache.Miss, 1)
}

type gobCodec struct{}

func (gobCodec) Name() string { return "gob" }

func (gobCodec) Encode(card fixture.Card) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(card)
	return data.Bytes(), err
}

func (gobCodec) Decode(data []byte) (card fixture.Card, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&card)
	return card, err
}

func TestDeploysRunSideBySide(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	src := &source{}
	src.Put("a", 1)
	deploys := []options{{}, {Revision: "r2"}, {Codec: gobCodec{}}}
	var loaders []*fixture.Cache
	for i, o := range deploys {
		loaders = append(loaders, instance(t, client, src, o))
		share(t, loaders[i], "a", cache.Miss, 1)
	}
	for i, o := range deploys {
		fresh, _ := loaders[i].Get(t.Context(), public, "a")
		shared, err := instance(t, client, src, o).Get(t.Context(), public, "a")
		if err != nil || shared.Outcome != cache.SharedHit || !reflect.DeepEqual(shared.Value, fresh.Value) {
			t.Errorf("deploy %d read %+v, %v; a load gives %+v", i, shared, err, fresh)
		}
	}
	must(t, loaders[0].Publish(t.Context(), event{ID: "a", Version: 2}))
	for _, c := range loaders {
		eventually(t, "the event reaches every deploy", func() bool { return c.Len() == 0 })
	}
}

func TestPutNeverReplacesANewerVersion(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	store := newStore(t, client)
	value := func(version uint64) cache.StoreEntry { return cache.StoreEntry{Version: version, Value: "first"} }
	for i, c := range []struct {
		held, offered cache.StoreEntry
		replaces      bool
	}{
		{value(9), value(10), true},
		{value(10), value(9), false},
		{value(1<<53 + 1), value(1 << 53), false},
		{value(math.MaxUint64), value(math.MaxUint64 - 1), false},
		{value(1e10), value(1e10 - 1), false},
		{value(1e10 - 1), value(1e10), true},
		{value(2), cache.StoreEntry{Version: 2, Value: "repaired"}, true},
		{value(2), cache.StoreEntry{Version: 2, Tombstone: true}, false},
		{value(2), cache.StoreEntry{Version: 3, Tombstone: true}, true},
		{cache.StoreEntry{Version: 3, Tombstone: true}, value(2), false},
		{cache.StoreEntry{Version: 3, Tombstone: true}, value(3), true},
	} {
		key := cache.StoreKey{Key: cache.Key{Name: "n", Scope: "s", ID: strconv.Itoa(i)}}
		must(t, client.ScriptFlush(t.Context()).Err())
		for _, entry := range []cache.StoreEntry{c.held, c.offered} {
			must(t, store.Put(t.Context(), []cache.StoreWrite{{Key: key, Entry: entry}}, time.Hour))
		}
		got, err := store.Get(t.Context(), []cache.StoreKey{key})
		must(t, err)
		if got[0] != map[bool]cache.StoreEntry{true: c.offered, false: c.held}[c.replaces] {
			t.Errorf("%+v over %+v left %+v", c.offered, c.held, got[0])
		}
	}
}

func TestUnreadableEntryIsACountedMiss(t *testing.T) {
	t.Parallel()
	_, client := startOne(t)
	var log fixture.Log
	src := &source{}
	first, second := instance(t, client, src, options{Logger: log.Logger()}), instance(t, client, src, options{})
	for id, c := range map[string]struct {
		command, content string
		then             cache.Outcome
	}{
		"garbage":      {"set", "garbage", cache.SharedHit},
		"empty":        {"set", "", cache.SharedHit},
		"list":         {"lpush", "x", cache.SharedHit},
		"damaged":      {"set", "cv1:90000000000000000001:v:{}:00000000", cache.SharedHit},
		"later-format": {"set", "cv2:00000000000000000002:newer than ours", cache.Miss},
	} {
		src.Put(id, 1)
		must(t, client.Do(t.Context(), c.command, redisKey(id), c.content).Err())
		share(t, first, id, cache.Miss, 1)
		fixture.Expect(t, second, public, id, c.then, 1)
	}
	if s := first.Stats(); s.CorruptEntries != 4 || s.StoreErrors != 0 {
		t.Errorf("got %+v", s)
	}
	log.Expect(t, "unreadable entry")
}

// pipelines records the commands of each pipeline that touches an entry.
type pipelines struct {
	mu   sync.Mutex
	seen [][]string
}

func (*pipelines) DialHook(next redis.DialHook) redis.DialHook          { return next }
func (*pipelines) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (p *pipelines) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if strings.Contains(cmds[0].String(), "cachevet:article:public") {
			names := make([]string, len(cmds))
			for i, cmd := range cmds {
				names[i] = cmd.Name()
			}
			p.mu.Lock()
			p.seen = append(p.seen, names)
			p.mu.Unlock()
		}
		return next(ctx, cmds)
	}
}

func TestBatchReadIsOneCheckAndOnePipeline(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) topology{"single": startSingle, "cluster": startCluster} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			top, src, ids := start(t), &source{}, make([]string, 1000)
			for i := range ids {
				ids[i] = "}{' " + strconv.Itoa(i)
				src.Put(ids[i], 1)
			}
			writer := instance(t, connect(t, top.options), src, options{})
			_, err := writer.GetMany(t.Context(), public, ids)
			must(t, err)
			eventually(t, "the entries are written", func() bool { return writer.Stats().StoreWrites == 1000 })

			client, sent := connect(t, top.options), &pipelines{}
			client.AddHook(sent)
			reader := instance(t, client, src, options{})
			_, err = reader.GetMany(t.Context(), public, ids)
			if s := reader.Stats(); err != nil || s.SharedHits != 1000 || s.Checks != 1 || s.Loads != 0 {
				t.Errorf("got %+v, %v", s, err)
			}
			sent.mu.Lock()
			defer sent.mu.Unlock()
			commands := map[string]int{"single": 1, "cluster": 1001}[name]
			if len(sent.seen) != 1 || !slices.Equal(sent.seen[0], slices.Repeat([]string{"mget"}, commands)) {
				t.Errorf("the read sent %d pipelines, want one of %d MGETs", len(sent.seen), commands)
			}
		})
	}
}
