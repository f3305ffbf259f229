//go:build unix

// Command example shows two instances of a service that share PostgreSQL and
// Redis. It starts both servers on loopback and removes them when it is done.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/bench/pgsource"
	"github.com/cachevet/cachevet/cache/internal/servers"
)

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	redis, err := servers.StartRedis()
	if err != nil {
		return err
	}
	defer redis.Stop()
	postgres, err := servers.StartPostgres()
	if err != nil {
		return err
	}
	defer postgres.Stop()

	a, err := startInstance(ctx, "A", postgres.URL, redis.Addr())
	if err != nil {
		return err
	}
	defer a.close()
	b, err := startInstance(ctx, "B", postgres.URL, redis.Addr())
	if err != nil {
		return err
	}
	defer b.close()
	if _, err := a.source.Pool.Exec(ctx, pgsource.Schema+";"+outboxSchema); err != nil {
		return err
	}
	return (&story{ctx: ctx, out: out}).tell(a, b, redis)
}

const id = "guide-42"

// A story prints its steps, and does nothing more after the first error.
type story struct {
	ctx context.Context
	out io.Writer
	err error
}

func (s *story) tell(a, b *instance, redis *servers.Redis) error {
	s.do("A creates the article and publishes its event.", func() error {
		return a.save(s.ctx, pgsource.Article{ID: id, Title: "First", EditorNote: "never cached"}, false)
	})
	s.read(a, pgsource.Public)
	s.await(func() bool { return a.articles.Stats().StoreWrites > 0 })
	s.read(b, pgsource.Public)
	s.read(b, pgsource.Public)

	s.do("A renames it. The event waits in the outbox.", func() error { return a.rename(s.ctx, id, "Second") })
	s.read(b, pgsource.Public)

	s.do("A renames it again and relays the outbox.", func() error {
		return errors.Join(a.rename(s.ctx, id, "Third"), a.relay(s.ctx))
	})
	s.await(func() bool { return b.articles.Len() == 0 })
	s.say("  B has evicted its entry without a read")
	s.read(b, pgsource.Public)

	s.do("Redis dies, and A makes the article private. No event is sent.", func() error {
		redis.Kill()
		_, err := a.source.Save(s.ctx, pgsource.Article{ID: id, Title: "Fourth"}, true)
		return err
	})
	s.read(b, pgsource.Public)
	s.read(b, pgsource.Editor)
	return s.err
}

func (s *story) say(line string) {
	if s.err == nil {
		_, s.err = fmt.Fprintln(s.out, line)
	}
}

func (s *story) do(what string, step func() error) {
	if s.say(what); s.err == nil {
		s.err = step()
	}
}

// await lets what happens in the background finish, so each run prints the same.
func (s *story) await(done func() bool) {
	for s.err == nil && !done() {
		time.Sleep(5 * time.Millisecond)
		s.err = s.ctx.Err()
	}
}

func (s *story) read(in *instance, scope pgsource.Scope) {
	got, err := in.articles.Get(s.ctx, scope, id)
	switch {
	case err == nil:
		s.say(fmt.Sprintf("  %s reads as %s: %q (%s)", in.name, scope, got.Value.Title, got.Outcome))
	case errors.Is(err, cache.ErrRefused):
		s.say(fmt.Sprintf("  %s reads as %s: refused", in.name, scope))
	default:
		s.err = errors.Join(s.err, err)
	}
}
