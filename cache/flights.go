package cache

import (
	"context"
	"sync"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// flights are the loads that are due or running, so that the readers of a record share one.
type flights[S, K comparable, V any] struct {
	mu   sync.Mutex
	byID map[K]flight[S, V]
}

// A flight is a load that followed a check which gave this mark.
type flight[S comparable, V any] struct {
	ticket batch.Ticket[snapshot[S, V]]
	mark   local.Mark
}

// share returns a ticket to a load that is likely to bring the mark, if there
// is one. It needs f.mu, as does add.
func (f *flights[S, K, V]) share(ctx context.Context, id K, mark local.Mark) (ticket batch.Ticket[snapshot[S, V]], sent bool) {
	if flight, ok := f.byID[id]; ok && flight.mark == mark {
		return flight.ticket.Share(ctx)
	}
	return ticket, false
}

func (f *flights[S, K, V]) add(id K, mark local.Mark, ticket batch.Ticket[snapshot[S, V]]) {
	if !ticket.Ended() {
		f.byID[id] = flight[S, V]{ticket, mark}
	}
}

// land forgets the id's flight if it has ended.
func (f *flights[S, K, V]) land(id K) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if flight, ok := f.byID[id]; ok && flight.ticket.Ended() {
		delete(f.byID, id)
	}
}

// forget keeps later readers from the id's flight. After a deletion or a
// restore, the same version may stand for other data.
func (f *flights[S, K, V]) forget(id K) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.byID, id)
}

// forgetBefore is forget for a flight that expects less than an event's version.
func (f *flights[S, K, V]) forgetBefore(id K, version uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if flight, ok := f.byID[id]; ok && flight.mark.Before(local.Version(version)) {
		delete(f.byID, id)
	}
}

func (f *flights[S, K, V]) forgetAll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.byID)
}
