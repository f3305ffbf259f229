package cachetest

import (
	"context"

	"github.com/cachevet/cachevet/cache"
)

// oneReader puts every question to a source as one reader.
type oneReader[S, K comparable, R any] struct {
	source cache.Source[S, cache.Ask[S, K], R]
	scope  S
}

func (o oneReader[S, K, R]) asks(ids []K) (asks []cache.Ask[S, K]) {
	for _, id := range ids {
		asks = append(asks, cache.Ask[S, K]{Scope: o.scope, ID: id})
	}
	return asks
}

// byID reads an answer to another reader as one for the zero id, which was not asked for.
func (o oneReader[S, K, R]) byID(s cache.State[S, cache.Ask[S, K]]) cache.State[S, K] {
	state := cache.State[S, K]{Version: s.Version, Stamp: s.Stamp, VisibleTo: s.VisibleTo, Err: s.Err}
	if s.ID.Scope == o.scope {
		state.ID = s.ID.ID
	}
	return state
}

func (o oneReader[S, K, R]) Check(ctx context.Context, ids []K) (states []cache.State[S, K], err error) {
	answers, err := o.source.Check(ctx, o.asks(ids))
	for _, answer := range answers {
		states = append(states, o.byID(answer))
	}
	return states, err
}

func (o oneReader[S, K, R]) Load(ctx context.Context, ids []K) (records []cache.Record[S, K, R], err error) {
	answers, err := o.source.Load(ctx, o.asks(ids))
	for _, answer := range answers {
		records = append(records, cache.Record[S, K, R]{State: o.byID(answer.State), Data: answer.Data})
	}
	return records, err
}
