package cache

import (
	"context"
	"sync"
	"sync/atomic"
)

// idlePartitions is how many may gather before the idle ones are freed.
const idlePartitions = 1024

// partitions holds a gateway for each name that Options.Partition gives.
type partitions[S, K comparable, V any] struct {
	// only is set without Options.Partition, and nameOf with it.
	only   *partition[S, K, V]
	nameOf func(K) string
	open   func(name string) gateway[S, K, V]

	mu      sync.RWMutex
	byName  map[string]*partition[S, K, V]
	pruneAt int
	// pastCalls counts the checks and the loads of the partitions that were freed.
	pastCalls [2]uint64
}

type partition[S, K comparable, V any] struct {
	gateway[S, K, V]
	users atomic.Int64
}

func newPartitions[S, K comparable, R, V any](life context.Context, o *Options[S, K, R, V]) *partitions[S, K, V] {
	ps := &partitions[S, K, V]{nameOf: o.Partition, byName: map[string]*partition[S, K, V]{}, pruneAt: idlePartitions}
	ps.open = func(name string) gateway[S, K, V] { return newGateway(life, o, name) }
	if o.Partition == nil {
		ps.only = ps.acquireNamed("")
	}
	return ps
}

func (ps *partitions[S, K, V]) name(id K) string {
	if ps.nameOf == nil {
		return ""
	}
	return ps.nameOf(id)
}

// acquire returns the id's partition, which stays until release.
func (ps *partitions[S, K, V]) acquire(id K) *partition[S, K, V] {
	if ps.only != nil {
		return ps.only
	}
	return ps.acquireNamed(ps.nameOf(id))
}

func (ps *partitions[S, K, V]) release(p *partition[S, K, V]) {
	if p != ps.only {
		p.users.Add(-1)
	}
}

func (ps *partitions[S, K, V]) acquireNamed(name string) *partition[S, K, V] {
	ps.mu.RLock()
	p := ps.byName[name]
	if p != nil {
		p.users.Add(1)
	}
	ps.mu.RUnlock()
	if p != nil {
		return p
	}

	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p = ps.byName[name]; p == nil {
		if len(ps.byName) >= ps.pruneAt {
			ps.prune()
		}
		p = &partition[S, K, V]{gateway: ps.open(name)}
		ps.byName[name] = p
	}
	p.users.Add(1)
	return p
}

// prune frees the idle partitions, whose names may come from anyone. It needs ps.mu.
func (ps *partitions[S, K, V]) prune() {
	for name, p := range ps.byName {
		if queues := p.queues(); p.users.Load() == 0 && queues[0].Idle() && queues[1].Idle() {
			for i, q := range queues {
				ps.pastCalls[i] += q.Calls()
				q.Discard()
			}
			delete(ps.byName, name)
		}
	}
	ps.pruneAt = len(ps.byName) + idlePartitions
}

func (ps *partitions[S, K, V]) all() (all []*partition[S, K, V]) {
	ps.mu.RLock()
	defer ps.mu.RUnlock()
	for _, p := range ps.byName {
		all = append(all, p)
	}
	return all
}

func (ps *partitions[S, K, V]) calls() (checks, loads uint64) {
	ps.mu.RLock()
	defer ps.mu.RUnlock()
	checks, loads = ps.pastCalls[0], ps.pastCalls[1]
	for _, p := range ps.byName {
		queues := p.queues()
		checks, loads = checks+queues[0].Calls(), loads+queues[1].Calls()
	}
	return checks, loads
}
