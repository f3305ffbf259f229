package keycollision

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/inventory"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// maxReadDistance is the most events between a lookup and the reading of its hit.
const maxReadDistance = 200

// readAs returns the events by which a lookup's hit is asserted or decoded to a type.
func readAs(get *protocol.Op) []*trace.Event {
	after := get.Trace.Events[get.Order:]
	return slices.DeleteFunc(slices.Clone(after[:min(len(after), maxReadDistance)]), func(e *trace.Event) bool {
		return e.Kind != trace.ReadAs || e.Value.Find(term.Hit, func(hit *term.Term) bool { return hit.Lookup == get.Lookup }) == nil
	})
}

func isKnown(t *ir.Type) bool { return t.IsConcrete() && !t.Generic }

// mayCollide reports whether two fills can have one key. Text that is all of a key may have been built to differ.
func mayCollide(a, b *protocol.Op) bool {
	isGiven := func(op *protocol.Op) bool {
		return op.Shape.Gap() != "" || slices.ContainsFunc(op.Spellings, keyshape.Spelling.IsOpen) || !op.Shape.IsWorded() && op.Store.Remote || op.Subkey != nil
	}
	return a.Site.Node != b.Site.Node && a.Store.MayBe(b.Store) && !isGiven(a) && !isGiven(b) && keyshape.Any(a.Spellings, b.Spellings, keyshape.Spelling.Same) &&
		!a.Key.Holds(term.Digest) && (a.Key.Kind != term.Record || a.Key.Type.ID == b.Key.Type.ID && !hasConstant(a.Key)) && (a.Key.Kind != term.Tuple || !a.Key.Holds(term.Const))
}

func hasConstant(record *term.Term) bool {
	return slices.ContainsFunc(record.Args[1:], func(entry *term.Term) bool { return entry.Args[0].Kind == term.Const })
}

// checkTypes reports a hit that is read as another type than is stored, and one shape that holds two types.
func checkTypes(p *rules.Pass, f *family.Family) bool {
	for _, get := range f.Gets {
		reads := readAs(get)
		for _, set := range family.Sample(f.Sets) {
			if read, stored := misread(get, set, reads); read != nil {
				at := get.Site
				if set.Miss == get {
					at = rules.Outside(set, get.At)
				}
				p.Report(report.Defect, f, get, at, "key %s is read as %s but holds %s; store the type that is read", rules.Quoted(get), read.Value.Type, stored).
					StepTo(set, "it is stored here").Step(read.At, "it is read here")
				return true
			}
		}
	}
	for i, second := range f.Sets {
		for _, first := range family.Sample(f.Sets[:i]) {
			a, b := p.Payload(first), p.Payload(second)
			if differ(a, b) && mayCollide(first, second) && !readsBoth(f, a.Type, b.Type) {
				p.Report(report.Defect, f, second, second.Site, "key %s holds both %s and %s; give each its own prefix", rules.Quoted(second), a.Type.Pointee(), b.Type.Pointee()).
					StepTo(first, "%s is stored here", a.Type.Pointee()).StepTo(second, "%s is stored here", b.Type.Pointee())
				return true
			}
		}
	}
	return false
}

// differ reports whether two values are of types that cannot be read as each other. A constant may mark an absence.
func differ(a, b *term.Term) bool {
	isData := func(t *term.Term) bool {
		return isKnown(t.Type) && !t.IsConstant() && !t.IsZero() && t.Root().Kind != term.Global && !t.Holds(term.Hit) && t.Text != "lookup"
	}
	x, y := a.Type.Pointee(), b.Type.Pointee()
	if !isData(a) || !isData(b) || x.ID == y.ID || x.Record() != nil && y.Record() != nil && x.Kind == y.Kind && x.Record().Name == y.Record().Name {
		return false
	}
	return x.Record() != nil && !y.IsText() || y.Record() != nil && !x.IsText() || (x.Record() != nil || y.Record() != nil) && a.Kind != term.Source && b.Kind != term.Source &&
		a.Kind != term.Param && b.Kind != term.Param
}

func readsBoth(f *family.Family, a, b *ir.Type) bool {
	return slices.ContainsFunc(f.Gets, func(get *protocol.Op) bool {
		is := func(t *ir.Type) func(*trace.Event) bool {
			return func(e *trace.Event) bool { return e.Value.Type.Pointee().ID == t.Pointee().ID }
		}
		return slices.ContainsFunc(readAs(get), is(a)) && slices.ContainsFunc(readAs(get), is(b))
	})
}

// misread returns an assertion that fails for what an in-process store hands back, if no other succeeds.
func misread(get, set *protocol.Op, reads []*trace.Event) (*trace.Event, *ir.Type) {
	if get.Store.Library.Sharing != catalog.Shares || !get.Store.MayBe(set.Store) {
		return nil, nil
	}
	var failing *trace.Event
	var held *ir.Type
	for _, e := range reads {
		stored := partOf(set, e.Value)
		switch {
		case stored == nil || e.Value.Kind == term.Decoded || !isKnown(stored.Type) || !isKnown(e.Value.Type) || stored.IsConstant():
		case stored.Type.ID == e.Value.Type.ID && e.Value.Kind == term.Hit && len(reads) > 1 && failing == nil && stored.Kind == term.Record:
		case stored.Type.ID == e.Value.Type.ID:
			return nil, nil
		case stored.Type.Pointee().ID == e.Value.Type.Pointee().ID:
			failing, held = e, stored.Type
		}
	}
	return failing, held
}

// partOf returns the part of a stored value that a path from its hit leads to, or nil.
func partOf(set *protocol.Op, path *term.Term) *term.Term {
	switch path.Kind {
	case term.Hit:
		return set.Trace.Space.Given(set.Value, set.Missed())
	case term.Field:
		if owner := partOf(set, path.Args[0]); owner != nil && owner.Entry(path.Text) != nil {
			return owner.Entry(path.Text).Args[0]
		}
	}
	return nil
}

// checkKeyTypes reports a pointer and what it points to as keys of one store, which never equal each other.
func checkKeyTypes(p *rules.Pass, f *family.Family) {
	for _, get := range f.Gets {
		for _, set := range family.Sample(f.Sets) {
			a, b := get.Key.Type, set.Key.Type
			if isKnown(a) && isKnown(b) && a.ID != b.ID && a.Pointee().ID == b.Pointee().ID && !get.Store.Remote {
				p.Report(report.Defect, f, set, set.Site, "key %s is of type %s where it is stored and %s where it is read, so it never hits; use one type", rules.Quoted(set), b, a).
					StepTo(get, "it is read here").StepTo(set, "it is stored here")
				return
			}
		}
	}
}

// checkLoaders reports two fills that ask different questions with the same key.
func checkLoaders(p *rules.Pass, f *family.Family) {
	for i, second := range f.Sets {
		for _, first := range family.Sample(f.Sets[:i]) {
			if first.Miss == nil || second.Miss == nil || first.Store.Library.Indexed || !mayCollide(first, second) || first.Trace == second.Trace {
				continue
			}
			if a, b := questionOf(first), questionOf(second); a.source != nil && b.source != nil && a.differsFrom(b) {
				p.Report(report.Defect, f, second, second.Site, "key %s is filled both by %s and by %s; give each its own prefix", rules.Quoted(second), a.name, b.name).
					Step(a.source.At, "one loads here").Step(b.source.At, "the other loads here").StepTo(second, "both store under this key")
				return
			}
		}
	}
}

// A question is what a fill asks its source with the last part of its key.
type question struct {
	source *term.Term
	name   string
	// table and column are empty unless the source is a database in view.
	table, column string
}

func questionOf(set *protocol.Op) question {
	holes, loads := set.Miss.Shape.Holes(), family.Loads(set)
	if len(holes) == 0 || len(loads) != 1 || !keyshape.Any(set.Spellings, set.Miss.Spellings, keyshape.Spelling.Same) || !set.Key.Is(set.Miss.Key) {
		return question{}
	}
	q, last := question{source: loads[0], name: inventory.Loader(set, loads[0])}, holes[len(holes)-1]
	for _, a := range q.source.Load.Accesses {
		for _, filter := range a.Filters {
			if filter.Value.Is(last) && !a.Guessed {
				return question{q.source, a.Table + "." + filter.Column, sqltext.TableID(a.Table), sqltext.ColumnID(filter.Column)}
			}
		}
	}
	if q.source.Symbol == nil || !q.source.Symbol.Abstract || !slices.ContainsFunc(q.source.Args, last.Is) {
		return question{}
	}
	return q
}

func (q question) differsFrom(other question) bool {
	if q.table != "" && other.table != "" {
		return q.table != other.table || q.column != other.column
	}
	return q.table == other.table && q.source.Symbol.ID != other.source.Symbol.ID && q.source.Symbol.Type.ID == other.source.Symbol.Type.ID
}
