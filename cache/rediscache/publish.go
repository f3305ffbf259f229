package rediscache

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
)

// streamLife is how long a stream lasts that nobody writes or follows.
const streamLife = 24 * time.Hour

// appendScript adds events to the stream KEYS[1], which keeps about ARGV[1] and
// lives for ARGV[2] milliseconds. It sends ARGV[4] to the channel ARGV[3], and
// returns the stream's last id. The other arguments are ids and versions in turn.
//
// Each message names the one before it. Consecutive numbers would not do: a
// replica that takes over a few events behind would hand the same ones out again.
// An empty stream first gets a marker, so a subscriber always has a place in the
// chain, and notices even a stream that was filled and emptied behind its back.
var appendScript = newScript(`
local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
local prev = last and last[1] or redis.call('XADD', KEYS[1], '*', 'format', '1', 'prev', '0-0')
for i = 5, #ARGV, 2 do
  prev = redis.call('XADD', KEYS[1], 'MAXLEN', '~', ARGV[1], '*',
    'format', '1', 'prev', prev, 'id', ARGV[i], 'version', ARGV[i + 1])
end
redis.call('PEXPIRE', KEYS[1], ARGV[2])
-- The events stand even if the bell is refused. Its listeners report that.
if #ARGV > 4 then redis.pcall('PUBLISH', ARGV[3], ARGV[4]) end
return prev
`)

func (s *Store) streamKey(name string) string {
	return s.prefix + ":" + name + ":events"
}

// Publish appends the events to the named cache's stream.
func (s *Store) Publish(ctx context.Context, name string, events []cache.StoreEvent) error {
	_, err := s.appendEvents(ctx, name, events)
	return err
}

func (s *Store) appendEvents(ctx context.Context, name string, events []cache.StoreEvent) (lastID string, err error) {
	args := []any{s.streamLength, streamLife.Milliseconds(), s.bell.channel, name}
	for _, event := range events {
		args = append(args, event.ID, event.Version)
	}
	return appendScript.Run(ctx, s.client, []string{s.streamKey(name)}, args...).Text()
}

// A message is an entry of the stream: an event, or a marker.
type message struct {
	prev     string
	event    cache.StoreEvent
	hasEvent bool
}

func parseMessage(m redis.XMessage) (message, error) {
	field := func(name string) (string, bool) {
		value, ok := m.Values[name].(string)
		return value, ok
	}
	if format, _ := field("format"); format != "1" {
		return message{}, fmt.Errorf("its format %.20q is unknown", format)
	}
	prev, _ := field("prev")
	id, hasID := field("id")
	versionText, hasVersion := field("version")
	if !hasID && !hasVersion {
		return message{prev: prev}, nil
	}
	version, err := strconv.ParseUint(versionText, 10, 64)
	if err != nil || !hasID {
		return message{}, errors.New("it lacks an id or a version")
	}
	return message{prev, cache.StoreEvent{ID: id, Version: version}, true}, nil
}
