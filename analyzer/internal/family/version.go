package family

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// tellsVersion reports whether a term is, or is computed from, something that changes with its record.
func (s *Set) tellsVersion(t *term.Term) (tells bool) {
	t.Walk(func(part *term.Term) bool {
		isNamed := part.Kind == term.Field || part.Kind == term.Param || part.Kind == term.Source
		tells = tells || !part.IsConstant() && naming.TellsVersion(part.Name) || isNamed && naming.TellsVersion(part.Text) ||
			part.Kind == term.Field && part.Symbol != nil && s.Words.IsDeclaredVersion(part.Symbol)
		return part.Kind != term.Source && !part.IsStep()
	})
	return tells
}

// HasVersionInKey reports whether a new version of the record has a new key.
func (s *Set) HasVersionInKey(op *protocol.Op) bool {
	isVersion := func(field *ir.Symbol) bool {
		return naming.TellsVersion(field.Name) || s.Words.IsDeclaredVersion(field)
	}
	return slices.ContainsFunc(op.Shape.Holes(), func(hole *term.Term) bool {
		return hole.Root().Kind != term.Global && (s.tellsVersion(hole) || slices.ContainsFunc(s.Program.Fields(hole.Type), isVersion) ||
			!hole.IsStep() && slices.ContainsFunc(s.Names(op, hole), naming.TellsVersion))
	})
}

// current returns the condition that a lookup's hit was compared with its source's version, and found current.
func (s *Set) current(get *protocol.Op) logic.Cond {
	space := get.Trace.Space
	isHit := func(t *term.Term) bool {
		return t.Find(term.Hit, func(hit *term.Term) bool { return hit.Lookup == get.Lookup }) != nil
	}
	isCopy := func(t *term.Term) bool { return protocol.Holds(space, t, get.Lookup) != logic.False }
	isFresh := func(t *term.Term) bool {
		return !t.IsConstant() && !isCopy(t) && !holdsClock(t) && t.Root().Kind != term.Global
	}
	current := logic.False
	for _, atom := range space.Atoms(get.Served) {
		test, holds := space.Term(atom), space.Holds(atom)
		if !isHit(test) {
			continue
		}
		isVersion := (test.Kind == term.Equal || test.Kind == term.Less) && slices.ContainsFunc(test.Args, s.tellsVersion)
		switch {
		case isVersion && test.Kind == term.Less && isCopy(test.Args[0]) && isFresh(test.Args[1]):
			current = space.Or(current, holds.Not())
		case isVersion && (isCopy(test.Args[0]) && isFresh(test.Args[1]) || isCopy(test.Args[1]) && isFresh(test.Args[0])):
			current = space.Or(current, holds)
		case s.asksSource(test, isHit):
			// What unread code makes of the hit's version is not known, so either outcome may mean that it is current.
			if space.Implies(get.Served, holds.Not()) {
				holds = holds.Not()
			}
			current = space.Or(current, holds)
		}
	}
	return current
}

// asksSource reports whether a test is on the answer of a source that was told the hit's version.
func (s *Set) asksSource(test *term.Term, isHit func(*term.Term) bool) bool {
	return test.Find(term.Source, func(source *term.Term) bool {
		return !source.Type.IsError() && source.Find(term.Field, func(field *term.Term) bool { return s.tellsVersion(field) && isHit(field) }) != nil
	}) != nil
}

// IsChecked reports whether every hit that a lookup serves is known to be current.
func (s *Set) IsChecked(get *protocol.Op) bool {
	return s.HasVersionInKey(get) || isServed(get) && get.Trace.Space.Implies(get.Served, s.current(get))
}

// Freshness says how the family's hits are known to be current enough, or is empty.
func (s *Set) Freshness(f *Family) string {
	switch {
	case f.Declared.Stale != "":
		return "stale for up to " + f.Declared.Stale
	case s.HasVersionInKey(f.First):
		return "in the key"
	case slices.ContainsFunc(f.Gets, isServed) && !slices.ContainsFunc(f.Gets, func(get *protocol.Op) bool { return isServed(get) && !s.IsChecked(get) }):
		return "checked on each hit"
	}
	return ""
}
