package local

import "math"

// Limits bounds a table.
type Limits struct {
	// Entries must be positive.
	Entries int
	// Bytes is zero for no bound.
	Bytes int64
	// Denials says whether any will be put.
	Denials bool
}

// A room turns the two bounds into the one weight that otter knows. Each entry
// weighs at least its share of the total, which bounds their number too.
type room struct {
	total, least uint64
	granule      uint64 // bytes in a unit of weight; zero without a bound in bytes
	// denials is how many the table may hold. They have a tenth of the room to
	// themselves, so that a flood of them cannot evict the values.
	denials int
}

func newRoom(l Limits) room {
	entries, bytes := uint64(l.Entries), uint64(l.Bytes) //nolint:gosec // Neither is negative.
	r := room{total: entries, least: 1}
	if bytes > 0 {
		r.granule = bytes>>31 + 1
		r.total = bytes / r.granule
		r.least = (r.total + entries - 1) / entries
		r.least = max(r.least, min(EntryBytes/r.granule, r.total))
	}
	if l.Denials {
		r.denials = int((r.total/r.least + 8) / 10) //nolint:gosec // It is below l.Entries.
	}
	return r
}

// EntryBytes is about what an entry takes beside its key and its value.
const EntryBytes = 200

func (r room) weigh(bytes int) uint32 {
	if r.granule == 0 {
		return 1
	}
	units := (uint64(max(bytes, 0)) + EntryBytes + r.granule - 1) / r.granule
	return uint32(min(max(units, r.least), math.MaxUint32))
}

// forValues returns the weight that so many denials leave. It moves in steps,
// because each move resets otter's tuning.
func (r room) forValues(denials int) uint64 {
	step := r.denials/8 + 1
	reserved := min((denials+step-1)/step*step, r.denials)
	return r.total - uint64(reserved)*r.least //nolint:gosec // It is not negative.
}
