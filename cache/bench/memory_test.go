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
// struct. The text of keys and values belongs to the source here.
func TestOverheadPerEntry(t *testing.T) {
	memoryTable()
	before := liveHeap()
	c := memoryCache(t, time.Hour)
	if n := c.Len(); n != keyCount {
		t.Fatalf("the cache holds %d entries, want %d", n, keyCount)
	}
	overhead := (liveHeap()-before)/keyCount - float64(reflect.TypeFor[card]().Size())
	t.Logf("%.0f bytes an entry", overhead)
	if overhead > 250 {
		t.Errorf("overhead is %.0f bytes an entry, want at most 250", overhead)
	}
}
