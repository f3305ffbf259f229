package shape

import (
	"net/netip"
	"reflect"
	"testing"
	"time"
)

type (
	counts  struct{ ByDay map[string][]int }
	pointer *int
)

type everything struct {
	counts
	At     time.Time
	Addr   netip.Addr
	Pair   [2]pointer
	Next   *everything
	Rows   []counts
	Absent []int
	Empty  []int
}

func newEverything() everything {
	return everything{
		counts: counts{map[string][]int{"a": {1}, "b": {2}}},
		At:     time.Unix(1, 0).UTC(),
		Addr:   netip.IPv6Loopback(),
		Pair:   [2]pointer{new(1), nil},
		Next:   &everything{Empty: []int{1}},
		Rows:   []counts{{map[string][]int{"c": {3}}}},
		Empty:  []int{},
	}
}

func TestChangeToACopyShowsInDiffAndNotInTheOriginal(t *testing.T) {
	for want, change := range map[string]func(*everything){
		"":                              func(e *everything) { e.At = e.At.In(time.FixedZone("other name", 0)) },
		"shape.everything.At":           func(e *everything) { e.At = e.At.In(time.FixedZone("", 3600)) },
		"shape.everything.Addr":         func(e *everything) { e.Addr = e.Addr.Next() },
		"shape.everything.counts.ByDay": func(e *everything) { e.ByDay["a"][0]++ },
		"shape.everything.Pair":         func(e *everything) { *e.Pair[0]++ },
		"shape.everything.Next.Empty":   func(e *everything) { e.Next.Empty[0]++ },
		"shape.everything.Next.Next":    func(e *everything) { e.Next.Next = e.Next },
		"shape.everything.Rows.ByDay":   func(e *everything) { delete(e.Rows[0].ByDay, "c"); e.Rows[0].ByDay["d"] = nil },
		"shape.everything.Empty":        func(e *everything) { e.Empty = nil },
	} {
		original := newEverything()
		copied, err := Copier[everything]()(original)
		if err != nil || !reflect.DeepEqual(copied, original) {
			t.Fatalf("the copy is %+v, %v", copied, err)
		}
		change(&copied)
		if got := Diff(original, copied); got != want || !reflect.DeepEqual(original, newEverything()) {
			t.Errorf("Diff = %q, want %q; the original is %+v", got, want, original)
		}
	}
}

func TestPlainTypesNeedNoCopier(t *testing.T) {
	type flat struct {
		Name string
		At   [2]time.Time
	}
	if Copier[flat]() != nil {
		t.Error("a plain type has a copier")
	}
}

func TestFingerprintFollowsTheStructure(t *testing.T) {
	type named struct{ A int }
	type tagged struct {
		A int `json:"a"`
	}
	seen := map[string]reflect.Type{}
	for _, typ := range []reflect.Type{
		reflect.TypeFor[struct{ A int }](), reflect.TypeFor[struct{ B int }](), reflect.TypeFor[struct{ A, B int }](),
		reflect.TypeFor[struct{ A []int }](), reflect.TypeFor[struct{ A []string }](), reflect.TypeFor[struct{ A [1]int }](),
		reflect.TypeFor[struct{ A map[int]int }](), reflect.TypeFor[tagged](), reflect.TypeFor[everything](),
	} {
		sum := Fingerprint("json", typ)
		if seen[sum] != nil || sum == Fingerprint("gob", typ) {
			t.Errorf("%v has the fingerprint of %v, or ignores the label", typ, seen[sum])
		}
		seen[sum] = typ
	}
	if seen[Fingerprint("json", reflect.TypeFor[named]())] == nil {
		t.Error("a type's name changes its fingerprint")
	}
}
