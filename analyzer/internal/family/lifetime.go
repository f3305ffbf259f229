package family

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// TTL is how long an entry lives. Zero says that this is not known.
type TTL time.Duration

// Forever is the TTL of an entry that only an eviction ends.
const Forever = TTL(math.MaxInt64)

// String gives "10m", "none", or nothing if the TTL is not known.
func (t TTL) String() string {
	switch t {
	case 0:
		return ""
	case Forever:
		return "none"
	}
	text := time.Duration(t).String()
	for _, zeros := range []string{"m0s", "h0m"} {
		if strings.HasSuffix(text, zeros) {
			text = text[:len(text)-2]
		}
	}
	return text
}

// longest returns the longest TTL of the items, which is known only if all are.
func longest[T any](items []T, ttl func(T) TTL) (most TTL) {
	for _, item := range items {
		one := ttl(item)
		if one == 0 {
			return 0
		}
		most = max(most, one)
	}
	return most
}

func (s *Set) lifetime(f *Family) TTL {
	if ttl := longest(f.Sets, s.TTLOf); ttl != Forever || !slices.ContainsFunc(f.Gets, checksClock) {
		return ttl
	}
	return 0
}

// checksClock reports whether the time decides that a hit is served.
func checksClock(get *protocol.Op) bool {
	return slices.ContainsFunc(get.Trace.Space.Tests(get.Served), func(test *term.Term) bool { return test.Holds(term.Clock) })
}

// TTLOf returns how long the entry of one Set lives.
func (s *Set) TTLOf(set *protocol.Op) TTL {
	given := set.TTL
	for _, e := range set.Trace.Events[set.Order:] {
		if e.Kind == trace.Expire && e.Key.Is(set.Key) {
			if given = e.TTL; given == nil {
				return 0
			}
		}
	}
	if given == nil && holdsClock(set.Value) {
		return stampedTTL(set.Value)
	}
	return longest(cmp.Or(given, term.Nil).Alternatives(), func(ttl *term.Term) TTL {
		switch n, ok := ttl.Int(); {
		case !ok:
			return 0
		case n < 0 && set.Store.Library.Expiry != catalog.ExpiryUnknown:
			return Forever
		case n <= 0:
			return s.defaultTTL(set.Store)
		default:
			return TTL(n)
		}
	})
}

// stampedTTL reads the TTL of an entry that carries its own expiry, as in "expires: time.Now().Add(ttl)".
func stampedTTL(value *term.Term) TTL {
	stamps := slices.DeleteFunc(value.All(term.Call), func(call *term.Term) bool {
		return call.Text != "Time.Add" || len(call.Args) != 2 || call.Args[0].Kind != term.Clock
	})
	return longest(stamps, func(stamp *term.Term) TTL {
		n, _ := stamp.Args[1].Int() // zero if it is no constant
		return TTL(max(n, 0))
	})
}

func (s *Set) defaultTTL(store *trace.Store) TTL {
	switch store.Library.Expiry {
	case catalog.NoDefault:
		return Forever
	case catalog.ByConstructor:
		return longest(store.Objects, func(holder *wiring.Object) TTL { return longest(holder.Made(), s.constructorTTL) })
	}
	return 0
}

func (s *Set) constructorTTL(o *wiring.Object) TTL {
	for n := range o.Node.All() {
		if !n.Type.IsDuration() || o.Node.Op != ir.Call {
			continue
		}
		text, _ := wiring.Constant(s.Program.Argument(o, n))
		ttl, err := strconv.ParseInt(text, 10, 64)
		if err == nil && ttl <= 0 {
			return Forever
		}
		return TTL(ttl)
	}
	return 0
}
