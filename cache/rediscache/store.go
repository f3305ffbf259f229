// Package rediscache lets the instances of a service share a cache's entries
// and events through Redis 7 or Valkey: one server, Sentinel or Cluster.
//
// Put a [Store] in a cache's options and nothing else changes. The cache still
// checks each entry against its source, so no guarantee rests on Redis.
package rediscache

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
)

// Options configures a Store. Prefix is required.
type Options struct {
	// Prefix starts every Redis key, and is required. It names the database that
	// the caches' sources read, such as "shop-production": caches with the same
	// prefix and name serve each other's entries.
	Prefix string
	// StreamLength is about how many events each cache's stream keeps. An
	// instance that falls further behind revalidates. The default is 10,000.
	StreamLength int
}

// A Store is a [cache.Store] on Redis. Any number of caches can share one. While
// any does, the store has one connection outside the client's pool.
type Store struct {
	client       redis.UniversalClient
	prefix       string
	streamLength int
	bell         bell
	// oneSlot means that a command may name any keys together.
	oneSlot bool
}

var _ cache.Store = (*Store)(nil)

// Braces in a prefix would put every key in one cluster slot.
var prefixPattern = regexp.MustCompile(`^[A-Za-z0-9._:-]{1,64}$`)

// New returns a store on the client, which stays the caller's to close. It does
// not connect, so a service can start while Redis is down.
//
// Set the client's ContextTimeoutEnabled. Reads give up on a hung server in
// time without it, but closing a cache then waits for the client's own timeouts.
func New(client redis.UniversalClient, o Options) (*Store, error) {
	s := &Store{client: client, prefix: o.Prefix, streamLength: cmp.Or(o.StreamLength, 10_000)}
	s.bell.client, s.bell.channel = client, o.Prefix+":events"
	_, s.oneSlot = client.(*redis.Client)
	switch v := reflect.ValueOf(client); {
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		return nil, errors.New("rediscache: the client is nil")
	case s.prefix == "":
		return nil, errors.New(`rediscache: Options.Prefix is required; name the database, such as "shop-production", so that no other's entries are served`)
	case !prefixPattern.MatchString(s.prefix):
		return nil, errors.New("rediscache: Options.Prefix must be at most 64 letters, digits, dots, colons, dashes or underscores")
	case s.streamLength < 0:
		return nil, errors.New("rediscache: Options.StreamLength must not be negative")
	}
	return s, nil
}

// entryKey hash-tags the id, which as escaped holds no brace of its own.
func (s *Store) entryKey(k cache.StoreKey) string {
	return s.prefix + ":" + k.Name + ":" + k.Scope + ":{" + k.ID + "}:" + k.Revision
}

// Get reads the keys in one pipeline of MGETs.
func (s *Store) Get(ctx context.Context, keys []cache.StoreKey) ([]cache.StoreEntry, error) {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = s.entryKey(key)
	}
	var (
		pipe = s.client.Pipeline()
		gets []*redis.SliceCmd
	)
	for from, to := 0, 1; from < len(keys); to++ {
		// Keys with one id are in one slot, unless it is empty and so no hash tag.
		if to == len(keys) || !s.oneSlot && (keys[to].ID != keys[from].ID || keys[to].ID == "") {
			gets, from = append(gets, pipe.MGet(ctx, names[from:to]...)), to
		}
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, err
	}
	entries := make([]cache.StoreEntry, 0, len(keys))
	for _, get := range gets {
		for _, value := range get.Val() {
			var entry cache.StoreEntry
			if text, ok := value.(string); ok {
				entry = parseEntry(text)
			}
			if errors.Is(entry.Corrupt, errChecksum) {
				// A damaged version could keep every good write out.
				pipe.Unlink(ctx, names[len(entries)])
			}
			entries = append(entries, entry)
		}
	}
	// If this fails, the next read tries again.
	_ = exec(ctx, pipe)
	return entries, nil
}

// exec runs a pipeline and leaves the server's error replies in its commands.
func exec(ctx context.Context, pipe redis.Pipeliner) error {
	_, err := pipe.Exec(ctx)
	if _, isReply := errors.AsType[redis.Error](err); isReply {
		return nil
	}
	return err
}

// putScript sets KEYS[1] to the entry ARGV[1] for ARGV[2] milliseconds, unless
// it holds a newer version, or the same one and ARGV[3] is "1". Lua's numbers
// tie above 2^53, so versions are compared in halves.
var putScript = newScript(`
local function version(entry)
  if type(entry) ~= 'string' then return end
  local digits = string.match(entry, '^cv%d+:(%d+):')
  if not digits or #digits ~= 20 then return end
  return tonumber(string.sub(digits, 1, 10)), tonumber(string.sub(digits, 11))
end
local high, low = version(ARGV[1])
local held = redis.pcall('GETRANGE', KEYS[1], 0, 39)
if type(held) == 'table' and not string.find(held.err, 'WRONGTYPE') then
  return redis.error_reply('ERR the version guard needs GETRANGE: ' .. held.err)
end
local heldHigh, heldLow = version(held)
if heldHigh and (heldHigh > high or heldHigh == high and (heldLow > low or heldLow == low and ARGV[3] == '1')) then
  return 0
end
redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
return 1
`)

// Put writes the entries in one pipeline, each by a script on its own key.
func (s *Store) Put(ctx context.Context, writes []cache.StoreWrite, ttl time.Duration) error {
	// A server that has restarted or taken over does not know the script's hash.
	for _, eval := range []evalFunc{putScript.EvalSha, putScript.Eval} {
		pipe := s.client.Pipeline()
		puts := make([]*redis.Cmd, len(writes))
		for i, w := range writes {
			puts[i] = eval(ctx, pipe, []string{s.entryKey(w.Key)}, formatEntry(w.Entry), ttl.Milliseconds(), w.Entry.Tombstone)
		}
		if err := exec(ctx, pipe); err != nil {
			return err
		}
		var again []cache.StoreWrite
		for i, put := range puts {
			if err := put.Err(); errors.Is(err, redis.ErrNoScript) || redis.HasErrorPrefix(err, "NOSCRIPT") {
				again = append(again, writes[i])
			} else if err != nil {
				return fmt.Errorf("%s: %w", writes[i].Key, err)
			}
		}
		writes = again
	}
	return nil
}

type evalFunc func(ctx context.Context, c redis.Scripter, keys []string, args ...any) *redis.Cmd
