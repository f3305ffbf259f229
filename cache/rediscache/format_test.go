package rediscache

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache"
)

// Every later release must open these.
var goldenEntries = map[string]cache.StoreEntry{
	`cv1:00000000000000000002:v:{"title":"a:b"}:216043e4`: {Version: 2, Value: `{"title":"a:b"}`},
	`cv1:18446744073709551615:t::9db255e9`:                {Version: math.MaxUint64, Tombstone: true},
}

func TestEntryFormatIsPinned(t *testing.T) {
	for text, entry := range goldenEntries {
		if written, read := string(formatEntry(entry)), parseEntry(text); written != text || read != entry {
			t.Errorf("%s reads as %+v, and %+v is written as %s", text, read, entry, written)
		}
	}
}

func TestEveryCutOrChangedByteIsNoticed(t *testing.T) {
	for text := range goldenEntries {
		for i := range text {
			for _, damaged := range []string{text[:i], text[:i] + string(text[i]^1) + text[i+1:]} {
				if parseEntry(damaged).Corrupt == nil {
					t.Errorf("%q was accepted", damaged)
				}
			}
		}
	}
	if err := parseEntry("cv2:00000000000000000002:new").Corrupt; !errors.Is(err, errFormat) {
		t.Errorf("a later format gave %v", err)
	}
}

func FuzzEntry(f *testing.F) {
	for text := range goldenEntries {
		f.Add(text, uint64(1))
	}
	f.Fuzz(func(t *testing.T, text string, version uint64) {
		if e := parseEntry(text); e.Corrupt == nil && !strings.EqualFold(string(formatEntry(e)), text) {
			t.Errorf("%q reads as %+v", text, e)
		}
		entry := cache.StoreEntry{Version: version, Value: text}
		if back := parseEntry(string(formatEntry(entry))); back != entry {
			t.Errorf("%+v reads back as %+v", entry, back)
		}
	})
}

// fields reads "name value name value".
func fields(text string) redis.XMessage {
	m := redis.XMessage{Values: map[string]any{}}
	for words := strings.Split(text, " "); len(words) > 1; words = words[2:] {
		m.Values[words[0]] = words[1]
	}
	return m
}

func TestMessageFormatIsPinned(t *testing.T) {
	for text, want := range map[string]message{
		"format 1 prev 5-1 id a version 0":              {"5-1", cache.StoreEvent{ID: "a"}, true},
		"format 1 prev 0-0":                             {prev: "0-0"},
		"format 1 prev 5-1 id acme:a%3Ab version 7":     {"5-1", cache.StoreEvent{ID: "acme:a%3Ab", Version: 7}, true},
		"format 1 prev 5-1 id a version 7 later ignore": {"5-1", cache.StoreEvent{ID: "a", Version: 7}, true},
	} {
		if got, err := parseMessage(fields(text)); got != want || err != nil {
			t.Errorf("%s reads as %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "format 2 id a version 1", "format 1 id a", "format 1 version 1", "format 1 id a version -1"} {
		if got, err := parseMessage(fields(text)); err == nil {
			t.Errorf("%s reads as %+v", text, got)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add("format 1 prev 5-1 id a version 7")
	f.Fuzz(func(t *testing.T, text string) {
		raw := fields(text)
		m, err := parseMessage(raw)
		if m.event.Version == 0 {
			return
		}
		version, _ := raw.Values["version"].(string)
		if err != nil || raw.Values["format"] != "1" || raw.Values["id"] != m.event.ID ||
			strings.TrimLeft(version, "0") != strconv.FormatUint(m.event.Version, 10) {
			t.Errorf("%q reads as %+v, %v", text, m, err)
		}
	})
}
