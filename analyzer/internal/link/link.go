// Package link evaluates the functions of a program that reach a store or write to a source, and joins their traces
// into a call graph.
package link

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/eval"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/program"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// Program is a linked program. It is not safe for concurrent use.
type Program struct {
	*wiring.Wiring
	// Functions are those whose traces stand for them: each is an entry point, or is called by another of them.
	// A function that all of its callers inline is not among them.
	Functions []*protocol.Function
	// Whole is set if no code outside the program calls into it.
	Whole bool

	evaluator *eval.Evaluator
	matters   map[*ir.Func]bool
	traced    map[*ir.Func]*protocol.Function
	calls     map[*ir.Func][]*trace.Event
	entries   map[*ir.Func]bool
	inlined   map[[2]*ir.Func]*protocol.Function
}

// announceDistance is the most calls through which a function is taken to send the message that its callee sends.
const announceDistance = 4

// Link links the units. If only is not empty, it starts from that package's functions alone, and more code may call them.
func Link(units []*ir.Unit, custom []catalog.Custom, only string) *Program {
	w := wiring.New(program.New(units))
	models := calls.NewModels(w, custom)
	var emitters, announcers []*ir.Func
	for _, f := range w.Funcs {
		var emits, announces bool
		for n := range f.Body.All() {
			emits, announces = emits || models.MayEmit(f, n), announces || models.MayAnnounce(n)
		}
		if emits {
			emitters = append(emitters, f)
		}
		if announces {
			announcers = append(announcers, f)
		}
	}
	p := &Program{
		Wiring: w, Whole: only == "", matters: w.Ancestors(emitters, len(w.Funcs)), traced: map[*ir.Func]*protocol.Function{},
		calls: map[*ir.Func][]*trace.Event{}, entries: map[*ir.Func]bool{}, inlined: map[[2]*ir.Func]*protocol.Function{},
	}
	announces := w.Ancestors(announcers, announceDistance)
	p.evaluator = &eval.Evaluator{
		Wiring: w, Models: models, Summary: p.summary,
		Matters:   func(f *ir.Func) bool { return p.matters[f] },
		Announces: func(f *ir.Func) bool { return announces[f] },
	}
	p.connect(p.traceAll(only))
	return p
}

// traceAll returns the functions to start from. A literal is one of them unless the function around it runs it.
func (p *Program) traceAll(only string) []*protocol.Function {
	var roots []*protocol.Function
	used := map[*ir.Func]bool{}
	for _, f := range p.Funcs {
		if !p.matters[f] || only != "" && f.Pkg != only || f.Parent != nil && used[f] {
			continue
		}
		p.summary(f)
		roots = append(roots, p.traced[f])
		for _, inlined := range p.traced[f].Inlined {
			used[inlined] = true
		}
	}
	return slices.DeleteFunc(roots, func(f *protocol.Function) bool { return used[f.Func] && !wiring.TakesRequest(f.Func) })
}

func (p *Program) summary(f *ir.Func) *trace.Summary {
	if !p.matters[f] {
		return nil
	}
	if traced, ok := p.traced[f]; !ok {
		p.traced[f] = nil
		p.traced[f] = protocol.Read(p.Wiring, p.evaluator.Trace(f))
	} else if traced == nil {
		return &trace.Summary{} // a call back into a function that is being evaluated
	}
	return &p.traced[f].Summary
}

// connect keeps the roots that no trace calls, and all that they reach.
func (p *Program) connect(roots []*protocol.Function) {
	called := map[*ir.Func]bool{}
	for _, f := range p.traced {
		for _, e := range f.All(trace.Call) {
			called[e.Callee] = called[e.Callee] || e.Callee != f.Func
		}
	}
	live := map[*ir.Func]bool{}
	var reach func(f *protocol.Function)
	reach = func(f *protocol.Function) {
		if live[f.Func] {
			return
		}
		live[f.Func], p.Functions = true, append(p.Functions, f)
		for _, e := range f.Events {
			if e.Kind == trace.Call || e.Kind == trace.Hook && p.summary(e.Callee) != nil {
				if e.Kind == trace.Call {
					p.calls[e.Callee] = append(p.calls[e.Callee], e)
				}
				reach(p.traced[e.Callee])
			}
		}
	}
	for _, f := range roots {
		if p.entries[f.Func] = !called[f.Func] || wiring.TakesRequest(f.Func) && p.IsReferenced(f.Func); p.entries[f.Func] {
			reach(f)
		}
	}
}

// Calls returns the events by which the traces call a function.
func (p *Program) Calls(f *ir.Func) []*trace.Event { return p.calls[f] }

// IsEntry reports whether code that is not in view may call a function.
func (p *Program) IsEntry(f *ir.Func) bool { return p.entries[f] }

// Of returns a function's own trace, and makes it if there is none yet.
func (p *Program) Of(f *ir.Func) *protocol.Function {
	if p.traced[f] == nil {
		p.traced[f] = protocol.Read(p.Wiring, p.evaluator.Trace(f))
	}
	return p.traced[f]
}

// Within returns the trace of a caller with a callee inlined in it, along with all that were inlined to make the callee's.
func (p *Program) Within(caller *ir.Func, callee *protocol.Function) *protocol.Function {
	key := [2]*ir.Func{caller, callee.Func}
	if p.inlined[key] == nil {
		p.inlined[key] = protocol.Read(p.Wiring, p.evaluator.Trace(caller, append(slices.Clip(callee.Inlined), callee.Func)...))
	}
	return p.inlined[key]
}
