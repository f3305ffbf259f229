package cachetest

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

const (
	// settle is how long a write takes to reach its row's lock.
	settle = 200 * time.Millisecond
	// giveWay ends a wait for a writer who is itself locked out, as in SQLite.
	giveWay = 2 * time.Second
)

// interleave has one transaction begin first, wait for the row behind another,
// and commit last. Whatever it drew before it had the lock is then out of order.
func (t *trial[S, K, R]) interleave(ctx context.Context) error {
	id := t.IDs[0]
	begun, locked, seen, ended := make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{})
	go func() {
		defer close(ended)
		// It may lose to the other, as it does in a serializable transaction.
		_ = t.Transact(ctx, func(update func(K) error) error {
			signal(begun)
			await(locked)
			defer await(seen)
			return update(id)
		})
	}()
	await(begun)
	err := t.Transact(ctx, func(update func(K) error) error {
		err := update(id)
		signal(locked)
		time.Sleep(settle)
		return errors.Join(err, update(id))
	})
	w := watcher[S, K, R]{highest: new(atomic.Uint64), advice: overlapAdvice, err: err}
	w.load(ctx, t.Source, id)
	signal(seen)
	<-ended
	w.load(ctx, t.Source, id)
	return t.judge(&w)
}

// signal does not close the channel, because Transact may run its body again.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func await(c <-chan struct{}) {
	select {
	case <-c:
	case <-time.After(giveWay):
	}
}
