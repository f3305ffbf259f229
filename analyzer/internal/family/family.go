// Package family groups a program's operations into key families, one for each key shape in each store, and tells
// the caches among them from locks, counters and logins.
package family

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/link"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// A Family is one key shape in one store.
type Family struct {
	ID string
	// Name is that of the field or variable that holds the store.
	Name string
	// First is the operation that best shows the key and the store.
	First      *protocol.Op
	Gets, Sets []*protocol.Op
	// Evictions drop or change an entry, or may: their keys are not all known.
	Evictions []*protocol.Op

	Evidence Evidence
	// NotCache says what the family was taken for, if it has no Evidence.
	NotCache string
	// Memo is set if its values are computed, and not loaded.
	Memo     bool
	Declared Declared
	Reads    []Read
	TTL      TTL

	class int
}

// Declared is what directives say of a family.
type Declared struct {
	Cache, NotCache bool
	Scope, Stale    string
}

// Ops returns the lookups and the fills.
func (f *Family) Ops() []*protocol.Op { return slices.Concat(f.Gets, f.Sets) }

// Is reports whether the family has at least that much evidence of being a cache.
func (f *Family) Is(least Evidence) bool { return f.Evidence >= least }

// IsRemote reports whether some of its entries leave the process.
func (f *Family) IsRemote() bool {
	return slices.ContainsFunc(f.Ops(), func(op *protocol.Op) bool { return op.Store.Remote })
}

// Set is the families of a program.
type Set struct {
	Program *link.Program
	Words   *naming.Vocabulary
	All     []*Family
	// Strays are the evictions that match no family.
	Strays []*protocol.Op

	of      map[*trace.Event]*Family
	lookups map[*term.Lookup]*protocol.Op
	classes map[*trace.Store]int
	byClass map[int][]*Family
	byShape map[string][]*Family
	touched []*protocol.Op
	writes  map[string][]Write
}

// Of returns the family of a lookup or a fill, or nil.
func (s *Set) Of(e *trace.Event) *Family { return s.of[e] }

// Lookup returns the Get that a hit came from, or nil.
func (s *Set) Lookup(l *term.Lookup) *protocol.Op { return s.lookups[l] }

// InStore returns the families of the store that an operation acts on.
func (s *Set) InStore(op *protocol.Op) []*Family { return s.byClass[s.classes[op.Store]] }

// Group finds the families of a linked program.
func Group(p *link.Program, words *naming.Vocabulary) *Set {
	s := &Set{
		Program: p, Words: words, of: map[*trace.Event]*Family{}, lookups: map[*term.Lookup]*protocol.Op{},
		byClass: map[int][]*Family{}, byShape: map[string][]*Family{},
	}
	var entries, others []*protocol.Op
	for _, f := range p.Functions {
		for _, op := range f.Ops {
			switch {
			case s.isUnusedWrapper(op):
			case op.Kind != trace.Get && op.Kind != trace.Set:
				others = append(others, op)
			case !op.Store.IsLocal() || f.Func.Name == "main" || op.Store.Library == catalog.Runtime:
				entries = append(entries, op)
			}
		}
	}
	s.classes = storeClasses(slices.Concat(entries, others))
	for _, members := range s.partition(entries) {
		s.add(members)
	}
	for _, op := range others {
		s.attach(op)
	}
	for _, f := range s.All {
		s.describe(f)
	}
	return s
}

// isUnusedWrapper reports whether an operation lies in a general function that nothing calls, and is only a way to
// reach the store, with no load of its own.
func (s *Set) isUnusedWrapper(op *protocol.Op) bool {
	if !s.Program.IsEntry(op.Trace.Func) || !protocol.IsForwarded(s.Program.Wiring, op) {
		return false
	}
	fills := op.Fills
	if op.Kind == trace.Set {
		fills = []*protocol.Op{op}
	}
	return op.Trace.Func.Symbol.Type.Generic || op.Store.Term.Root().Type.Generic || !slices.ContainsFunc(fills, func(set *protocol.Op) bool {
		return set.Value.Find(term.Source, func(source *term.Term) bool { return source.Symbol != nil && source.Symbol.ID != "" }) != nil
	})
}

func (s *Set) add(members []*protocol.Op) {
	f := &Family{First: slices.MaxFunc(members, func(a, b *protocol.Op) int { return telling(a) - telling(b) })}
	f.class, s.All = s.classes[f.First.Store], append(s.All, f)
	appendOnce := func(families []*Family) []*Family {
		if len(families) > 0 && families[len(families)-1] == f {
			return families
		}
		return append(families, f)
	}
	for _, op := range members {
		if s.of[op.Event] = f; op.Kind == trace.Get {
			f.Gets, s.lookups[op.Lookup] = append(f.Gets, op), op
		} else {
			f.Sets = append(f.Sets, op)
		}
		s.byClass[s.classes[op.Store]] = appendOnce(s.InStore(op))
		for _, spelling := range op.Spellings {
			s.byShape[spelling.Outline()] = appendOnce(s.byShape[spelling.Outline()])
		}
	}
}

// telling ranks an operation by how well it shows its family.
func telling(op *protocol.Op) (rank int) {
	for _, holds := range []bool{op.Shape.Gap() == "", len(op.Shape.Holes()) > 0, len(op.Fills) > 0, op.Kind == trace.Get} {
		if rank *= 2; holds {
			rank++
		}
	}
	return rank
}

// maxSample is the most operations of one family that each of its others is compared with.
const maxSample = 64

// Sample keeps the comparison of pairs linear in the size of a family.
func Sample(ops []*protocol.Op) []*protocol.Op { return ops[:min(len(ops), maxSample)] }
