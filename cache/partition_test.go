package cache_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func tenantOf(id string) string {
	tenant, _, _ := strings.Cut(id, "/")
	return tenant
}

func TestHungPartitionStallsOnlyItsOwnReaders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := openGated(t, options{Partition: tenantOf}, func(ctx context.Context, ids []string) error {
			for _, id := range ids {
				if tenantOf(id) != tenantOf(ids[0]) {
					t.Errorf("one call has %v", ids)
				}
			}
			if tenantOf(ids[0]) == "hung" {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		for _, id := range numbers(10) {
			go expectFailure(t.Context(), t, c, "hung/"+id, context.DeadlineExceeded)
			synctest.Wait()
		}
		start := time.Now()
		fixture.Expect(t, c, public, "1", cache.Miss, 1)
		if waited := time.Since(start); waited != 0 {
			t.Errorf("a healthy partition waited %v", waited)
		}
		ctx, cancel := oneSecond(t.Context())
		defer cancel()
		items, _ := c.GetMany(ctx, public, []string{"hung/a", "2", "3"})
		if items[0].Outcome != cache.Failed || items[1].Outcome != cache.Miss || items[2].Outcome != cache.Miss {
			t.Errorf("got %+v", items)
		}
		time.Sleep(time.Minute)
	})
}

func TestManyPartitionsLoseNoCount(t *testing.T) {
	c := openGated(t, options{Partition: tenantOf}, rejectBad(errDown))
	for _, id := range numbers(3000) {
		fixture.Expect(t, c, public, "no "+id, cache.NotFound, 0)
	}
	expectCalls(t, c, 3000, 0)
}

func TestSourceCanFailASingleID(t *testing.T) {
	src := &source{}
	src.Put("a", 1)
	src.Put("b", 1)
	c := fixture.Open(t, src, options{Source: faultySource{src, func(states []state) []state {
		states[0] = state{ID: "a", Err: errDown}
		return states
	}}})
	items, _ := c.GetMany(t.Context(), public, []string{"a", "b"})
	if !errors.Is(items[0].Err, errDown) || items[1].Outcome != cache.Miss {
		t.Errorf("got %+v", items)
	}
	expectCalls(t, c, 1, 1)
}

func TestSmallReadsSurviveAFloodOfBadIDsInTheirBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := openGated(t, options{MaxChecks: 1}, func(ctx context.Context, ids []string) error {
			time.Sleep(time.Millisecond)
			return rejectBad(errDown)(ctx, ids)
		})
		begin(t, c, "0", cache.Miss, 1)
		for _, id := range numbers(10)[1:] {
			flood := numbers(100)
			for i := range flood {
				flood[i] = "bad" + id + flood[i]
			}
			go func() { _, _ = c.GetMany(t.Context(), public, flood) }()
			begin(t, c, id, cache.Miss, 1)
		}
		time.Sleep(time.Second)
	})
}
