package rediscache

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/cache"
)

// An entry of format 1 is
//
//	cv1:<version, 20 digits>:<v or t>:<value>:<CRC-32 of all before it, 8 hex digits>
//
// Every later format starts with "cv<format>:<version>:" too, so that no release
// overwrites a newer version that another one wrote.
const (
	entryFormat  = "cv1:"
	versionEnd   = len(entryFormat) + 20
	valueStart   = versionEnd + len(":v:")
	checksumSize = 8
)

var (
	errFormat   = errors.New("the entry's format is unknown")
	errChecksum = errors.New("the entry is damaged")
)

func formatEntry(e cache.StoreEntry) []byte {
	kind := 'v'
	if e.Tombstone {
		kind = 't'
	}
	text := make([]byte, 0, valueStart+len(e.Value)+1+checksumSize)
	text = fmt.Appendf(text, "%s%020d:%c:%s:", entryFormat, e.Version, kind, e.Value)
	return fmt.Appendf(text, "%08x", crc32.ChecksumIEEE(text))
}

func parseEntry(text string) cache.StoreEntry {
	if !strings.HasPrefix(text, entryFormat) {
		return cache.StoreEntry{Corrupt: errFormat}
	}
	valueEnd := len(text) - checksumSize - 1
	if valueEnd < valueStart || text[valueEnd] != ':' {
		return cache.StoreEntry{Corrupt: errChecksum}
	}
	version, versionErr := strconv.ParseUint(text[len(entryFormat):versionEnd], 10, 64)
	sum, sumErr := strconv.ParseUint(text[valueEnd+1:], 16, 32)
	kind := text[versionEnd:valueStart]
	if versionErr != nil || sumErr != nil || kind != ":v:" && kind != ":t:" ||
		sum != uint64(crc32.ChecksumIEEE([]byte(text[:valueEnd+1]))) {
		return cache.StoreEntry{Corrupt: errChecksum}
	}
	return cache.StoreEntry{Version: version, Value: text[valueStart:valueEnd], Tombstone: kind == ":t:"}
}
