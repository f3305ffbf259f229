package rediscache

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
)

const (
	// blockFor bounds one XREAD, which cancelling a context does not interrupt.
	// It is thus also how long a quiet subscriber takes to stop or to see a gap.
	blockFor = 200 * time.Millisecond
	noBlock  = -1
	// stepTimeout is how long a subscriber waits for a server that may be hung.
	stepTimeout = 2 * time.Second
	retryPause  = 250 * time.Millisecond
	readCount   = 1000
)

// Subscribe follows the named cache's stream until ctx ends. It uses plain
// XREAD, because a consumer group would split the events among the instances.
func (s *Store) Subscribe(ctx context.Context, name string, to cache.Subscriber) {
	sub := subscription{store: s, name: name, to: to}
	for ctx.Err() == nil {
		err := sub.step(ctx)
		if err == nil || ctx.Err() != nil {
			continue
		}
		to.Failed(err)
		// Publishers may have failed too, which leaves no trace in the stream.
		sub.cursor, sub.lost = "", err
		select {
		case <-ctx.Done():
		case <-time.After(retryPause):
		}
	}
}

type subscription struct {
	store *Store
	name  string
	to    cache.Subscriber
	// cursor is the id of the last message seen, or empty before attaching.
	cursor string
	// lost is why the last attachment ended.
	lost error
}

func (s *subscription) step(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	if s.cursor == "" {
		return s.attach(ctx)
	}
	if moved, err := s.read(ctx, blockFor); moved || err != nil {
		return err
	}
	// A stream that was emptied or rolled back is as silent as an idle one.
	last, err := s.store.client.XRevRangeN(ctx, s.store.streamKey(s.name), "+", "-", 1).Result()
	if err != nil || len(last) == 1 && last[0].ID == s.cursor {
		return err
	}
	if moved, err := s.read(ctx, noBlock); moved || err != nil {
		return err
	}
	s.cursor, s.lost = "", fmt.Errorf("the stream no longer holds message %s", s.cursor)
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

func (s *subscription) read(ctx context.Context, block time.Duration) (moved bool, err error) {
	streams, err := s.store.client.XRead(ctx, &redis.XReadArgs{
		Streams: []string{s.store.streamKey(s.name), s.cursor},
		Count:   readCount,
		Block:   block,
	}).Result()
	if errors.Is(err, redis.Nil) {
		return false, nil
	}
	for _, stream := range streams {
		for _, m := range stream.Messages {
			s.deliver(m)
			moved = true
		}
	}
	return moved, err
}

func (s *subscription) deliver(raw redis.XMessage) {
	m, err := parseMessage(raw)
	switch {
	case err != nil:
		s.to.Gap(fmt.Errorf("message %s: %w", raw.ID, err))
	case m.prev != s.cursor:
		s.to.Gap(fmt.Errorf("message %s follows %.45q, not %s", raw.ID, m.prev, s.cursor))
	}
	if m.event.Version > 0 {
		s.to.Receive(m.event)
	}
	s.cursor = raw.ID
}
