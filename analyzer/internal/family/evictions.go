package family

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// Spells reports whether a test holds for the key of an operation and that of one of the family's.
func (f *Family) Spells(op *protocol.Op, test func(a, b keyshape.Spelling) bool) bool {
	passes := func(own *protocol.Op) bool { return keyshape.Any(own.Spellings, op.Spellings, test) }
	return slices.ContainsFunc(f.Gets, passes) || slices.ContainsFunc(f.Sets, passes)
}

// attach gives an eviction to the families whose entries it may reach.
func (s *Set) attach(op *protocol.Op) {
	reached := s.InStore(op)
	if op.Kind != trace.Flush && !op.Store.Library.Indexed {
		reached = s.reachedBy(op)
	}
	for _, f := range reached {
		f.Evictions = append(f.Evictions, op)
	}
	if len(reached) == 0 && op.Kind == trace.Evict {
		s.Strays = append(s.Strays, op)
	} else if op.Kind == trace.Touch {
		s.touched = append(s.touched, op)
	}
}

// IsTouched reports whether a counter, a list or a script has the operation's key.
func (s *Set) IsTouched(op *protocol.Op) bool {
	return slices.ContainsFunc(s.touched, func(touch *protocol.Op) bool {
		return (touch.Store.MayBe(op.Store) || touch.Store.Remote && op.Store.Remote) && keyshape.Any(touch.Spellings, op.Spellings, keyshape.Spelling.MayEqual)
	})
}

// reachedBy returns the families that have the eviction's very shape, or failing that, those whose keys it can spell.
func (s *Set) reachedBy(op *protocol.Op) []*Family {
	var reached []*Family
	for _, spelling := range op.Spellings {
		for _, f := range s.byShape[spelling.Outline()] {
			if !slices.Contains(reached, f) && s.mayShareStore(f, op) {
				reached = append(reached, f)
			}
		}
	}
	if len(reached) > 0 && !slices.ContainsFunc(op.Spellings, keyshape.Spelling.IsOpen) && op.Shape.IsWorded() {
		return reached
	}
	candidates := s.InStore(op)
	if op.Store.Remote && op.Shape.IsWorded() {
		candidates = s.All
	}
	isAny := slices.ContainsFunc(op.Spellings, keyshape.Spelling.IsBare) && op.Key.Type.Kind != ir.Number && (len(reached) == 0 || op.Shape.Gap() != "")
	for _, f := range candidates {
		isComparable := f.First.Shape.IsWorded() || f.class == s.classes[op.Store]
		if (isAny || isComparable && f.Spells(op, keyshape.Spelling.MayEqual)) && !slices.Contains(reached, f) && s.mayShareStore(f, op) {
			reached = append(reached, f)
		}
	}
	return reached
}

// mayShareStore also holds for two clients of a server, and for stores of one type that nothing in view tells apart.
func (s *Set) mayShareStore(f *Family, op *protocol.Op) bool {
	return slices.ContainsFunc(f.Ops(), func(own *protocol.Op) bool {
		switch {
		case s.classes[own.Store] == s.classes[op.Store]:
			return true
		case own.Store.Remote && op.Store.Remote:
			return op.Shape.IsWorded()
		}
		return (!own.Store.IsBound() || !op.Store.IsBound()) && own.Store.Term.Type.ID == op.Store.Term.Type.ID && !areSiblings(own.Store.Term, op.Store.Term)
	})
}

// areSiblings reports whether two stores are fields of one struct, which would not have two if they were one store.
func areSiblings(a, b *term.Term) bool {
	for a.IsStep() && b.IsStep() && a.Text == b.Text {
		a, b = a.Args[0], b.Args[0]
	}
	return a.Symbol != nil && b.Symbol != nil && a.Symbol.OwnerID() == b.Symbol.OwnerID()
}
