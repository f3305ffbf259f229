package cache

import (
	"context"

	"github.com/cachevet/cachevet/cache/internal/batch"
)

// A checker asks the source for versions and visibility. Unlike a load, a check
// that has been sent is never joined: its answer could be older than the read.
type checker[S, K comparable] struct {
	check func(context.Context, []K) ([]State[S, K], error)
	queue *batch.Queue[K, status[S]]
}

func newChecker[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V]) *checker[S, K] {
	c := &checker[S, K]{check: o.Source.Check}
	c.queue = batch.New(life, batch.Config[K, status[S]]{Run: c.run, Lanes: o.MaxChecks, Timeout: o.SourceTimeout})
	return c
}

func (c *checker[S, K]) run(ctx context.Context, ids []K, index map[K]int) ([]status[S], error) {
	states, err := c.check(ctx, ids)
	statuses := make([]status[S], len(index))
	for i := range states {
		if at, asked := index[states[i].ID]; asked {
			statuses[at] = statusOf(&states[i], statuses[at])
		}
	}
	return statuses, err
}

// one checks a single id.
func (c *checker[S, K]) one(ctx context.Context, id K) (s status[S]) {
	if err := ctx.Err(); err != nil {
		return status[S]{err: err}
	}
	ran, err := c.queue.Alone(ctx, id, func(ctx context.Context, ids []K) error {
		states, err := c.check(ctx, ids)
		for i := range states {
			if states[i].ID == id {
				s = statusOf(&states[i], s)
			}
		}
		return err
	})
	switch {
	case !ran:
		return awaitStatus(ctx, c.queue.Join(id), id)
	case err != nil:
		return status[S]{err: err}
	}
	return s
}

func awaitStatus[S, K comparable](ctx context.Context, b *batch.Batch[K, status[S]], id K) status[S] {
	if err := b.Wait(ctx); err != nil {
		return status[S]{err: err}
	}
	return b.Answer(id)
}
