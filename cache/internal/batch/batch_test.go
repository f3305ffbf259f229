package batch

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func start(t *testing.T, lanes int, onCall func(keys []int)) *Queue[int, int] {
	t.Helper()
	q := New(t.Context(), Config[int, int]{
		Lanes: lanes, Timeout: time.Hour,
		Run: func(_ context.Context, keys []int, _ map[int]int) ([]int, error) {
			onCall(keys)
			return keys, nil
		},
	})
	t.Cleanup(q.Wait)
	return q
}

func TestNoCallerIsForgottenAndNoLaneShared(t *testing.T) {
	var inFlight atomic.Int32
	onCall := func([]int) {
		if inFlight.Add(1) > 2 {
			t.Error("more calls than lanes")
		}
		inFlight.Add(-1)
	}
	q := start(t, 2, onCall)
	var callers sync.WaitGroup
	for range 8 {
		callers.Go(func() {
			for key := range 2000 {
				if ran, _ := q.Alone(t.Context(), key, func(_ context.Context, keys []int) error { onCall(keys); return nil }); ran {
					continue
				}
				if answer, err := q.Join(t.Context(), key).Wait(t.Context()); err != nil || answer != key {
					t.Errorf("key %d got no answer", key)
				}
			}
		})
	}
	callers.Wait()
}

func TestOneJoinIsNeverSplit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sizes []int
		q := start(t, 1, func(keys []int) { sizes = append(sizes, len(keys)); time.Sleep(time.Second) })
		keys := make([]int, MaxKeys)
		for i := range keys {
			keys[i] = i
		}
		q.Join(t.Context(), 0)
		synctest.Wait()
		q.JoinAll(t.Context(), []int{1, 1, 2})
		if _, err := q.JoinAll(t.Context(), keys)[0].Wait(t.Context()); err != nil || !slices.Equal(sizes, []int{1, 2, MaxKeys}) {
			t.Errorf("the batches had %v keys, %v", sizes, err)
		}
	})
}

func TestBatchThatExpiresInTheQueueIsNotSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := start(t, 1, func([]int) { time.Sleep(2 * time.Hour) })
		q.Join(t.Context(), 1)
		synctest.Wait()
		_, err := q.Join(t.Context(), 2).Wait(t.Context())
		time.Sleep(2 * time.Hour)
		if !errors.Is(err, context.DeadlineExceeded) || q.Calls() != 1 {
			t.Errorf("got %v after %d calls", err, q.Calls())
		}
	})
}

func TestContextKeptPastItsCallDoesNotEndTheNext(t *testing.T) {
	q := start(t, 1, func([]int) {})
	kept := make(chan context.Context, 1)
	_, _ = q.Alone(t.Context(), 1, func(ctx context.Context, _ []int) error { kept <- ctx; return nil })
	if (<-kept).Err() == nil {
		t.Error("the context outlived its call")
	}
	if ran, err := q.Alone(t.Context(), 1, func(ctx context.Context, _ []int) error { return ctx.Err() }); !ran || err != nil {
		t.Errorf("the next call gave %t, %v", ran, err)
	}
}
