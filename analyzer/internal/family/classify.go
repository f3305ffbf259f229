package family

import (
	"go/token"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// Evidence says how sure it is that a family is a cache.
type Evidence uint8

// The kinds of evidence, from the least.
const (
	NoEvidence Evidence = iota
	// Presumed is a store that is named as a cache, where the use that would settle it is not in view.
	Presumed
	// Warmed is such a store, in which a value is put that was just loaded.
	Warmed
	// Proven is by its use: a miss fills it, or a write stores what it wrote. A directive counts as such.
	Proven
)

func (s *Set) classify(f *Family) (Evidence, string) {
	switch {
	case f.Declared.NotCache:
		return NoEvidence, "declared not to be a cache"
	case f.Declared.Cache:
		return Proven, ""
	case f.First.Store.Library == catalog.Runtime:
		return Presumed, ""
	case f.First.Store.Library.Flight:
		return NoEvidence, "it only shares calls that are under way"
	case !slices.ContainsFunc(f.Ops(), s.outlivesRequest):
		return NoEvidence, "it lives for one call or request"
	case slices.ContainsFunc(f.Gets, func(get *protocol.Op) bool { return get.Variant == catalog.Loads }):
		return Proven, ""
	case naming.IsReplayKey(f.First.Shape.String()):
		return NoEvidence, "it holds answers that must be repeated"
	}
	best, reason, loads := NoEvidence, "", false
	for _, set := range Sample(f.Sets) {
		evidence, why := s.judgeSet(f, set)
		if evidence > best || reason == "" {
			best, reason = max(best, evidence), why
		}
		loads = loads || evidence == Proven && (set.Miss == nil || len(Loads(set)) > 0 || isMarker(set))
	}
	if f.Memo = best == Proven && !loads; best == Proven {
		return Proven, ""
	}
	if why := s.otherUse(f); why != "" {
		return NoEvidence, why
	}
	if len(f.Sets) == 0 {
		if f.First.Store.Named && slices.ContainsFunc(f.Gets, s.isOpenToCallers) {
			return Presumed, ""
		}
		return NoEvidence, "nothing in view stores it"
	}
	return best, reason
}

func (s *Set) outlivesRequest(op *protocol.Op) bool {
	if op.Store.Remote {
		return true
	}
	if root := op.Store.Term.Root(); root.Kind == term.Context {
		return op.Store.Library != catalog.Map && s.Program.Decl(root.Type) != nil && !s.Program.IsShortLived(root.Type)
	}
	for t := op.Store.Term; t.IsStep(); t = t.Args[0] {
		if t.Symbol == nil {
			continue
		}
		if owner := s.Program.Owner(t.Symbol); owner != nil && s.Program.IsShortLived(owner.Type) && s.owns(op, owner.Type) {
			return false
		}
	}
	return true
}

// owns reports whether the store lies in a value of the type, or is made along with it. One that was made elsewhere
// and handed in outlives its holder.
func (s *Set) owns(op *protocol.Op, holder *ir.Type) bool {
	for _, o := range op.Store.Objects {
		for o.Holder != nil && o.Node == nil && o.Holder.Type.Kind != ir.Invalid && o.Holder.Type.Pointee().Decl != holder.Decl {
			o = o.Holder
		}
		if o.Holder == nil && (o.Func == nil || !s.Program.MadeWith(o, holder)) {
			return false
		}
	}
	return true
}

// Loads returns the calls to a source that a Set's value is made of.
func Loads(set *protocol.Op) []*term.Term {
	return slices.DeleteFunc(protocol.Loads(set.Trace.Space, set.Value, set.Missed()), func(source *term.Term) bool { return source.Text == trace.Channel })
}

// holds reports whether a value has a part of the kind, other than as what a source was asked with.
func holds(value *term.Term, kind term.Kind) (found bool) {
	value.Walk(func(t *term.Term) bool {
		found = found || t.Kind == kind
		return t.Kind != term.Source && t.Holds(kind)
	})
	return found
}

// isMarker reports whether a Set stores nothing but the fact that it ran.
func isMarker(set *protocol.Op) bool {
	return !set.Value.Holds(term.Source, term.Param, term.Hit, term.Context, term.Bool, term.Captured, term.Global, term.Unknown, term.Turn)
}

// Absences returns the reads whose outcome decides that a Set runs.
func Absences(set *protocol.Op) []*term.Term {
	var sources []*term.Term
	space := set.Trace.Space
	for _, atom := range space.Atoms(set.When) {
		test := space.Term(atom)
		isSuccess := test.Kind == term.Equal && test.Args[0].Type.IsError() && space.Implies(set.When, space.Holds(atom))
		for _, source := range protocol.Loads(space, test, set.When) {
			if set.Miss != nil && source.Load.Order > set.Miss.Order && len(source.Load.Accesses) > 0 && !isSuccess && !writes(source) {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

func writes(source *term.Term) bool {
	return slices.ContainsFunc(source.Load.Accesses, func(a term.Access) bool { return a.Verb != sqltext.Read })
}

func isServed(get *protocol.Op) bool { return get.Served != logic.False }

func (s *Set) judgeSet(f *Family, set *protocol.Op) (Evidence, string) {
	payload, loads, gets := s.Payload(set), Loads(set), Sample(f.Gets)
	isRow := slices.ContainsFunc(loads, func(source *term.Term) bool { return len(source.Load.Accesses) > 0 && !source.Load.Accesses[0].Guessed })
	switch {
	case holds(set.Key, term.Random), holds(payload, term.Random) && (set.Miss == nil || len(loads) == 0):
		return NoEvidence, "it holds state under, or with, a random value"
	case isMarker(set):
		if len(Absences(set)) > 0 {
			return Proven, ""
		}
		return NoEvidence, "it holds markers"
	case s.isLive(payload, set.Store.Named) && (!isRow || payload.Kind != term.Source):
		return NoEvidence, "it holds connections, locks or workers"
	case isUndone(f, set):
		return NoEvidence, "the call that adds an entry removes it"
	case set.Miss != nil && isServed(set.Miss):
		return s.judgeFill(set, payload, loads, isRow)
	case set.Store.Named && s.WritesThrough(set) && slices.ContainsFunc(gets, isServed),
		len(loads) > 0 && slices.ContainsFunc(gets, func(get *protocol.Op) bool { return get.FallsBack && get.Trace != set.Trace }):
		return Proven, ""
	case !set.Store.Named:
	case len(loads) > 0 && len(f.Gets) == 0:
		return Warmed, ""
	case isRow || len(loads) > 0 && !slices.ContainsFunc(gets, failsOnMiss):
		return Presumed, ""
	case s.isOpenToCallers(set) && (set.Miss == nil || !s.isMutated(set)) && !slices.ContainsFunc(gets, failsOnMiss) && !set.Value.Holds(term.Hit) && !holds(set.Value, term.Source):
		return Presumed, ""
	}
	return NoEvidence, "no miss fills it, so it is the only copy of what it holds"
}

func (s *Set) judgeFill(set *protocol.Op, payload *term.Term, loads []*term.Term, isRow bool) (Evidence, string) {
	isMade := payload.Kind == term.Record && payload.Type.Kind != ir.Struct || payload.IsZero() || payload.Kind == term.List && len(loads) == 0
	isGiven := payload.Root().Kind == term.Param || payload.Root().Kind == term.Hit
	switch {
	case len(loads) == 0 && set.Value.Kind == term.Record && !holdsClock(set.Value) && s.isMutated(set), failsOnHit(set.Miss):
		return NoEvidence, "it holds state"
	case isMade && (len(loads) == 0 && (!set.Store.Named || !payload.Holds(term.Call, term.Repeat)) || !set.Store.Named && !isRow && !holdsClock(set.Value) && s.isMutated(set)):
		return NoEvidence, "it holds objects that are made on first use"
	case len(loads) == 0 && (isGiven && !s.isOpenToCallers(set) || !set.Store.Named && payload.Kind != term.Call && payload.Kind != term.Concat):
		return NoEvidence, "it holds what it is given"
	}
	return Proven, ""
}

func holdsClock(t *term.Term) bool { return holds(t, term.Clock) }

// isMutated reports whether code assigns to a field of the stored struct, which is then state and no copy.
func (s *Set) isMutated(set *protocol.Op) bool {
	return slices.ContainsFunc(s.Program.Fields(set.Value.Type), s.Program.IsAssigned)
}

// isLive reports whether a value is a thing that is used, and not read.
func (s *Set) isLive(value *term.Term, inCache bool) bool {
	isLive := func(t *ir.Type) bool {
		return catalog.IsLive(t) || t.Kind == ir.Function || t.Kind == ir.Interface && !t.IsAny() && !t.IsError() && !inCache
	}
	t := value.Type
	return isLive(t) || t.Element().Kind == ir.Chan || value.Kind != term.Decoded && slices.ContainsFunc(s.Program.Fields(t), func(field *ir.Symbol) bool {
		isSet := value.Kind != term.Record && field.Type.Kind != ir.Function || value.Entry(field.Name) != nil
		return isLive(field.Type) && isSet && !catalog.IsLock(field.Type) && field.Tag == ""
	})
}

// isUndone reports whether the function that sets an entry evicts it again whenever it returns.
func isUndone(f *Family, set *protocol.Op) bool {
	space := set.Trace.Space
	return slices.ContainsFunc(Sample(f.Evictions), func(evict *protocol.Op) bool {
		return evict.Trace == set.Trace && evict.Kind == trace.Evict && evict.Order > set.Order && evict.Key.Is(set.Key) && !evict.Later &&
			space.Implies(space.And(set.When, set.Trace.Returns), evict.When)
	})
}

// WritesThrough reports whether a Set stores what its function has just written to a source.
func (s *Set) WritesThrough(set *protocol.Op) bool {
	if slices.ContainsFunc(Loads(set), writes) {
		return true
	}
	stored := s.Payload(set)
	for stored.Kind == term.Record && !stored.Args[0].IsZero() || stored.Kind == term.Copy || stored.Kind == term.Spelled {
		stored = stored.Args[0]
	}
	return !stored.IsConstant() && slices.ContainsFunc(set.Trace.Events[:set.Order], func(e *trace.Event) bool {
		return s.IsWrite(e) && e.Precedes(set.Event) && e.Value.Find(stored.Kind, stored.Is) != nil
	})
}

// isOpenToCallers reports whether an operation lies in an exported function whose callers are not in view.
func (s *Set) isOpenToCallers(op *protocol.Op) bool {
	f := op.Trace.Func
	isUsed := op.Kind == trace.Set || isServed(op) && op.Variant == catalog.Ordinary && !failsOnMiss(op)
	return isUsed && s.Program.IsEntry(f) && token.IsExported(f.Symbol.Name) && !s.Program.IsReferenced(f) && !s.Program.RunsFromMain(f)
}

// failsOnMiss reports whether a lookup's function makes an error of its own when there is no entry.
func failsOnMiss(get *protocol.Op) bool {
	t := get.Trace
	missed := t.Space.And(t.Returns, t.Space.And(get.When, get.Found.Not()))
	return slices.ContainsFunc(t.Results, func(result *term.Term) bool {
		failure := t.Space.Given(result, missed)
		return failure.Kind == term.Failure && failure.Text != ""
	})
}

// failsOnHit reports whether a lookup's function has nothing to give but an error when there is an entry.
func failsOnHit(get *protocol.Op) bool {
	t := get.Trace
	return len(t.Results) == 1 && t.Results[0].Type.IsError() && t.Space.Given(t.Results[0], get.Served).Kind == term.Failure
}

// otherUse says what else than a cache the operations show the family to be, or is empty.
func (s *Set) otherUse(f *Family) string {
	isVariant := func(variant catalog.Variant) func(*protocol.Op) bool {
		return func(op *protocol.Op) bool { return op.Variant == variant }
	}
	storesRecord := func(set *protocol.Op) bool { return s.Payload(set).Type.Record() != nil }
	switch {
	case slices.ContainsFunc(f.Evictions, func(op *protocol.Op) bool { return op.Variant == catalog.Counts && op.Shape.IsWorded() }):
		return "it holds counters"
	case slices.ContainsFunc(f.Sets, isVariant(catalog.IfAbsent)) && f.First.Store.Remote:
		return "it holds locks"
	case slices.ContainsFunc(f.Gets, isVariant(catalog.Consumes)):
		return "a read removes the entry"
	case len(f.Gets) > 0 && !slices.ContainsFunc(f.Gets, isServed) && !slices.ContainsFunc(f.Sets, storesRecord):
		return "only the presence of an entry is read"
	}
	return ""
}
