package local

import "sync"

// A shard links the entries of each id, so that an event finds them without a
// scan. The links are in the entries themselves and go when they do.
//
// All entries of one id have the same version, so the head speaks for the list.
type shard[S, K comparable, V any] struct {
	mu      sync.Mutex
	heads   map[uint64]*Entry[S, K, V] // by hash of the id
	watches map[K]watch
}

// A watch remembers news about an id for as long as reads that may fill it are
// running. A tombstone would not do: the size bound could evict it.
type watch struct {
	readers   int
	floor     uint64
	floorAt   Instant
	missingAt Instant
}

// overtakes reports whether news that came after the entry's check began makes
// the entry out of date.
func (w watch) overtakes(version uint64, checkedAt Instant) bool {
	return version < w.floor && checkedAt <= w.floorAt || version > 0 && checkedAt <= w.missingAt
}

// link adds e unless it is out of date, and returns the entries that it retires.
func (s *shard[S, K, V]) link(hash uint64, e *Entry[S, K, V]) (retired []*Entry[S, K, V], ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	head := s.heads[hash]
	switch {
	case s.watches[e.ID].overtakes(e.Version, e.CheckedAt()):
		return nil, false
	case head == nil:
	case head.ID != e.ID || head.Version < e.Version:
		retired = s.cut(hash)
	case head.Version > e.Version:
		return nil, false
	default:
		e.next, head.prev = head, e
	}
	s.heads[hash] = e
	return retired, true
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

// observe notes that id has the version, or is missing if that is zero, and
// returns the entries that this retires.
func (s *shard[S, K, V]) observe(hash uint64, id K, version uint64, now Instant) []*Entry[S, K, V] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if w, watched := s.watches[id]; watched && (version == 0 || version > w.floor) {
		if version == 0 {
			w.missingAt = now
		} else {
			w.floor, w.floorAt = version, now
		}
		s.watches[id] = w
	}
	if head := s.heads[hash]; head != nil && head.ID == id && (head.Version < version || version == 0 && head.Version > 0) {
		return s.cut(hash)
	}
	return nil
}

func (s *shard[S, K, V]) addReaders(id K, n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w := s.watches[id]
	if w.readers += n; w.readers == 0 {
		delete(s.watches, id)
	} else {
		s.watches[id] = w
	}
}
