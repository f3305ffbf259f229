// Package eval runs one function over symbolic values, and gives its trace.
//
// It goes through each statement once, under the condition that control reaches it. A write makes a variable a choice
// on that condition, which is how optional key parts, misses and version checks are all seen. A call is inlined if
// its events or its value need the caller's arguments; otherwise the callee's own trace stands for it.
package eval

import (
	"slices"
	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// An Evaluator evaluates the functions of one program. It is not safe for concurrent use.
type Evaluator struct {
	Wiring *wiring.Wiring
	Models *calls.Models
	// Summary returns that of a function's trace, or nil if the function reaches no store and no database.
	Summary func(*ir.Func) *trace.Summary
	// Matters reports whether it has a trace, without making that.
	Matters func(*ir.Func) bool
	// Announces reports whether a function may send a message.
	Announces func(*ir.Func) bool

	costs map[*ir.Func]int
}

// A machine is the state of one evaluation.
type machine struct {
	*Evaluator
	trace *trace.Trace
	space *term.Space
	// forced are inlined whatever their summaries say.
	forced []*ir.Func
	// deep is set if values are followed through every call, as a lookup or a fill needs. If one turns up while it
	// is not, stopped is set and the evaluation starts again.
	deep, stopped bool

	frame *frame
	// at is the node that is being evaluated, and path the condition that control reaches it.
	at   *ir.Node
	path logic.Cond
	// overlays hold what was written through pointers that are only known by name.
	overlays map[uint64]*term.Cell
	written  []*term.Term
	loop     *loop
	literals []literal
	// yields are the bodies of the loops over iterators, by the ID of the function that stands for each.
	yields map[uint64]func(args []*term.Term)

	later         bool
	locks         int
	serial, epoch int
	// steps counts the nodes evaluated, and allowed is the count at which calls stop being followed for their values.
	steps, allowed int
}

// A frame is one activation of a function.
type frame struct {
	*term.Frame
	vars     []*term.Cell
	typeArgs []*ir.Type
	// jumps are the conditions under which each label is jumped to, and returned that under which the function has returned.
	jumps    map[int32]logic.Cond
	returned logic.Cond
	deferred []deferred
}

type deferred struct {
	when logic.Cond
	run  func()
}

// A literal is a function literal that was evaluated, and may not have been called.
type literal struct {
	closure *term.Term
	when    logic.Cond
	at      term.Place
}

// Trace evaluates a function for any arguments.
func (e *Evaluator) Trace(f *ir.Func, forced ...*ir.Func) *trace.Trace {
	if t := e.run(f, forced, false); t != nil {
		return t
	}
	return e.run(f, forced, true)
}

func (e *Evaluator) run(f *ir.Func, forced []*ir.Func, deep bool) *trace.Trace {
	m := &machine{Evaluator: e, space: &term.Space{}, forced: forced, deep: deep, path: logic.True, at: f.Body, allowed: maxValueSteps}
	m.trace = &trace.Trace{Func: f, Space: m.space}
	m.frame = &frame{Frame: &term.Frame{Func: f}, vars: make([]*term.Cell, len(f.Vars))}
	for i, index := range f.Params {
		v := f.Vars[index]
		m.frame.Args = append(m.frame.Args, term.New(term.Term{Kind: term.Param, Index: i, Text: v.Name, Type: v.Type, At: m.place()}))
	}
	results := m.activate()
	m.trace.Returns = m.path
	for _, result := range slices.Concat(results, m.outParameters()) {
		m.trace.Results = append(m.trace.Results, m.Freeze(result))
	}
	m.runUncalled()
	if m.trace.Crowded = m.space.Exhausted() || m.space.IsCrowded(); m.trace.Crowded {
		m.at, m.path = f.Body, logic.True
		m.gap("its conditions are too many to tell apart")
	}
	if m.stopped {
		return nil
	}
	m.space.Seal()
	return m.trace
}

// activate runs the present frame's function, and returns its results.
func (m *machine) activate() []*term.Term {
	f := m.frame.Func
	for i, index := range f.Params {
		arg := term.Nil
		if i < len(m.frame.Args) {
			arg = m.frame.Args[i]
		}
		m.define(index, arg)
	}
	for _, index := range f.Results {
		m.define(index, term.Nil.Typed(m.typeOf(f.Vars[index].Type)))
	}
	m.exec(f.Body)
	m.path = m.space.Or(m.path, m.frame.returned)
	for _, d := range slices.Backward(m.frame.deferred) {
		m.Under(d.when, d.run)
	}
	results := make([]*term.Term, len(f.Results))
	for i, index := range f.Results {
		results[i] = m.read(m.frame.vars[index])
	}
	return results
}

// outParameters returns what the function leaves behind its parameters, the receiver aside.
func (m *machine) outParameters() []*term.Term {
	var contents []*term.Term
	for _, pointer := range m.written {
		if root := pointer.Root(); root.Kind == term.Param && (root.Index > 0 || !m.trace.Func.Symbol.Method) {
			contents = append(contents, m.load(pointer))
		}
	}
	return contents
}

// runUncalled accounts for the literals that were kept for later. One that needs nothing runs here; any other
// has a trace of its own.
func (m *machine) runUncalled() {
	for i := 0; i < len(m.literals); i++ { //nolint:intrange // running one may add more
		l := m.literals[i]
		f := m.Wiring.Func(l.closure.Symbol)
		if l.closure.Env.Called || wiring.TakesRequest(f) || !m.Matters(f) {
			continue
		}
		m.path, m.at, m.frame = l.when, l.at.Node, &frame{Frame: l.at.Frame}
		m.Later(func() {
			if !slices.ContainsFunc(l.closure.Type.Params, func(t *ir.Type) bool { return !t.IsContext() }) {
				m.Invoke(l.closure, term.Make(term.Unknown, nil))
			} else if len(m.Wiring.Callers(f)) < 2 { // otherwise the wiring shows who calls it
				m.noteCall(f, nil)
			}
		})
	}
}

func (m *machine) place() term.Place { return term.Place{Frame: m.frame.Frame, Node: m.at} }

func (m *machine) typeOf(t *ir.Type) *ir.Type { return t.Substitute(m.frame.typeArgs) }

func (m *machine) gap(reason string) { m.Emit(trace.Event{Kind: trace.Gap, Reason: reason}) }

// Space implements calls.Machine, as do the other exported methods.
func (m *machine) Space() *term.Space { return m.space }

func (m *machine) Program() *wiring.Wiring { return m.Wiring }

func (m *machine) Serial() int {
	m.serial++
	return m.serial
}

func (m *machine) Epoch() int { return m.epoch }

func (m *machine) Order() int { return len(m.trace.Events) }

func (m *machine) Path() logic.Cond { return m.path }

func (m *machine) Halt() { m.path = logic.False }

func (m *machine) Lock(held bool) {
	if held {
		m.locks++
	} else {
		m.locks = max(0, m.locks-1)
	}
}

func (m *machine) Under(c logic.Cond, run func()) {
	before := m.path
	c = m.space.Branch(c, before)
	if m.path = m.space.And(before, c); m.path == logic.False {
		m.path = before
		return
	}
	entered := m.path
	run()
	if m.path == entered {
		m.path = before
	} else {
		m.path = m.space.Or(m.path, m.space.And(before, c.Not()))
	}
}

func (m *machine) Later(run func()) {
	path, later, locks := m.path, m.later, m.locks
	m.later, m.locks = true, 0
	run()
	m.path, m.later, m.locks = path, later, locks
}

func (m *machine) Emit(e trace.Event) bool {
	if e.Kind == trace.Write {
		m.epoch++
	}
	// What is done to a hit belongs to the trace that has the hit, wherever it happens.
	followsHit := e.Kind == trace.Mutate || e.Kind == trace.Use || e.Kind == trace.ReadAs
	if m.path == logic.False || m.frame.Muted && !followsHit {
		return false
	}
	if m.Order() > maxEvents {
		return false
	} else if m.Order() == maxEvents {
		e = trace.Event{Kind: trace.Gap, Reason: "what comes after its first " + strconv.Itoa(maxEvents) + " operations is not read"}
	}
	if !m.deep && (e.Kind == trace.Get || e.Kind == trace.Set && !m.isInWriter()) {
		m.stopped, m.path = true, logic.False
	}
	e.Trace, e.Order, e.At, e.When, e.Later, e.Locked = m.trace, m.Order(), m.place(), m.path, m.later, m.locks > 0
	if m.loop != nil {
		e.Loop = m.loop.outermost
	}
	m.trace.Events = append(m.trace.Events, &e)
	return true
}

// isInWriter reports whether a callee that writes to a source is being inlined. What it stores is what it writes.
func (m *machine) isInWriter() bool {
	for frame := m.frame.Frame; frame.Depth > 0; frame = frame.Caller.Frame {
		if frame.Func.Parent == nil && m.Summary(frame.Func) != nil && m.Summary(frame.Func).Writes {
			return true
		}
	}
	return false
}
