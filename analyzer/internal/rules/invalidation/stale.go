package invalidation

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"time"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
	"github.com/cachevet/cachevet/analyzer/report"
)

// A lapse is a step, a write or a call that leads to one, after which some entry point keeps nothing current.
type lapse struct {
	family.Change
	step *trace.Event
	// early is the eviction that comes before it instead, or nil.
	early *trace.Event
}

// A climb follows writes up to the entry points.
type climb struct {
	*judge
	escapes, cares map[*ir.Func]bool
	visited        map[*trace.Event]bool
	lapses         []lapse
	// kept has, for each table, a step after which the family is kept current.
	kept map[string]*trace.Event
	// careful are the functions that have such a step.
	careful                 map[*ir.Func]bool
	evictsOnInsert, isHabit bool
}

// checkWrites reports the writes that leave the family stale.
func (j *judge) checkWrites() {
	if j.Freshness(j.family) != "" || !j.Program.Whole && !j.isPrivate() {
		return
	}
	c := &climb{judge: j, escapes: map[*ir.Func]bool{}, cares: map[*ir.Func]bool{}, visited: map[*trace.Event]bool{}, kept: map[string]*trace.Event{}, careful: map[*ir.Func]bool{}}
	for _, change := range j.changes {
		if j.excused[change.Event] || isOfNewRow(change.Event, change) || j.isOwnLoad(change) {
			continue
		}
		before := len(c.lapses)
		c.visit(change, change.Event)
		if len(c.lapses)-before > maxCareless {
			c.lapses = c.lapses[:before]
			continue
		}
		c.noteKept(change, change.Event, map[*ir.Func]bool{})
	}
	causes := c.causes()
	// Where most writers evict nothing, the entries are meant to be stale for a time, or are kept current in a way that is not seen.
	if c.isHabit = len(causes) > max(2*maxCareless, len(c.careful)); c.isHabit {
		causes = causes[:1]
	}
	for _, l := range causes {
		if !c.report(l) {
			return
		}
	}
}

// maxCareless is the most callers of one write that can each have forgotten to evict. With more, the write is taken
// for one that readers need not see.
const maxCareless = 3

// causes returns one lapse for each function. The back ends of one interface count as one.
func (c *climb) causes() []lapse {
	seen := map[string]bool{}
	return slices.DeleteFunc(c.lapses, func(l lapse) bool {
		cause := l.step.Trace.Func.Top().Name
		// A cached absence may be short-lived, so it takes another insert that evicts to show that it matters.
		isDoubtful := l.Verb == sqltext.Insert && !l.Read.Lists && !c.evictsOnInsert && len(c.kept) > 0
		if seen[cause] || isDoubtful || !c.setsWhatIsRead(l) {
			return true
		}
		seen[cause] = true
		return false
	})
}

// setsWhatIsRead is false if a whole record is saved, an entry has a few of its fields, and the writer assigns none of those.
func (j *judge) setsWhatIsRead(l lapse) bool {
	if l.Verb != sqltext.Update || l.Guessed || l.Read.Used == nil || len(l.Read.Used) > maxFewFields || l.Column != "" && len(l.Columns) <= maxFewFields*2 {
		return true
	}
	if l.step == l.Event && j.Program.IsEntry(l.step.Trace.Func) {
		return true // what the record was before is not in view
	}
	for _, f := range slices.Concat(j.Program.Callees(l.step.Trace.Func), []*ir.Func{l.step.Trace.Func}) {
		for n := range f.Body.All() {
			if n.Op == ir.Assign && slices.ContainsFunc(n.Kids[:n.Index], func(target *ir.Node) bool {
				return target.Op == ir.Field && !naming.IsIdentity(target.Symbol.Name, "") && l.Read.Used[sqltext.ColumnID(target.Symbol.Name)]
			}) {
				return true
			}
		}
	}
	return false
}

const maxFewFields = 3

// isPrivate reports whether no other package can reach the store, or have it evicted.
func (j *judge) isPrivate() bool {
	holder := j.Holder(j.family.First)
	isOpen := func(f *ir.Func) bool { return token.IsExported(f.Symbol.Name) && !j.Program.Of(f).Summary.Writes }
	for f := range j.evictors {
		if isOpen(f) && !j.hasConsumer {
			return false
		}
	}
	return holder.Symbol != nil && !token.IsExported(holder.Symbol.Name)
}

// isOwnLoad reports whether a write is a part of the family's own fill, as in "find or create".
func (j *judge) isOwnLoad(change family.Change) bool {
	return slices.ContainsFunc(j.family.Reads, func(read family.Read) bool {
		fill := read.Set
		return read.Source.At.Node == change.At.Node || fill.Miss != nil && slices.ContainsFunc(fill.Trace.Events, func(e *trace.Event) bool {
			return e.Order > fill.Miss.Order && e.Order < fill.Order && (e == change.Event || e.Kind == trace.Call && e.Callee == change.Trace.Func)
		})
	})
}

// isOfNewRow reports whether a step follows an insert into the same table, so that no entry can have its row yet.
func isOfNewRow(step *trace.Event, change family.Change) bool {
	return change.Verb == sqltext.Update && !change.Read.Grows && slices.ContainsFunc(step.Trace.Events[:step.Order], func(e *trace.Event) bool {
		return len(e.Accesses) == 1 && e.Accesses[0].Verb == sqltext.Insert && e.Accesses[0].Table == change.Table && step.Trace.Space.Implies(step.When, e.When)
	})
}

// keeps reports whether an event evicts or refreshes the family, or may.
func (j *judge) keeps(e *trace.Event) bool {
	return j.ops[e] != nil || e.Kind == trace.Call && j.evictors[e.Callee]
}

// keptAfter returns an event that can follow a step, and that keeps the family current; or nil.
func (j *judge) keptAfter(step *trace.Event) *trace.Event {
	var possible *trace.Event
	for _, e := range step.Trace.Events {
		// A consumer may be told by a message, or by a callback of another store.
		mayTell := e.Kind == trace.Announce || e.OnStore() && e.Kind != trace.Get && e.Store.Library.Indexed
		if (j.keeps(e) || e.Kind == trace.Gap || mayTell && j.hasConsumer) && step.Precedes(e) {
			if possible = e; j.isForStep(e) {
				break
			}
		}
	}
	return possible
}

// keptBefore returns an eviction or a fill of the family that comes before a step, and is for it; or nil.
func (j *judge) keptBefore(step *trace.Event) *trace.Event {
	for _, e := range slices.Backward(step.Trace.Events[:step.Order]) {
		if j.IsWrite(e) && e.Precedes(step) && j.keptAfter(e) != nil {
			return nil // it follows another write
		}
		if op := j.ops[e]; op != nil && e.Precedes(step) && op.Miss == nil && (op.Kind != trace.Set || len(family.Loads(op)) == 0) && !slices.ContainsFunc(step.Trace.Events[:e.Order], j.IsWrite) {
			return e
		}
	}
	return nil
}

// isMigration reports whether a function changes the schema. What it does to rows comes before any reader.
func isMigration(t *trace.Trace) bool {
	return slices.ContainsFunc(t.Events, func(e *trace.Event) bool {
		return slices.ContainsFunc(e.Accesses, func(a term.Access) bool { return a.Verb == sqltext.Define })
	})
}

// reachesEntry reports whether some path from a function's end to an entry point keeps nothing current.
func (c *climb) reachesEntry(t *trace.Trace) bool {
	f := t.Func
	escapes, ok := c.escapes[f]
	if ok {
		return escapes
	}
	c.escapes[f] = false
	escapes = !isMigration(t) && (c.isEntry(f) || slices.ContainsFunc(c.Program.Calls(f), func(call *trace.Event) bool {
		return c.keptAfter(call) == nil && c.reachesEntry(call.Trace)
	}))
	c.escapes[f] = escapes
	return escapes
}

// isEntry reports whether a function is an entry point that runs beside the family's readers.
func (c *climb) isEntry(f *ir.Func) bool {
	if !c.Program.IsEntry(f) || !c.family.IsRemote() && !c.Program.InOneBinary(f.Pkg, c.family.First.Trace.Func.Pkg) {
		return false
	}
	// In a program that calls its readers, a function that nothing calls or names is dead.
	isUsed := func(f *ir.Func) bool {
		return len(c.Program.Callers(f)) > 0 || c.Program.IsReferenced(f) || f.Name == "main" ||
			c.Program.IsInvoked(f) && wiring.TakesRequest(f)
	}
	// A literal that an init function registers, such as a migration, runs before any reader.
	return f.Top().Symbol.Name != "init" && isUsed(f) || token.IsExported(f.Symbol.Name) && !c.Program.RunsFromMain(c.family.First.Trace.Func)
}

// caresAbove reports whether some caller, however far up, evicts the family around its call.
func (c *climb) caresAbove(f *ir.Func) bool {
	cares, ok := c.cares[f]
	if !ok {
		c.cares[f] = false
		cares = slices.ContainsFunc(c.Program.Calls(f), func(call *trace.Event) bool {
			return c.isForStep(c.keptAfter(call)) || c.keptBefore(call) != nil || c.caresAbove(call.Trace.Func)
		})
		c.cares[f] = cares
	}
	return cares
}

// isForStep reports whether an event is there to keep the family current, as against another write that does so for itself.
func (j *judge) isForStep(e *trace.Event) bool {
	return e != nil && e.Kind != trace.Gap && !j.IsWrite(e) && j.isDeliberate(e, maxHelpers)
}

// maxHelpers is the most calls from a writer to the eviction that is there for its sake.
const maxHelpers = 4

// isDeliberate is false for a call of a reader that stores what it happens to load.
func (j *judge) isDeliberate(e *trace.Event, depth int) bool {
	if e.Kind != trace.Call {
		return e.Kind != trace.Set || depth == maxHelpers || !slices.ContainsFunc(e.Trace.Func.Symbol.Type.Results, func(t *ir.Type) bool { return !t.IsError() })
	}
	return depth > 0 && slices.ContainsFunc(j.Program.Of(e.Callee).Events, func(inner *trace.Event) bool { return j.keeps(inner) && j.isDeliberate(inner, depth-1) })
}

// visit finds the highest steps from which no path keeps the family current. One edit there cures all below.
func (c *climb) visit(change family.Change, step *trace.Event) {
	if c.visited[step] {
		return
	}
	c.visited[step] = true
	f := step.Trace.Func
	if c.keptAfter(step) != nil || !c.reachesEntry(step.Trace) || isOfNewRow(step, change) {
		return
	}
	early := c.keptBefore(step)
	if early != nil || c.Program.IsEntry(f) || !c.caresAbove(f) {
		if early == nil || !step.Later {
			c.lapses = append(c.lapses, lapse{change, step, early})
		}
		return
	}
	for _, call := range c.Program.Calls(f) {
		c.visit(change, call)
	}
}

// maxAncestors is the most callers of one write that are searched for its eviction.
const maxAncestors = 32

// noteKept looks for a function that keeps the family current after a write to the table.
func (c *climb) noteKept(change family.Change, step *trace.Event, seen map[*ir.Func]bool) {
	if kept := c.keptAfter(step); c.isForStep(kept) {
		table := sqltext.TableID(change.Table)
		c.kept[table], c.careful[step.Trace.Func] = cmp.Or(c.kept[table], step), true
		c.evictsOnInsert = c.evictsOnInsert || change.Verb == sqltext.Insert
		return
	} else if seen[step.Trace.Func] || len(seen) > maxAncestors {
		return
	}
	seen[step.Trace.Func] = true
	for _, call := range c.Program.Calls(step.Trace.Func) {
		c.noteKept(change, call, seen)
	}
}

func describe(change family.Change) string {
	switch {
	case change.Guessed:
		return "changes what " + change.Read.Source.Text + " reads"
	case change.Column != "":
		return "changes " + change.Table + "." + change.Column
	case change.Verb == sqltext.Insert:
		return "adds to " + change.Table
	case change.Verb == sqltext.Delete:
		return "deletes from " + change.Table
	}
	return "changes " + change.Table
}

// writerOf returns the innermost named function that a write lies in, outside general helpers.
func (j *judge) writerOf(change family.Change) term.Place {
	at := change.At
	for at.Frame.Depth > 0 && (protocol.IsGeneral(j.Program.Wiring, at.Frame.Func) || j.Program.Of(at.Frame.Func.Top()).Summary.Picks != 0) {
		at = at.Frame.Caller
	}
	return at
}

// placeOf returns where a step stands in its own function, or in a literal of that.
func placeOf(step *trace.Event) term.Place {
	at := step.At
	for at.Frame.Func.Top() != step.Trace.Func.Top() {
		at = at.Frame.Caller
	}
	return at
}

// report returns false if its finding stands for all of the family's.
func (c *climb) report(l lapse) bool {
	f, key := c.family, c.family.First
	writer, owner := c.writerOf(l.Change).Frame.Func.Name, l.step.Trace.Func.Name
	if l.Guessed {
		writer = l.Reason
	}
	if l.early != nil {
		op, verb := c.ops[l.early], "evicted"
		if op.Kind == trace.Set {
			verb = "set"
		}
		c.Report(report.Defect, f, op, placeOf(l.early), "key %s is %s before the write in %s, so a reader can keep the old row; do it after the write", rules.Quoted(op), verb, writer).
			About(l.Table).StepTo(op, "it is %s here", verb).Step(l.At, "the write comes later")
		return true
	}
	var remedy string
	level := report.Defect
	switch example := c.kept[sqltext.TableID(l.Table)]; {
	case example != nil:
		remedy = "evict it as " + example.Trace.Func.Name + " does"
	case c.idle != nil && len(c.kept) == 0:
		remedy = "call " + c.idle.Name
	case l.Guessed, len(c.ops) > 0 && f.TTL != family.Forever, c.hasConsumer:
		return true
	case f.TTL == family.Forever:
		remedy = "evict it, or give it a TTL"
	case time.Duration(f.TTL) > c.AcceptedTTL:
		level, remedy = report.Contract, fmt.Sprintf("evict it, or declare that it may be %s stale", f.TTL)
	default:
		return true
	}
	if c.isHabit && f.TTL != family.Forever {
		level = report.Contract
	}
	if writer == owner {
		owner = "it"
	}
	c.Report(level, f, key, placeOf(l.step), "%s %s, which key %s caches, and %s evicts nothing after it; %s", writer, describe(l.Change), rules.Quoted(key), owner, remedy).
		About(l.Table).Step(l.Read.Source.At, "the row is read here").StepTo(l.Read.Set, "it is stored here").Step(l.At, "it is written here").Step(placeOf(l.step), "nothing evicts it after this")
	return len(c.kept) > 0
}
