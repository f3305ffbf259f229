package bench

import (
	"reflect"
	"runtime"
	"testing"
	"time"
)

func liveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// TestOverheadPerEntry counts all that the cache allocates except the value's
// struct, and the text of keys and values.
func TestOverheadPerEntry(t *testing.T) {
	memoryTable()
	before := liveHeap()
	c := memoryCache(t, time.Hour)
	if n := c.Len(); n != keyCount {
		t.Fatalf("the cache holds %d entries, want %d", n, keyCount)
	}
	text := 0
	for key := range keyCount {
		id, c := idOf(key), cardOf(key)
		text += len(id.Tenant + id.ID + c.ID + c.Title + c.Summary)
	}
	overhead := (liveHeap()-before-float64(text))/keyCount - float64(reflect.TypeFor[card]().Size())
	t.Logf("%.0f bytes an entry", overhead)
	// Under the race detector, small strings take more room.
	if overhead > 300 {
		t.Errorf("overhead is %.0f bytes an entry, want at most 300", overhead)
	}
}
