// Package sharedmutation reports a write to a value that came out of an in-process cache.
package sharedmutation

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// A cause is one function that writes to one family's entries. The methods of the cached type count as one.
type cause struct {
	family *family.Family
	writer string
}

// Check gives one finding for each cause.
func Check(p *rules.Pass) {
	reported := map[cause]*rules.Finding{}
	for _, function := range p.Program.Functions {
		for _, e := range function.All(trace.Mutate) {
			hit := e.Value.Root()
			get := p.Lookup(hit.Lookup)
			if get == nil {
				continue
			}
			f := p.Of(get.Event)
			if !f.Is(family.Warmed) && !isFilledElsewhere(f) || isSafe(p, f, e) {
				continue
			}
			at := e.At.In(0)
			if get.Trace == e.Trace {
				at = e.At.In(e.At.Meet(get.At))
			}
			c := cause{f, e.At.Frame.Func.Top().Symbol.ID}
			if receiver := e.At.Frame.Func.Top().Receiver(); receiver != nil && receiver.Pointee().Decl == e.Value.Type.Pointee().Decl {
				c.writer = receiver.Pointee().Decl
			}
			if first := reported[c]; first != nil {
				first.Step(at, "it is written here too")
				continue
			}
			reported[c] = p.Report(report.Defect, f, get, at, "%s the value that every reader of key %s shares; change a copy", strings.TrimPrefix(how(e), " "), rules.Quoted(get)).
				StepTo(get, "the entry is handed out here").Step(e.At, "it is written here")
		}
	}
}

func isFilledElsewhere(f *family.Family) bool {
	return f.Is(family.Presumed) && slices.ContainsFunc(f.Sets, func(set *protocol.Op) bool { return len(family.Loads(set)) > 0 })
}

func how(e *trace.Event) string {
	if strings.HasPrefix(e.Reason, " ") {
		return "a write changes"
	}
	return e.Reason
}

func isSafe(p *rules.Pass, f *family.Family, e *trace.Event) bool {
	if e.Locked || hasLock(p, e.Value) || isBookkeeping(p, e) || setsDefault(e) {
		return true
	}
	// An entry that is evicted first is nobody else's; one that is stored again at once is meant to change.
	return slices.ContainsFunc(f.Evictions, func(op *protocol.Op) bool {
		return op.Trace == e.Trace && op.Order < e.Order && e.Trace.Space.Implies(e.When, op.When)
	}) || slices.ContainsFunc(f.Sets, func(op *protocol.Op) bool {
		return op.Trace == e.Trace && op.Order > e.Order && e.Trace.Space.Implies(e.When, op.When)
	})
}

// hasLock reports whether the changed value, or one that it is a part of, carries a mutex.
func hasLock(p *rules.Pass, t *term.Term) bool {
	for ; ; t = t.Args[0] {
		if slices.ContainsFunc(p.Program.Fields(t.Type), func(field *ir.Symbol) bool { return catalog.IsLock(field.Type) }) {
			return true
		} else if !t.IsStep() {
			return false
		}
	}
}

// isBookkeeping reports whether a general store writes to the envelope that it keeps a value in.
func isBookkeeping(p *rules.Pass, e *trace.Event) bool {
	receiver := e.At.Frame.Func.Top().Receiver()
	return receiver != nil && p.Program.IsGeneral(receiver) || slices.ContainsFunc(p.Program.Fields(e.Value.Type), func(field *ir.Symbol) bool {
		return field.Type.IsAny() && field.Tag == ""
	})
}

// setsDefault reports whether a field is only set where it lacks a value, as every reader would set it.
func setsDefault(e *trace.Event) bool {
	field, _, _ := strings.Cut(e.Reason, " ")
	return slices.ContainsFunc(e.Trace.Space.Tests(e.When), func(test *term.Term) bool {
		return (test.Kind == term.Equal || test.Kind == term.Less) && slices.ContainsFunc(test.Args, (*term.Term).IsConstant) &&
			test.Find(term.Field, func(tested *term.Term) bool { return tested.Text == field && tested.Holds(term.Hit) }) != nil
	})
}
