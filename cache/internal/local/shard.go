package local

import "sync"

// A shard links the entries of each id, so that an event finds them without a
// scan. The links are in the entries themselves and go when they do.
//
// All entries of one id have the same mark, so the head speaks for the list.
type shard[S, K comparable, V any] struct {
	mu      sync.Mutex
	heads   map[uint64]*Entry[S, K, V] // by hash of the id
	watches map[K]watch
	// lastRead is the number of the read that began last.
	lastRead  uint64
	clearedAt uint64
}

// A Read is a read that may store an entry, from before its check.
type Read struct {
	// Began is a safe start for the stale window.
	Began  Instant
	number uint64
}

// A watch remembers news about an id for as long as reads that may fill it are
// running. A tombstone would not do: the size bound could evict it.
//
// Each field that ends in At is the number of the last read that the news may
// have come too late for.
type watch struct {
	readers int
	// floor is the highest version seen.
	floor   uint64
	floorAt uint64
	// Stamps have no order, so the read that began last is believed.
	latest    Mark
	latestAt  uint64
	missingAt uint64
	doubtedAt uint64
}

// overtakes reports whether news that the read may have missed makes its mark
// out of date.
func (w *watch) overtakes(mark Mark, r Read) bool {
	return mark.Before(Version(w.floor)) && r.number <= w.floorAt ||
		mark != w.latest && r.number <= w.latestAt ||
		!mark.Missing() && r.number <= w.missingAt
}

func (w *watch) raiseFloor(version, lastRead uint64) {
	if version > w.floor {
		w.floor, w.floorAt = version, lastRead
	}
}

// link adds e unless it is out of date, and returns the entries that it retires.
func (s *shard[S, K, V]) link(hash uint64, e *Entry[S, K, V], r Read) (retired []*Entry[S, K, V], ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	head, w := s.heads[hash], s.watches[e.ID]
	switch {
	case r.number <= s.clearedAt || w.overtakes(e.Mark, r):
		return nil, false
	case head == nil:
	case head.ID == e.ID && head.Mark == e.Mark:
		e.next, head.prev = head, e
	case head.ID == e.ID && e.Mark.Before(head.Mark):
		return nil, false
	default:
		retired = s.cut(hash)
	}
	s.heads[hash] = e
	if r.number > w.doubtedAt {
		e.checkedAt.Store(int64(r.Began))
	}
	return retired, true
}

// confirm renews the entry's window. Checks end in any order, so the latest start wins.
func (s *shard[S, K, V]) confirm(e *Entry[S, K, V], r Read) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.number > s.watches[e.ID].doubtedAt && r.Began > e.CheckedAt() {
		e.checkedAt.Store(int64(r.Began))
	}
}

func (s *shard[S, K, V]) unlink(hash uint64, e *Entry[S, K, V]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !e.markEvicted() {
		return
	}
	switch {
	case e.prev != nil:
		e.prev.next = e.next
	case e.next != nil:
		s.heads[hash] = e.next
	default:
		delete(s.heads, hash)
	}
	if e.next != nil {
		e.next.prev = e.prev
	}
	e.prev, e.next = nil, nil
}

// cut takes a whole list out of service. It needs s.mu.
func (s *shard[S, K, V]) cut(hash uint64) (retired []*Entry[S, K, V]) {
	for e := s.heads[hash]; e != nil; e = e.next {
		e.markEvicted()
		retired = append(retired, e)
	}
	delete(s.heads, hash)
	return retired
}

// observe notes what the source told a read, and returns the entries that this retires.
func (s *shard[S, K, V]) observe(hash uint64, id K, mark Mark, r Read) []*Entry[S, K, V] {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[id]
	if mark.Stamped() && r.number <= w.latestAt {
		return nil
	}
	if mark.Version() == 0 && r.number > w.latestAt {
		w.latest, w.latestAt = mark, r.number-1
	}
	if mark.Missing() {
		w.missingAt = s.lastRead
	}
	w.raiseFloor(mark.Version(), s.lastRead)
	s.watches[id] = w
	head := s.heads[hash]
	if head == nil || head.ID != id || head.Mark == mark || !mark.Missing() && mark.Before(head.Mark) {
		return nil
	}
	return s.cut(hash)
}

// announce notes an event, and returns the entries that it retires.
func (s *shard[S, K, V]) announce(hash uint64, id K, version uint64) []*Entry[S, K, V] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w, watched := s.watches[id]; watched {
		w.raiseFloor(version, s.lastRead)
		w.doubtedAt = s.lastRead
		s.watches[id] = w
	}
	switch head := s.heads[hash]; {
	case head == nil || head.ID != id:
	case head.Mark.Before(Version(version)):
		return s.cut(hash)
	case version == 0 || !Version(version).Before(head.Mark):
		for e := head; e != nil; e = e.next {
			e.checkedAt.Store(0)
		}
	}
	return nil
}

// doubtEarlier keeps the reads that began before r from starting a window.
func (s *shard[S, K, V]) doubtEarlier(id K, r Read) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[id]
	w.doubtedAt = max(w.doubtedAt, r.number-1)
	s.watches[id] = w
}

func (s *shard[S, K, V]) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clearedAt = s.lastRead
	for hash := range s.heads {
		s.cut(hash)
	}
}

func (s *shard[S, K, V]) watch(id K) (number uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[id]
	w.readers++
	s.watches[id] = w
	s.lastRead++
	return s.lastRead
}

func (s *shard[S, K, V]) unwatch(id K) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[id]
	if w.readers--; w.readers == 0 {
		delete(s.watches, id)
	} else {
		s.watches[id] = w
	}
}
