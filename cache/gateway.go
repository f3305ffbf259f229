package cache

import (
	"context"
	"slices"

	"github.com/cachevet/cachevet/cache/internal/batch"
	"github.com/cachevet/cachevet/cache/internal/local"
)

// A gateway makes the source's calls for one partition.
type gateway[S, K comparable, V any] interface {
	// checkOne and checkAll never join a check that has been sent: its answer
	// could be older than the read.
	// checkOne returns a status in parts, because copying one shows in a hit's time.
	checkOne(ctx context.Context, reader S, id K) (local.Mark, func(S) bool, error)
	checkAll(ctx context.Context, reader S, reads []*read[S, K, V])
	// startLoads gives each read a load to wait for. Unless fresh is set, that
	// may be one which is already running.
	startLoads(ctx context.Context, reader S, reads []*read[S, K, V], fresh bool)
	running() *flights[S, K, V]
	queues() [2]queue
}

// A queue is a batch.Queue of any types.
type queue interface {
	Calls() uint64
	Idle() bool
	Discard()
	Wait()
}

// A snapshot is a loaded record, ready to be projected for any scope.
type snapshot[S comparable, V any] struct {
	status[S]
	project func(S) V
}

// A caller is a gateway to a source that knows records by Q: their id, or an Ask.
type caller[S, K, Q comparable, R, V any] struct {
	source  Source[S, Q, R]
	project func(R, S) V
	ask     func(S, K) Q
	// byReader means that a load's visibility holds only for the reader who asked.
	byReader bool

	checks  *batch.Queue[Q, status[S]]
	loads   *batch.Queue[Q, snapshot[S, V]]
	flights flights[S, K, V]
}

func newGateway[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V], partition string) gateway[S, K, V] {
	if source, ok := o.Source.(ReaderSource[S, K, R]); ok {
		c := &caller[S, K, Ask[S, K], R, V]{source: source.Asks(), byReader: true}
		c.ask = func(reader S, id K) Ask[S, K] { return Ask[S, K]{reader, id} }
		return c.open(life, o, partition, func(a Ask[S, K]) K { return a.ID })
	}
	c := &caller[S, K, K, R, V]{source: o.Source, ask: func(_ S, id K) K { return id }}
	return c.open(life, o, partition, func(id K) K { return id })
}

func (c *caller[S, K, Q, R, V]) open(life context.Context, o *Options[S, K, R, V], partition string, idOf func(Q) K) gateway[S, K, V] {
	c.project, c.flights.byID = o.Project, map[K]flight[S, V]{}
	c.checks = batch.New(life, batch.Config[Q, status[S]]{
		Run: c.check, Lanes: o.MaxChecks, Timeout: o.SourceTimeout, Guard: true, Gather: true,
		Trace: o.Trace.of(Call{Cache: o.Name, Operation: Check, Partition: partition}),
	})
	c.loads = batch.New(life, batch.Config[Q, snapshot[S, V]]{
		Run: c.load, Lanes: o.MaxLoads, Timeout: o.SourceTimeout, Guard: true,
		Trace: o.Trace.of(Call{Cache: o.Name, Operation: Load, Partition: partition}),
		Settled: func(asked []Q, _ error) {
			for _, q := range asked {
				c.flights.land(idOf(q))
			}
		},
	})
	return c
}

func (c *caller[S, K, Q, R, V]) running() *flights[S, K, V] { return &c.flights }

func (c *caller[S, K, Q, R, V]) queues() [2]queue { return [2]queue{c.checks, c.loads} }

// check and load give the source a copy of the ids, which it may well sort.
func (c *caller[S, K, Q, R, V]) check(ctx context.Context, asked []Q, index map[Q]int) ([]status[S], error) {
	states, err := c.source.Check(ctx, slices.Clone(asked))
	statuses, answered, strays := make([]status[S], len(asked)), 0, 0
	for i := range states {
		// A source that keeps the order spares a lookup.
		at, ok := i, i < len(asked) && asked[i] == states[i].ID
		if !ok {
			at, ok = index[states[i].ID]
		}
		if !ok {
			strays++
			continue
		}
		if !statuses[at].answered() {
			answered++
		}
		setStatus(&statuses[at], &states[i])
	}
	return statuses, callError(err, len(asked), answered, strays)
}

func (c *caller[S, K, Q, R, V]) load(ctx context.Context, asked []Q, index map[Q]int) ([]snapshot[S, V], error) {
	records, err := c.source.Load(ctx, slices.Clone(asked))
	snapshots, answered, strays := make([]snapshot[S, V], len(asked)), 0, 0
	for _, record := range records {
		at, ok := index[record.ID]
		if !ok {
			strays++
			continue
		}
		if !snapshots[at].answered() {
			answered++
		}
		setStatus(&snapshots[at].status, &record.State)
		snapshots[at].project = func(scope S) V { return c.project(record.Data, scope) }
	}
	return snapshots, callError(err, len(asked), answered, strays)
}

func (c *caller[S, K, Q, R, V]) checkOne(ctx context.Context, reader S, id K) (local.Mark, func(S) bool, error) {
	if err := ctx.Err(); err != nil {
		return local.Mark{}, nil, err
	}
	var s status[S]
	q := c.ask(reader, id)
	ran, err := c.checks.Alone(ctx, q, func(ctx context.Context, asked []Q) error {
		states, err := c.source.Check(ctx, asked)
		answered := 0
		for i := range states {
			if states[i].ID == q {
				answered = 1
				setStatus(&s, &states[i])
			}
		}
		if err == nil && answered == len(states) {
			return nil
		}
		return callError(err, 1, answered, len(states))
	})
	if !ran {
		s, err = c.checks.Join(ctx, q).Wait(ctx)
	}
	if err != nil {
		return local.Mark{}, nil, err
	}
	return s.mark, s.visibleTo, s.err
}

func (c *caller[S, K, Q, R, V]) asks(reader S, reads []*read[S, K, V]) []Q {
	asks := make([]Q, len(reads))
	for i, r := range reads {
		asks[i] = c.ask(reader, r.id)
	}
	return asks
}

func (c *caller[S, K, Q, R, V]) checkAll(ctx context.Context, reader S, reads []*read[S, K, V]) {
	for i, ticket := range c.checks.JoinAll(ctx, c.asks(reader, reads)) {
		var err error
		if reads[i].status, err = ticket.Wait(ctx); err != nil {
			reads[i].status.err = err
		}
	}
}

func (c *caller[S, K, Q, R, V]) startLoads(ctx context.Context, reader S, reads []*read[S, K, V], fresh bool) {
	c.flights.mu.Lock()
	defer c.flights.mu.Unlock()
	var own []*read[S, K, V]
	for _, r := range reads {
		var sent bool
		if r.load = (batch.Ticket[snapshot[S, V]]{}); !fresh && r.checkIsCurrent() {
			r.load, sent = c.flights.share(ctx, r.id, r.status.mark)
		}
		if r.borrowed = r.load.Issued() && (sent || c.byReader); !r.load.Issued() {
			own = append(own, r)
		}
	}
	for i, ticket := range c.loads.JoinAll(ctx, c.asks(reader, own)) {
		own[i].load = ticket
		c.flights.add(own[i].id, own[i].status.mark, ticket)
	}
}
