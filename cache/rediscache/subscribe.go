package rediscache

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
)

const (
	// pollEvery is about how long a quiet subscriber takes to see a gap.
	pollEvery = 200 * time.Millisecond
	// stepTimeout is how long a subscriber waits for a server that may be hung.
	stepTimeout = 2 * time.Second
	retryPause  = 250 * time.Millisecond
	readCount   = 1000
)

// pollScript returns the last id of the stream KEYS[1], and then up to ARGV[2]
// messages after the id ARGV[1]. It keeps the stream alive for ARGV[3]
// milliseconds. A client sends a script to the primary whatever its routing.
var pollScript = newScript(`
local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if not last then return {''} end
if redis.call('PTTL', KEYS[1]) < ARGV[3] / 2 then redis.call('PEXPIRE', KEYS[1], ARGV[3]) end
if last[1] == ARGV[1] then return {last[1]} end
local reply = redis.call('XRANGE', KEYS[1], '(' .. ARGV[1], '+', 'COUNT', ARGV[2])
table.insert(reply, 1, last[1])
return reply
`)

// Subscribe follows the named cache's stream until ctx ends. Each instance reads
// the whole stream: a consumer group would split the events among them.
func (s *Store) Subscribe(ctx context.Context, name string, to cache.Subscriber) {
	sub := &subscription{store: s, name: name, to: to, rung: make(chan struct{}, 1)}
	defer s.bell.add(sub)()
	for ctx.Err() == nil {
		// Caches that start together must not poll together.
		pause, rung := pollEvery/2+rand.N(pollEvery), sub.rung //nolint:gosec // It is only jitter.
		if err := sub.step(ctx); err != nil && ctx.Err() == nil {
			to.Failed(err)
			// Publishers may have failed too, which leaves no trace in the stream.
			sub.cursor, sub.lost = "", err
			pause, rung = retryPause, nil
		}
		select {
		case <-ctx.Done():
		case <-rung:
		case <-time.After(pause):
		}
	}
}

type subscription struct {
	store *Store
	name  string
	to    cache.Subscriber
	rung  chan struct{}
	// cursor is the id of the last message seen, or empty before attaching.
	cursor string
	// lost is why the last attachment ended.
	lost error
}

// ring has the next step taken at once.
func (s *subscription) ring() {
	select {
	case s.rung <- struct{}{}:
	default:
	}
}

func (s *subscription) step(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if s.cursor == "" {
		return s.attach(ctx)
	}
	reply, err := pollScript.Run(ctx, s.store.client, []string{s.store.streamKey(s.name)}, s.cursor, readCount, streamLife.Milliseconds()).Slice()
	if err != nil {
		return err
	}
	for _, raw := range reply[1:] {
		s.deliver(streamMessage(raw))
	}
	if reply[0] != s.cursor {
		// With no message to show for it, the stream was emptied or rolled back.
		if len(reply) == 1 {
			s.cursor, s.lost = "", fmt.Errorf("the stream no longer holds message %s", s.cursor)
		}
		s.ring()
	}
	return nil
}

// attach moves to the end of the stream, and only then has the cache
// revalidate, so that no event falls between the two.
func (s *subscription) attach(ctx context.Context) (err error) {
	if s.cursor, err = s.store.appendEvents(ctx, s.name, nil); err != nil {
		return err
	}
	if s.lost == nil {
		s.to.Attached()
	} else {
		s.to.Gap(s.lost)
	}
	return nil
}

// streamMessage reads an element of XRANGE's reply: an id, and names and values in turn.
func streamMessage(raw any) redis.XMessage {
	m := redis.XMessage{Values: map[string]any{}}
	if parts, _ := raw.([]any); len(parts) == 2 {
		m.ID, _ = parts[0].(string)
		for fields, _ := parts[1].([]any); len(fields) > 1; fields = fields[2:] {
			name, _ := fields[0].(string)
			m.Values[name] = fields[1]
		}
	}
	return m
}

func (s *subscription) deliver(raw redis.XMessage) {
	m, err := parseMessage(raw)
	switch {
	case err != nil:
		s.to.Gap(fmt.Errorf("message %s: %w", raw.ID, err))
	case m.prev != s.cursor:
		s.to.Gap(fmt.Errorf("message %s follows %.45q, not %s", raw.ID, m.prev, s.cursor))
	}
	if m.hasEvent {
		s.to.Receive(m.event)
	}
	s.cursor = raw.ID
}
