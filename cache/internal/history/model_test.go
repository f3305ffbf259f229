package history

import (
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func TestCheckTellsGoodReadsFromBad(t *testing.T) {
	writes := []Op{
		{Call: 10, Return: 11, Write: &fixture.Row{Version: 1}},
		{Call: 20, Return: 21, Write: &fixture.Row{Version: 2}},
		{Call: 30, Return: 31, Write: &fixture.Row{Version: 3, Private: true}},
	}
	for _, c := range []struct {
		name       string
		at, window time.Duration
		version    uint64
		good       bool
	}{
		{"current", 25, 0, 2, true},
		{"stale", 25, 0, 1, false},
		{"stale within the window", 25, 5, 1, true},
		{"stale beyond the window", 28, 5, 1, false},
		{"from the future", 15, 5, 2, false},
		{"private", 35, 0, 3, false},
		{"since made private", 35, 0, 2, false},
	} {
		read := Op{Call: c.at, Return: c.at + 1, Scope: fixture.Public, Outcome: cache.Hit, Version: c.version}
		if err := Check(writes, []Op{read}, c.window); (err == nil) != c.good {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
