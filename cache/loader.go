package cache

import (
	"context"
	"sync"

	"github.com/cachevet/cachevet/cache/internal/batch"
)

// A snapshot is a loaded record, ready to be projected for any scope.
type snapshot[S comparable, V any] struct {
	status[S]
	project func(S) V
}

// A loader fetches records, once for all the readers who wait for them.
type loader[S, K comparable, V any] struct {
	queue *batch.Queue[K, snapshot[S, V]]

	mu      sync.Mutex
	flights map[K]flight[S, K, V]
}

// A flight is a load that was sent after the source had reported version seen.
type flight[S, K comparable, V any] struct {
	batch *batch.Batch[K, snapshot[S, V]]
	seen  uint64
}

func newLoader[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V]) *loader[S, K, V] {
	run := func(ctx context.Context, ids []K, index map[K]int) ([]snapshot[S, V], error) {
		records, err := o.Source.Load(ctx, ids)
		snapshots := make([]snapshot[S, V], len(index))
		for _, record := range records {
			if at, asked := index[record.ID]; asked {
				snapshots[at] = snapshot[S, V]{
					status:  statusOf(&record.State, snapshots[at].status),
					project: func(scope S) V { return o.Project(record.Data, scope) },
				}
			}
		}
		return snapshots, err
	}
	l := &loader[S, K, V]{flights: map[K]flight[S, K, V]{}}
	l.queue = batch.New(life, batch.Config[K, snapshot[S, V]]{Run: run, Settled: l.land, Lanes: o.MaxLoads, Timeout: o.SourceTimeout})
	return l
}

// start gives each read a load to wait for.
//
// A running load may have read its row before the write that this reader must
// see. So a reader joins it only if it was sent after the source had reached
// the reader's floor; then even "missing" and "private" are fresh enough.
func (l *loader[S, K, V]) start(reads []*read[S, K, V]) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var ids []K
	for _, r := range reads {
		if f, flying := l.flights[r.id]; flying && f.seen >= r.floor {
			r.load = f.batch
		} else {
			ids = append(ids, r.id)
		}
	}
	if len(ids) == 0 {
		return
	}
	b := l.queue.Join(ids...)
	for _, r := range reads {
		if r.load == nil {
			r.load = b
			l.flights[r.id] = flight[S, K, V]{b, r.status.version}
		}
	}
}

// land forgets a batch's flights, so that nobody joins a result or an error
// that is already there.
func (l *loader[S, K, V]) land(b *batch.Batch[K, snapshot[S, V]], _ error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id := range b.Index() {
		if l.flights[id].batch == b {
			delete(l.flights, id)
		}
	}
}
