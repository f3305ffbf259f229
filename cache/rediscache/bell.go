package rediscache

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// refusalPause is how long a bell rests after the server has refused it.
const refusalPause = time.Minute

// A bell wakes a store's subscriptions when their streams grow. It listens on a
// Pub/Sub connection, which is no part of the client's pool, so that nothing
// has to block in XREAD. A ring that is lost costs only time until the next poll.
type bell struct {
	client  redis.UniversalClient
	channel string

	mu        sync.Mutex
	listeners map[*subscription]struct{}
	stop      func()
}

// add rings for the subscription until remove is called.
func (b *bell) add(sub *subscription) (remove func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.listeners) == 0 {
		ctx, cancel := context.WithCancel(context.Background())
		var running sync.WaitGroup
		running.Go(func() { b.run(ctx) })
		b.listeners, b.stop = map[*subscription]struct{}{}, func() { cancel(); running.Wait() }
	}
	b.listeners[sub] = struct{}{}
	return func() {
		b.mu.Lock()
		delete(b.listeners, sub)
		last, stop := len(b.listeners) == 0, b.stop
		b.mu.Unlock()
		if last {
			stop()
		}
	}
}

func (b *bell) each(do func(*subscription)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for sub := range b.listeners {
		do(sub)
	}
}

func (b *bell) run(ctx context.Context) {
	for ctx.Err() == nil {
		pause := retryPause
		// The polls report an outage. They would not notice a refusal.
		if refusal, ok := errors.AsType[redis.Error](b.listen(ctx)); ok && redis.IsPermissionError(refusal) {
			b.each(func(sub *subscription) { sub.to.Failed(refusal) })
			pause = refusalPause
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func (b *bell) listen(ctx context.Context) error {
	dialing, cancel := context.WithTimeout(ctx, stepTimeout)
	pubsub := b.client.Subscribe(dialing, b.channel)
	cancel()
	defer pubsub.Close()
	// Cancelling a context does not interrupt a read.
	defer context.AfterFunc(ctx, func() { _ = pubsub.Close() })()
	for {
		message, err := pubsub.ReceiveMessage(ctx)
		if err != nil {
			return err
		}
		b.each(func(sub *subscription) {
			if sub.name == message.Payload {
				sub.ring()
			}
		})
	}
}
