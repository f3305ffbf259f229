package local

import (
	"crypto/sha256"
	"encoding/binary"
)

// A Mark names one state of a record: a version, or the digest of a stamp. The
// zero Mark stands for a missing record, and counts as version zero.
type Mark struct {
	low  uint64
	high uint64 // zero for a version
}

// Version returns the mark of a version.
func Version(version uint64) Mark { return Mark{low: version} }

// Stamp returns the mark of a stamp: 127 bits of its SHA-256.
func Stamp(stamp string) Mark {
	sum := sha256.Sum256([]byte(stamp))
	return Mark{binary.BigEndian.Uint64(sum[:]), binary.BigEndian.Uint64(sum[8:]) | 1}
}

// Missing reports whether there is no record.
func (m Mark) Missing() bool { return m == Mark{} }

// Stamped reports whether the mark is a stamp's, and so has no order.
func (m Mark) Stamped() bool { return m.high != 0 }

// Version returns the version, or zero for a stamp.
func (m Mark) Version() uint64 {
	if m.Stamped() {
		return 0
	}
	return m.low
}

// Before reports whether both are versions and m is the older.
func (m Mark) Before(other Mark) bool { return m.high|other.high == 0 && m.low < other.low }

// Append appends the mark's 16 bytes.
func (m Mark) Append(b []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(b, m.low), m.high)
}
