package invalidation

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// checkTransactions reports each eviction or fill between a write and its commit.
func (j *judge) checkTransactions() {
	if j.Freshness(j.family) != "" {
		return
	}
	reported := map[*ir.Node]bool{}
	for _, step := range j.steps {
		if step.Later {
			continue
		}
		op, change := j.firstAfterWrite(step, maxTransactionDepth)
		if op == nil || reported[op.At.Node] {
			continue
		}
		commit := commitAround(step)
		if commit != nil && (j.keptAfter(commit) != nil || !joins(step, change)) || commit == nil && (op.Event != step || !isInCallersTransaction(change) || j.keptAfter(step) != nil) {
			continue
		}
		verb := "evicted"
		if op.Kind == trace.Set {
			verb = "set"
		}
		finding := j.Report(report.Defect, j.family, op, placeOf(op.Event), "key %s is %s before the commit of the write to %s, so a reader can keep the wrong row; do it after the commit",
			rules.Quoted(op), verb, change.Table).About(change.Table).Step(change.At, "the write is here").StepTo(op, "it is %s here", verb)
		if commit != nil {
			finding.Step(placeOf(commit), "the commit comes later")
		}
		reported[op.At.Node] = true
	}
}

// maxTransactionDepth is the most calls from the start of a transaction to an eviction in it.
const maxTransactionDepth = 4

// firstAfterWrite returns an operation that a step is or leads to, and the write to the family's tables that it follows.
func (j *judge) firstAfterWrite(step *trace.Event, depth int) (*protocol.Op, family.Change) {
	if op := j.ops[step]; op != nil {
		for _, change := range j.changes {
			isWrite := func(e *trace.Event) bool {
				return (e == change.Event || e.Kind == trace.Call && e.Callee == change.Trace.Func) && e.Precedes(step)
			}
			if slices.ContainsFunc(step.Trace.Events[:step.Order], isWrite) {
				return op, change
			}
		}
		return nil, family.Change{}
	}
	if depth == 0 || commitAround(step) == nil && depth == maxTransactionDepth {
		return nil, family.Change{}
	}
	for _, e := range j.Program.Of(step.Callee).Events {
		if j.keeps(e) && !e.Later && (j.ops[e] != nil || passesOn(e)) {
			if op, change := j.firstAfterWrite(e, depth-1); op != nil {
				return op, change
			}
		}
	}
	return nil, family.Change{}
}

// passesOn reports whether a call is given its caller's context or transaction.
func passesOn(call *trace.Event) bool {
	return call.Kind == trace.Call && slices.ContainsFunc(call.Value.Args, func(arg *term.Term) bool {
		return arg.Kind == term.Param && (arg.Type.IsContext() || catalog.IsLive(arg.Type))
	})
}

// commitAround returns the commit of a transaction that is open at a step, or nil.
func commitAround(step *trace.Event) *trace.Event {
	open := false
	for _, e := range step.Trace.Events {
		switch {
		case e.Kind == trace.Begin && e.Order < step.Order && e.Precedes(step):
			open = true
		case e.Kind == trace.Commit && e.Order < step.Order && e.Precedes(step):
			open = false
		case e.Kind == trace.Commit && e.Order > step.Order && open && step.Precedes(e):
			return e
		}
	}
	return nil
}

func isTransaction(t *term.Term) bool {
	return t.Find(term.Const, func(c *term.Term) bool { return c.Text == calls.Transaction }) != nil
}

// joins reports whether a write can be a part of the transaction around a step.
func joins(step *trace.Event, change family.Change) bool {
	if change.Handle == nil || isTransaction(change.Handle) {
		return true
	}
	isHandedDown := change.Handle.Holds(term.Context) || slices.ContainsFunc(change.Handle.Alternatives(), func(t *term.Term) bool {
		return t.Root().Kind == term.Param && (t.Kind == term.Param || catalog.IsTransaction(t.Type)) || t.Kind == term.Source && t.Symbol != nil && len(t.Symbol.Params) > 0
	})
	return isHandedDown && change.Trace != step.Trace
}

// isInCallersTransaction reports whether a write can only run on a transaction from the context, which a caller commits.
func isInCallersTransaction(change family.Change) bool {
	return change.Handle != nil && change.Handle.Root().Kind == term.Context && catalog.IsTransaction(change.Handle.Type)
}
