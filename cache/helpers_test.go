package cache_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

type (
	options = fixture.Options
	source  = fixture.Source[string]
	event   = cache.Event[string]
)

const (
	public = fixture.Public
	editor = fixture.Editor
	window = time.Minute
)

var errDown = errors.New("the database is down")

// TestMain fails if any closed cache has left a goroutine.
func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t *testing.T, o options) (*source, *fixture.Cache) {
	t.Helper()
	src := &source{}
	return src, fixture.Open(t, src, o)
}

// scenario runs a test on a fake clock, where synctest.Wait lets every goroutine
// run until it blocks. The source starts with the public article "a" at version 1.
func scenario(t *testing.T, o options, run func(t *testing.T, src *source, c *fixture.Cache)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		src, c := open(t, o)
		src.Put("a", 1)
		run(t, src, c)
	})
}

// inBothModes runs a scenario without a stale window and with one.
func inBothModes(t *testing.T, run func(t *testing.T, src *source, c *fixture.Cache)) {
	t.Helper()
	t.Run("checked", func(t *testing.T) { scenario(t, options{}, run) })
	t.Run("windowed", func(t *testing.T) { scenario(t, options{StaleWindow: window}, run) })
}

// begin starts a public read and lets it run until it blocks.
func begin(t *testing.T, c *fixture.Cache, id string, outcome cache.Outcome, version uint64) {
	t.Helper()
	go fixture.Expect(t, c, public, id, outcome, version)
	synctest.Wait()
}

// finish releases a held call and lets the reads that waited for it end.
func finish(release func()) {
	release()
	synctest.Wait()
}

// expectFailure makes a public read that must fail with want.
func expectFailure(ctx context.Context, t *testing.T, c *fixture.Cache, id string, want error) {
	t.Helper()
	got, err := c.Get(ctx, public, id)
	if !errors.Is(err, want) || got.Outcome != cache.Failed || got.Value.Title != "" {
		t.Errorf("Get(%q) = %+v, %v; want the error %v", id, got, err, want)
	}
}

func expectCalls(t *testing.T, c *fixture.Cache, checks, loads uint64) {
	t.Helper()
	if s := c.Stats(); s.Checks != checks || s.Loads != loads {
		t.Errorf("the source got %d checks and %d loads, want %d and %d", s.Checks, s.Loads, checks, loads)
	}
}

func failing(context.Context) error { return errDown }
