package invalidation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// checkStrays reports an eviction or a lookup of a key that nothing stores, beside a family that it was meant for.
// It returns the families that such an eviction misses.
func checkStrays(p *rules.Pass) map[*family.Family]bool {
	missed := map[*family.Family]bool{}
	for _, op := range p.Strays {
		if isPattern(op) {
			p.Report(report.Defect, &family.Family{}, op, op.Site, "eviction of key %s takes the * literally; list the keys that match, and evict those", rules.Quoted(op)).
				StepTo(op, "it is evicted here")
			continue
		}
		isBeside := func(other *protocol.Op) bool {
			return other.Trace == op.Trace && op.Trace.Space.Implies(op.When, other.When)
		}
		if f := meantFor(p, op); f != nil && !slices.ContainsFunc(f.Evictions, isBeside) && !hasCompany(p, op) {
			p.Report(report.Defect, f, op, op.Site, "eviction of key %s misses the stored key %s; build both with one function", rules.Quoted(op), rules.Quoted(f.First)).
				StepTo(f.First, "the stored key is built here").StepTo(op, "the evicted one here")
			missed[f] = true
		}
	}
	for _, lone := range p.All {
		if get := lone.First; len(lone.Sets) == 0 && get.FallsBack && p.Program.Whole && len(get.Spellings) == 1 {
			if f := meantFor(p, get); f != nil && slices.ContainsFunc(f.Sets, func(set *protocol.Op) bool { return set.Trace == get.Trace }) {
				p.Report(report.Defect, f, get, get.Site, "lookup of key %s misses the stored key %s, so it never hits; build both with one function", rules.Quoted(get), rules.Quoted(f.First)).
					StepTo(f.First, "the stored key is built here").StepTo(get, "the one that is looked up here")
			}
		}
	}
	return missed
}

// isPattern reports whether a library's eviction of one key is given a glob.
func isPattern(op *protocol.Op) bool {
	if op.Store.Library.General || op.Key == nil || op.Key.Kind != term.Concat && op.Key.Kind != term.Const || len(op.Shape) == 0 {
		return false
	}
	last := op.Shape[len(op.Shape)-1]
	return last.Kind == keyshape.Literal && strings.HasSuffix(last.Text, "*")
}

// hasCompany reports whether the call that evicts a stray key also evicts one that is stored, as it does an old spelling.
func hasCompany(p *rules.Pass, stray *protocol.Op) bool {
	return slices.ContainsFunc(family.Sample(p.Program.Of(stray.Trace.Func).Ops), func(other *protocol.Op) bool {
		return other.Kind == trace.Evict && other.At == stray.At && !slices.Contains(p.Strays, other)
	})
}

// meantFor returns the cache in the operation's store whose key has all of its words, or nil. Another program may
// store keys of its own on a server, but not one so alike.
func meantFor(p *rules.Pass, op *protocol.Op) *family.Family {
	if op.Shape.Gap() != "" || p.IsTouched(op) || slices.ContainsFunc(op.Spellings, keyshape.Spelling.IsOpen) {
		return nil
	}
	words, candidates := op.Words(), p.InStore(op)
	for _, f := range candidates {
		own := f.First.Words()
		isAlike := !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(own, word) }) || !op.Store.Remote && len(candidates) == 1
		loads := slices.ContainsFunc(f.Gets, func(get *protocol.Op) bool { return get.Variant == catalog.Loads })
		if isAlike && (len(f.Sets) > 0 || loads) && (f.Is(family.Presumed) || f.First.Store.Named && slices.ContainsFunc(f.Gets, func(get *protocol.Op) bool { return get.FallsBack })) {
			return f
		}
	}
	return nil
}

// checkKeys reports the evictions that have the family's shape, and the wrong value in it.
func (j *judge) checkKeys() {
	for _, op := range j.family.Evictions {
		if op.Kind == trace.Flush {
			j.checkFlush(op)
		}
		if op.Kind != trace.Evict || len(j.family.Sets) == 0 || op.Shape.Gap() != "" || !j.family.Spells(op, keyshape.Spelling.Same) || j.hasTwin(op) {
			continue
		}
		if why := j.mismatch(op); why != "" {
			j.Report(report.Defect, j.family, op, placeOf(op.Event), "eviction of key %s misses the stored key %s: %s; evict the key that is stored", rules.Quoted(op), rules.Quoted(j.family.First), why).
				StepTo(j.family.First, "the stored key is built here").StepTo(op, "the evicted one here")
		}
	}
}

// hasTwin reports whether the function evicts the family under another key as well, which may be the right one.
func (j *judge) hasTwin(op *protocol.Op) bool {
	return slices.ContainsFunc(j.family.Evictions, func(other *protocol.Op) bool {
		return other.Trace == op.Trace && (other.Key == nil || !other.Key.Is(op.Key)) && op.Trace.Space.Possible(op.When, other.When)
	})
}

// mismatch says why an eviction cannot reach the entry that it is for, or is empty.
func (j *judge) mismatch(op *protocol.Op) string {
	stored := j.family.First
	if a, b := op.Key.Type, stored.Key.Type; !op.Store.Remote && a.IsConcrete() && b.IsConcrete() && a.Kind != b.Kind && a.Pointee().Kind != b.Pointee().Kind && !a.Generic && !b.Generic && op.Key.Kind != term.Tuple && len(j.InStore(op)) == 1 && j.allKeys(func(other *protocol.Op) bool { return other.Key.Type.Kind == b.Kind }) {
		return "it is of type " + a.String() + ", and that one of type " + b.String()
	}
	if len(op.Spellings) == 1 && j.allKeys(func(other *protocol.Op) bool { return qualifies(other, op) }) {
		return "it lacks the part that qualifies the name"
	}
	holes, want := op.Shape.Holes(), stored.Shape.Holes()
	if len(holes) != len(want) {
		return ""
	}
	for i, hole := range holes {
		at := func(other *protocol.Op) *term.Term {
			if others := other.Shape.Holes(); len(others) == len(holes) {
				return others[i]
			}
			return term.Nil
		}
		switch {
		case i < len(holes)-1 && !hole.Is(want[i]) && hole.Root().Kind != term.Param, hole.Kind == term.Elem && hole.Args[1].Kind == term.Const && !hole.Is(want[i]):
			return "" // it names another index
		case hole.Kind == term.Param && !hole.Folded && j.allKeys(func(other *protocol.Op) bool { return at(other).Folded }):
			return "that one is in one letter case"
		case hole.Kind == term.Field && hole.Symbol != nil && len(j.family.Gets) == 0 && j.allKeys(func(other *protocol.Op) bool { return isOtherField(at(other), hole) }):
			return "it has " + hole.Symbol.String() + " where that one has " + want[i].Symbol.String()
		}
		if why := j.wrongColumn(op, hole, want[i]); why != "" {
			return why
		}
	}
	return ""
}

func (j *judge) allKeys(test func(*protocol.Op) bool) bool {
	return !slices.ContainsFunc(j.family.Ops(), func(op *protocol.Op) bool { return !test(op) })
}

// qualifies reports whether a stored key may add another field of the very record that an eviction takes one field of.
func qualifies(stored, evicted *protocol.Op) bool {
	holes := evicted.Shape.Holes()
	return len(holes) > 0 && len(stored.Spellings) > 1 && slices.ContainsFunc(stored.Shape.Holes(), func(hole *term.Term) bool {
		return isOtherField(hole, holes[len(holes)-1]) && !slices.ContainsFunc(holes, func(own *term.Term) bool { return own.Text == hole.Text })
	})
}

func isOtherField(a, b *term.Term) bool {
	return a.Kind == term.Field && b.Kind == term.Field && a.Symbol != nil && b.Symbol != nil && a.Symbol.OwnerID() == b.Symbol.OwnerID() && a.Symbol.Name != b.Symbol.Name
}

// A column is one of a table.
type column struct {
	table, name string
	guessed     bool
}

// columnOf returns the column that the family's loader compares a part of its key with.
func (j *judge) columnOf(hole *term.Term) (column, bool) {
	for _, read := range j.family.Reads {
		for _, filter := range read.Filters {
			if read.Set.Trace == j.family.First.Trace && filter.Value.Is(hole) {
				return column{read.Table, filter.Column, read.Guessed}, true
			}
		}
	}
	return column{}, false
}

// wrongColumn compares the column that a write finds its rows by with the one that the family is keyed by.
func (j *judge) wrongColumn(op *protocol.Op, hole, stored *term.Term) string {
	keyed, ok := j.columnOf(stored)
	if op.Store.Library.Indexed {
		name := cmp.Or(op.Subkey, term.Nil).Find(term.Const, func(*term.Term) bool { return true })
		if ok = name != nil && len(j.family.Reads) > 0 && !strings.Contains(name.Text, ","); ok {
			keyed = column{table: j.family.Reads[0].Table, name: sqltext.Snake(name.Text)}
		}
	}
	if !ok {
		return ""
	}
	var why string
	for _, change := range j.changes {
		if change.Trace != op.Trace || !change.Precedes(op.Event) {
			continue
		}
		sameTable := sqltext.TableID(change.Table) == sqltext.TableID(keyed.table)
		for _, filter := range change.Filters {
			sameColumn := sqltext.ColumnID(filter.Column) == sqltext.ColumnID(keyed.name)
			switch {
			case filter.Value.Is(hole) && sameColumn && (sameTable || !naming.IsIdentity(filter.Column, "")):
				return ""
			case filter.Value.Is(hole) && !keyed.guessed && (sameTable || sameColumn):
				why = "it has the value of " + change.Table + "." + filter.Column + ", and that one of " + keyed.table + "." + keyed.name
			case sameTable && sameColumn && filter.Value.Kind == term.Param && hole.Kind == term.Param:
				why = "it has " + hole.String() + " where the write has " + filter.Value.String()
			}
		}
	}
	return why
}

// checkFlush reports, once, a flush after a write to the one row that the key names.
func (j *judge) checkFlush(op *protocol.Op) {
	holes := j.family.First.Shape.Holes()
	if len(holes) != 1 || slices.ContainsFunc(j.Findings, func(f *rules.Finding) bool { return f.Op.Kind == trace.Flush && f.Op.Store.MayBe(op.Store) }) {
		return
	}
	for _, e := range op.Trace.Events[:op.Order] {
		for _, a := range e.Accesses {
			isOne := len(a.Filters) == 1 && naming.IsIdentity(a.Filters[0].Column, "") && a.Filters[0].Value.Kind == term.Param && a.Filters[0].Value.Type.Kind != ir.Slice
			if isOne && e.Precedes(op.Event) && j.isKeyedByRow(a.Table, holes[0]) {
				j.Report(report.Contract, j.family, op, placeOf(op.Event), "a change to one row of %s clears the whole cache; evict key %s alone", a.Table, rules.Quoted(j.family.First)).
					Step(e.At, "one row is written here")
				return
			}
		}
	}
}

// isKeyedByRow reports whether the family has one entry for each id of a table, and its store has no other family.
func (j *judge) isKeyedByRow(table string, hole *term.Term) bool {
	if len(j.InStore(j.family.First)) > 1 {
		return false
	}
	if keyed, ok := j.columnOf(hole); ok && !keyed.guessed {
		return sqltext.TableID(keyed.table) == sqltext.TableID(table) && naming.IsIdentity(keyed.name, "")
	}
	return len(j.family.Tables()) == 0 && slices.Contains(j.family.First.Words(), sqltext.TableID(table))
}

// checkEvents reports an eviction that ignores the version which its event carries.
func (j *judge) checkEvents() {
	versionOf := func(t *ir.Type) *ir.Symbol {
		fields := j.Program.Fields(t)
		if i := slices.IndexFunc(fields, naming.IsRecordVersion); i >= 0 {
			return fields[i]
		}
		return nil
	}
	if len(j.family.Sets) == 0 || versionOf(j.Payload(j.family.Sets[0]).Type) == nil {
		return
	}
	for _, op := range j.family.Evictions {
		for _, hole := range op.Shape.Holes() {
			if op.Kind != trace.Evict || hole.Kind != term.Field || op.Trace.Summary.Writes {
				continue
			}
			event := hole.Args[0].Type.Pointee()
			version := versionOf(event)
			isCompared := slices.ContainsFunc(op.Trace.Space.Tests(op.When), func(test *term.Term) bool { return test.Holds(term.Hit) })
			if version != nil && len(j.Program.Fields(event)) <= maxEventFields && event.ID != j.Payload(j.family.Sets[0]).Type.Pointee().ID && !isCompared && op.When != logic.False {
				j.Report(report.Contract, j.family, op, op.Site, "eviction of key %s ignores %s, so a late event drops a current entry; evict only older ones", rules.Quoted(op), version)
			}
		}
	}
}

// maxEventFields is the most fields of a struct that only tells which version of which record there now is.
const maxEventFields = 3

// checkRenames reports a write that changes the column of the key, after which only the new key is kept current.
func (j *judge) checkRenames() {
	holes := j.family.First.Shape.Holes()
	if len(holes) == 0 || j.family.First.Store.Library.Indexed {
		return
	}
	keyed, ok := j.columnOf(holes[len(holes)-1])
	if !ok || naming.IsIdentifier(keyed.name) {
		return
	}
	for _, change := range j.changes {
		if change.Verb != sqltext.Update || change.Columns != nil && !slices.ContainsFunc(change.Columns, func(c string) bool { return sqltext.ColumnID(c) == sqltext.ColumnID(keyed.name) }) {
			continue
		}
		if op := j.keepsOldKey(change, keyed.name, j.Program.Of(change.Trace.Func), maxRenameDepth); op != nil {
			j.Report(report.Defect, j.family, op, placeOf(op.Event), "key %s has the new %s that is written to %s, so the entry under the old one stays; evict that too", rules.Quoted(op), keyed.name, change.Table).
				About(change.Table).Step(change.At, "the row is renamed here").StepTo(op, "only the new key is touched here")
			return
		}
	}
}

// maxRenameDepth is the most calls from the function that gives a record its new name to the write.
const maxRenameDepth = 2

// keepsOldKey returns an operation on the new key, in a function that renames the row and has none on another key.
func (j *judge) keepsOldKey(change family.Change, name string, f *protocol.Function, depth int) *protocol.Op {
	for _, e := range f.All(trace.Write) {
		renamed := newValue(e, name)
		if e.At.Node != change.At.Node || renamed == nil {
			continue
		}
		var onNew *protocol.Op
		for _, op := range f.Ops {
			holes := op.Shape.Holes()
			switch {
			case op.Kind == trace.Get || !op.Store.MayBe(j.family.First.Store) || op.Kind != trace.Flush && !j.family.Spells(op, keyshape.Spelling.Same) || op.Miss != nil:
			case len(holes) > 0 && holes[len(holes)-1].Is(renamed):
				onNew = op
			default:
				return nil
			}
		}
		if slices.ContainsFunc(f.All(trace.Call), j.keeps) {
			return nil
		}
		return onNew
	}
	for _, call := range j.Program.Calls(f.Func) {
		if depth > 0 && slices.ContainsFunc(call.Value.Args, func(arg *term.Term) bool { return arg.Type.Record() != nil }) {
			if op := j.keepsOldKey(change, name, j.Program.Within(call.Trace.Func, f), depth-1); op != nil {
				return op
			}
		}
	}
	return nil
}

// newValue returns what a write sets a column to, if that is shown to differ from what the row had.
func newValue(write *trace.Event, name string) *term.Term {
	is := func(column string) bool { return sqltext.ColumnID(column) == sqltext.ColumnID(name) }
	for _, a := range write.Accesses {
		for _, set := range a.Sets {
			isFilter := slices.ContainsFunc(a.Filters, func(filter term.Binding) bool { return filter.Value.Is(set.Value) })
			if is(set.Column) && !isFilter && !set.Value.IsConstant() && (set.Value.Kind != term.Field || !strings.EqualFold(set.Value.Text, name)) {
				return set.Value
			}
		}
	}
	var renamed *term.Term
	write.Value.Find(term.Record, func(record *term.Term) bool {
		for _, entry := range record.Args[1:] {
			if is(entry.Text) && record.Args[0].Holds(term.Source, term.Hit) && !entry.Args[0].IsConstant() {
				renamed = entry.Args[0]
			}
		}
		return renamed != nil
	})
	return renamed
}
