//go:build unix

package servers

import (
	"errors"
	"os"
	"testing"
)

// Require fails the test on an error. If a server is not installed it skips the
// test instead, unless CACHEVET_REQUIRE_SERVERS is set.
func Require(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CACHEVET_REQUIRE_SERVERS") == "" {
		tb.Skipf("skipped: %v", err)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// RedisFor starts a server that lasts as long as the test.
func RedisFor(tb testing.TB, start func(config ...string) (*Redis, error), config ...string) *Redis {
	tb.Helper()
	r, err := start(config...)
	Require(tb, err)
	tb.Cleanup(r.Stop)
	return r
}

// PostgresFor starts a server that lasts as long as the test.
func PostgresFor(tb testing.TB) *Postgres {
	tb.Helper()
	p, err := StartPostgres()
	Require(tb, err)
	tb.Cleanup(p.Stop)
	return p
}
