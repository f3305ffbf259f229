package cache

import "iter"

// Stats counts what a cache has done since it was made. Each id that is read
// adds to exactly one of the first eight.
type Stats struct {
	Failed     uint64
	Hits       uint64
	SharedHits uint64
	Misses     uint64
	Rebuilt    uint64
	Refused    uint64
	NotFound   uint64
	Stale      uint64

	Shed        uint64 // reads, among the failed, that got ErrOverloaded
	Checks      uint64 // calls of Source.Check
	Loads       uint64 // calls of Source.Load
	Events      uint64 // events applied, late ones included
	Regressions uint64 // times that the source answered with an older version than before

	StoreWrites    uint64 // entries and tombstones offered to the Store
	StoreErrors    uint64 // calls of the Store that failed or timed out
	StoreSkips     uint64 // reads that passed a failing Store by
	CorruptEntries uint64 // entries in the Store that could not be read
	UnsharedValues uint64 // values kept out of the Store: too large, or changed by the codec
	Gaps           uint64 // times that events may have been lost
}

// A counter is one field of Stats. The first have the values of the Outcomes.
type counter uint8

const (
	checks counter = counter(Stale) + 1 + iota
	shed
	loads
	events
	regressions
	storeWrites
	storeErrors
	storeSkips
	corruptEntries
	unsharedValues
	gaps
	counterCount
)

type statField struct {
	name  string
	value *uint64
}

func (s *Stats) fields() [counterCount]statField {
	return [...]statField{
		Failed:         {"failed", &s.Failed},
		Hit:            {"hits", &s.Hits},
		SharedHit:      {"shared_hits", &s.SharedHits},
		Miss:           {"misses", &s.Misses},
		Rebuilt:        {"rebuilt", &s.Rebuilt},
		Refused:        {"refused", &s.Refused},
		NotFound:       {"not_found", &s.NotFound},
		Stale:          {"stale", &s.Stale},
		shed:           {"shed", &s.Shed},
		checks:         {"checks", &s.Checks},
		loads:          {"loads", &s.Loads},
		events:         {"events", &s.Events},
		regressions:    {"regressions", &s.Regressions},
		storeWrites:    {"store_writes", &s.StoreWrites},
		storeErrors:    {"store_errors", &s.StoreErrors},
		storeSkips:     {"store_skips", &s.StoreSkips},
		corruptEntries: {"corrupt_entries", &s.CorruptEntries},
		unsharedValues: {"unshared_values", &s.UnsharedValues},
		gaps:           {"gaps", &s.Gaps},
	}
}

// All yields every counter under a name fit for a metric, such as "not_found".
func (s Stats) All() iter.Seq2[string, uint64] {
	return func(yield func(string, uint64) bool) {
		for _, field := range s.fields() {
			if !yield(field.name, *field.value) {
				return
			}
		}
	}
}

// Stats returns the cache's counters.
func (c *Cache[S, K, V]) Stats() Stats {
	var s Stats
	for which, field := range s.fields() {
		*field.value = c.monitor.total(which)
	}
	s.Checks, s.Loads = c.partitions.calls()
	return s
}
