// Package invalidation reports an eviction that is missing, misses its entry, comes too early or clears too much.
package invalidation

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// Check judges each family against the writes to its tables, and each eviction against the keys that are stored.
func Check(p *rules.Pass) {
	hooks := hooksOf(p)
	missed := checkStrays(p)
	for _, f := range p.Families(family.Presumed) {
		j := &judge{Pass: p, family: f, ops: map[*trace.Event]*protocol.Op{}, evictors: map[*ir.Func]bool{}, excused: map[*trace.Event]bool{}}
		j.changes = p.Changes(f)
		j.checkKeys()
		j.checkEvents()
		if f.Is(family.Warmed) {
			j.findEvictors(hooks)
			j.checkTransactions()
			j.checkRenames()
			if !missed[f] { // that finding already says why writes leave it stale
				j.checkWrites()
			}
		}
	}
}

// A judge has what is known of how one family is kept current.
type judge struct {
	*rules.Pass
	family  *family.Family
	changes []family.Change
	// ops evict or refresh the family, and evictors are the functions that reach one of them.
	ops      map[*trace.Event]*protocol.Op
	evictors map[*ir.Func]bool
	// steps are those operations and the calls of those functions.
	steps []*trace.Event
	// excused are the writes whose fault has been reported in another way.
	excused map[*trace.Event]bool
	// hasConsumer is set if something evicts the family when it is told to, and not after a write of its own.
	hasConsumer bool
	// idle is an evictor that nothing calls, or nil.
	idle *ir.Func
}

// A hook is a function that a store calls when one of its entries goes.
type hook struct {
	callee   *ir.Func
	triggers []*protocol.Op
}

func hooksOf(p *rules.Pass) []hook {
	var hooks []hook
	for _, function := range p.Program.Functions {
		for _, e := range function.All(trace.Hook) {
			h := hook{callee: e.Callee}
			for _, f := range p.All {
				if f.First.Store.MayBe(e.Store) {
					h.triggers = append(h.triggers, keepers(p, f)...)
				}
			}
			hooks = append(hooks, h)
		}
	}
	return hooks
}

// keepers returns the operations that drop or replace an entry. A fill after a miss leaves a stale one where it is.
func keepers(p *rules.Pass, f *family.Family) []*protocol.Op {
	ops := slices.DeleteFunc(slices.Clone(f.Evictions), func(op *protocol.Op) bool { return op.Kind == trace.Expire || isHousekeeping(op) })
	for _, set := range f.Sets {
		if set.Miss == nil || slices.ContainsFunc(set.Trace.Events[:set.Order], p.IsWrite) {
			ops = append(ops, set)
		}
	}
	return ops
}

// isHousekeeping reports whether an eviction is a store's own: of an entry that a lookup has just found unusable,
// or to make room for a fill.
func isHousekeeping(op *protocol.Op) bool {
	return slices.ContainsFunc(op.Trace.Events, func(e *trace.Event) bool {
		return (e.Kind == trace.Get || e.Kind == trace.Set) && e.Store.MayBe(op.Store) && op.Site.Frame.Depth < op.At.Frame.Depth &&
			e.At.Meet(op.At) > op.Site.Frame.Depth
	}) || !op.Trace.Summary.Writes && slices.ContainsFunc(op.Trace.Events[:op.Order], func(e *trace.Event) bool {
		return e.Kind == trace.Get && op.Key != nil && e.Key.Is(op.Key) && op.Trace.Space.Implies(op.When, e.Found) && len(op.Trace.All(trace.Set)) > 0
	})
}

func (j *judge) findEvictors(hooks []hook) {
	for _, op := range keepers(j.Pass, j.family) {
		j.addOp(op)
	}
	for added := true; added; {
		added = false
		for _, h := range hooks {
			for _, op := range h.triggers {
				if j.evictors[h.callee] && j.ops[op.Event] == nil {
					added = true
					j.addOp(op)
				}
			}
		}
	}
}

func (j *judge) addOp(op *protocol.Op) {
	j.ops[op.Event], j.steps = op, append(j.steps, op.Event)
	f := op.Trace.Func
	j.addEvictor(f)
	if op.Trace.Summary.Writes && !op.Later && op.At.In(op.Site.Frame.Depth).Frame.Func.Parent == nil {
		return
	}
	if j.isConsumer(op) {
		j.hasConsumer = true
	} else if j.Program.IsEntry(f) && len(j.Program.Callers(f)) == 0 && op.Kind == trace.Evict && !op.Trace.Summary.Writes {
		j.idle = f
	}
}

func (j *judge) addEvictor(f *ir.Func) {
	if j.evictors[f] {
		return
	}
	j.evictors[f] = true
	for _, call := range j.Program.Calls(f) {
		j.steps = append(j.steps, call)
		j.addEvictor(call.Trace.Func)
	}
}

// maxConsumerDepth is the most calls from a handler of messages to its eviction.
const maxConsumerDepth = 4

// isConsumer reports whether an eviction runs for a message: in a loop over a channel, or in a function that is handed
// to other code and is no handler of requests.
func (j *judge) isConsumer(op *protocol.Op) bool {
	if op.Key != nil && op.Key.Find(term.Source, func(source *term.Term) bool { return source.Text == trace.Channel }) != nil {
		return true
	}
	level := []*trace.Event{op.Event}
	for range maxConsumerDepth {
		var next []*trace.Event
		for _, e := range level {
			if j.runsOnMessage(e) {
				return true
			}
			next = append(next, j.Program.Calls(e.Trace.Func)...)
		}
		level = next[:min(len(next), maxConsumerDepth*maxConsumerDepth)]
	}
	return false
}

func (j *judge) runsOnMessage(e *trace.Event) bool {
	f := e.Trace.Func
	if wiring.TakesRequest(f) {
		return false
	}
	followsWrite := slices.ContainsFunc(e.Trace.Events[:e.Order], j.IsWrite)
	inCallback := e.At.In(1).Frame.Func.Parent != nil && e.At.In(1).Frame.Func.Top() == f.Top() && e.Kind != trace.Set
	isHandler := f.Parent == nil && j.Program.IsReferenced(f) || j.Program.IsEntry(f) && (j.Program.IsReferenced(f) || len(j.Program.Callers(f)) > 0 || j.Program.IsInvoked(f))
	return !followsWrite && (inCallback || isHandler || e.Loop != 0 && e.Later || e.Loop != 0 && j.Program.Receives(f))
}
