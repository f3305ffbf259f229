package keytext

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

type place struct{ Region, Tenant string }

type compound struct {
	Place  place
	Slug   string
	Number int8
	Serial uint64
	Draft  bool
	Digest [2]byte
}

func codecOf[T comparable](tb testing.TB) Codec[T] {
	tb.Helper()
	codec, err := For[T]()
	if err != nil {
		tb.Fatal(err)
	}
	return codec
}

// Stored keys and events depend on this spelling.
func TestSpellingIsPinned(t *testing.T) {
	const want = "eu%3A1:a+b%2B:%7B%C3%A9%7D%25-_.~:-128:18446744073709551615:true:0aff"
	value := compound{place{"eu:1", "a b+"}, "{é}%-_.~", -128, math.MaxUint64, true, [2]byte{10, 255}}
	if got, err := codecOf[compound](t).Format(value); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

// A small alphabet of separators and their escapes makes near misses common.
func TestFormatIsInjective(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{":", "%", "3A", "%3A", "a", " ", "+", "{", "}", "é", "1"}
	text := func() (s string) {
		for range random.IntN(3) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	codec, seen := codecOf[compound](t), map[string]compound{}
	for range 20_000 {
		value := compound{Place: place{text(), text()}, Slug: text(), Number: []int8{1, 11}[random.IntN(2)], Serial: 1 + 10*random.Uint64N(2)}
		key, err := codec.Format(value)
		if other, taken := seen[key]; err != nil || taken && other != value {
			t.Fatalf("%+v and %+v spell %q, %v", value, other, key, err)
		}
		seen[key] = value
		if back, err := codec.Parse(key); back != value || err != nil || strings.ContainsAny(key, "{} ") {
			t.Fatalf("%+v spells %q, which reads back as %+v, %v", value, key, back, err)
		}
	}
}

func TestParseRefusesOtherSpellings(t *testing.T) {
	for _, text := range []string{
		"", "a:b:c:1:1:true", "a:b:c:1:1:true:0000:", "a:b:c:01:1:true:0000", "a:b:c:128:1:true:0000",
		"a:b:c:1:-1:true:0000", "a:b:c:1:1:yes:0000", "a:b:c:1:1:true:00", "%61:b:c:1:1:true:0000", "%00:b:c:1:1:true:0000",
	} {
		if value, err := codecOf[compound](t).Parse(text); err == nil {
			t.Errorf("%q gave %+v", text, value)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a%3A:b+:c:-1:1:true:0aff")
	codec := codecOf[compound](f)
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := codec.Parse(text); err == nil {
			if again, _ := codec.Format(value); again != text {
				t.Errorf("%q and %q both mean %+v", text, again, value)
			}
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("a:b", "c")
	codec := codecOf[place](f)
	f.Fuzz(func(t *testing.T, region, tenant string) {
		if text, err := codec.Format(place{region, tenant}); err == nil {
			if back, err := codec.Parse(text); err != nil || back != (place{region, tenant}) {
				t.Errorf("%q reads back as %+v, %v", text, back, err)
			}
		}
	})
}
