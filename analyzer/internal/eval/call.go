package eval

import (
	"slices"
	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/program"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// A call is one whose operands have been evaluated.
type call struct {
	function  *term.Term
	args      []*term.Term
	signature *ir.Type
	at        *ir.Node
	discarded bool
}

func (m *machine) operands(n *ir.Node) call {
	c := call{function: m.eval(n.Kids[0]), signature: m.typeOf(n.Kids[0].Type), at: n, discarded: n.Has(ir.Discarded)}
	c.args = m.values(n.Kids[1:])
	for i, t := range c.signature.Params[:min(len(c.args), len(c.signature.Params))] {
		if !c.args[i].Type.IsConcrete() {
			c.args = slices.Clone(c.args)
			c.args[i] = m.typed(c.args[i], t)
		}
	}
	return c
}

func (m *machine) Invoke(function *term.Term, args ...*term.Term) *term.Term {
	return m.call(call{function: function, args: args, signature: function.Type, at: m.at})
}

func (m *machine) Method(receiver *term.Term, name string, args ...*term.Term) *term.Term {
	method, ok := m.Wiring.Method(receiver.Type, name)
	if !ok || !receiver.Type.IsConcrete() {
		return nil
	}
	if f := m.Wiring.Func(method.Symbol); f == nil || m.isActive(f) || len(f.Params) != len(args)+1 {
		return nil
	}
	return m.callMethod(call{args: args, signature: method.Symbol.Type, at: m.at}, method, receiver)
}

// nothing returns results for a call that does not return.
func nothing(signature *ir.Type) *term.Term {
	results := make([]*term.Term, len(signature.Results))
	for i, t := range signature.Results {
		results[i] = term.Nil.Typed(t)
	}
	return term.Results(results...)
}

// fork evaluates each case under its condition, and joins their results.
func (m *machine) fork(signature *ir.Type, conds []logic.Cond, run func(i int) *term.Term) *term.Term {
	if len(conds) == 1 {
		return run(0)
	}
	var joined *term.Term
	for i, c := range conds {
		m.Under(c, func() {
			if results := run(i); joined == nil {
				joined = results
			} else {
				joined = m.space.Choose(c, results, joined)
			}
		})
	}
	if joined == nil {
		return nothing(signature)
	}
	return joined
}

// forkAlternatives leaves out nil, on which a call would panic.
func (m *machine) forkAlternatives(signature *ir.Type, choice *term.Term, run func(*term.Term) *term.Term) *term.Term {
	var conds []logic.Cond
	var alternatives []*term.Term
	for i, alternative := range choice.Args {
		if alternative.Kind != term.Zero {
			conds, alternatives = append(conds, choice.Conds[i]), append(alternatives, alternative)
		}
	}
	return m.fork(signature, conds, func(i int) *term.Term { return run(alternatives[i]) })
}

// cases returns conditions of which exactly one holds, the same each time that the subject is called.
func (m *machine) cases(subject *term.Term, count int, name func(i int) string) []logic.Cond {
	conds, rest := make([]logic.Cond, count), logic.True
	for i := range conds {
		is := logic.True
		if i < count-1 {
			is = m.space.Cond(term.New(term.Term{Kind: term.HasType, Text: name(i), Type: ir.BoolType, Args: []*term.Term{subject}}))
		}
		conds[i], rest = m.space.And(rest, is), m.space.And(rest, is.Not())
	}
	return conds
}

func (m *machine) call(c call) *term.Term {
	if m.path == logic.False || m.stopped {
		return nothing(c.signature)
	}
	m.at = c.at
	defer func() { m.at = c.at }()
	with := func(function *term.Term) *term.Term {
		other := c
		other.function = function
		return m.call(other)
	}
	switch function := m.space.Given(c.function, m.path); {
	case function.Kind == term.Choice:
		return m.forkAlternatives(c.signature, function, with)
	case m.yields[function.ID()] != nil:
		m.yields[function.ID()](c.args)
		return term.True
	case function.Kind != term.Closure:
		if bound := m.boundFunctions(function); len(bound) > 0 {
			conds := m.cases(function, len(bound), func(i int) string { return bound[i].Text })
			return m.fork(c.signature, conds, func(i int) *term.Term { return with(bound[i]) })
		}
		return m.callUnbound(c, function)
	case function.Symbol.Abstract && len(function.Args) > 0:
		return m.dispatch(c, function.Symbol, function.Args[0])
	default:
		return m.callDeclared(c, function.Symbol, function.Env, slices.Concat(function.Args, c.args))
	}
}

// maxTargets is the most functions that one call is followed into for its value.
const maxTargets = 8

// boundFunctions returns those that the wiring gives a field or a global, if it knows them all.
func (m *machine) boundFunctions(function *term.Term) []*term.Term {
	if root := function.Root(); root.Kind == term.Param && !m.isReceiver(root) || root.Kind == term.Hit {
		return nil // each caller has its own
	}
	var bound []*term.Term
	for _, o := range m.Bind(function) {
		if o.Node == nil || o.Node.Op != ir.Closure && o.Node.Op != ir.FuncRef {
			return nil
		}
		closure := term.Term{Kind: term.Closure, Text: o.Node.Symbol.ID, Symbol: o.Node.Symbol, Type: o.Node.Type}
		if len(o.Node.Kids) > 0 {
			closure.Args = []*term.Term{term.New(term.Term{Kind: term.Global, Text: o.Path, Type: o.Node.Kids[0].Type, Symbol: &ir.Symbol{Name: o.Node.Symbol.Owner, Type: o.Node.Kids[0].Type}})}
		}
		if f := m.Wiring.Func(closure.Symbol); (f == nil || !m.isActive(f)) && !slices.ContainsFunc(bound, func(t *term.Term) bool { return t.Text == closure.Text }) {
			bound = append(bound, term.New(closure))
		}
	}
	if len(bound) > maxTargets {
		return nil
	}
	return bound
}

func (m *machine) callUnbound(c call, function *term.Term) *term.Term {
	if function.Kind == term.Zero {
		return nothing(c.signature)
	}
	if options := function.Root(); options.Kind == term.Param && function != options && len(c.args) == 1 && c.args[0].Kind == term.Object {
		// Functional options are read as what they configure.
		m.Store(c.args[0], options.Typed(c.args[0].Type.Element()))
		return nothing(c.signature)
	}
	callee := &ir.Symbol{Name: function.String(), Type: c.signature}
	return m.Models.Apply(m, &calls.Call{Callee: callee, Signature: c.signature, Args: c.args, At: m.place()})
}

// dispatch calls an interface's method on whatever the receiver may be.
func (m *machine) dispatch(c call, method *ir.Symbol, receiver *term.Term) *term.Term {
	if receiver = m.space.Given(receiver, m.path); receiver.Kind == term.Choice {
		return m.forkAlternatives(c.signature, receiver, func(one *term.Term) *term.Term { return m.dispatch(c, method, one) })
	}
	var targets []program.Method
	var types []*ir.Type
	for _, t := range m.dynamicTypes(receiver, method) {
		target, ok := m.Wiring.Dispatch(t, method)
		if !ok {
			continue
		}
		// A decorator is among the implementations of what it decorates.
		if f := m.Wiring.Func(target.Symbol); f == nil || !m.isActive(f) || receiver.Type.IsConcrete() {
			targets, types = append(targets, target), append(types, t)
		}
	}
	if len(targets) == 0 || len(targets) > maxTargets {
		for _, target := range targets {
			m.noteCall(m.Wiring.Func(target.Symbol), c.args)
		}
		made := &calls.Call{Callee: method, Signature: c.signature, Args: append([]*term.Term{receiver}, c.args...), At: m.place()}
		if len(targets) > 0 {
			return calls.Skip(m, made, true, method.String()+" has more than "+strconv.Itoa(maxTargets)+" implementations")
		}
		return m.Models.Apply(m, made)
	}
	conds := m.cases(receiver, len(types), func(i int) string { return types[i].ID })
	return m.fork(c.signature, conds, func(i int) *term.Term { return m.callMethod(c, targets[i], receiver.Typed(types[i])) })
}

// dynamicTypes returns those that a value of an interface may have.
func (m *machine) dynamicTypes(receiver *term.Term, method *ir.Symbol) []*ir.Type {
	iface := m.Wiring.Constraint(receiver.Type, method)
	switch {
	case iface.IsConcrete() && (m.Wiring.Owns(iface) || !m.Models.Knows(method)):
		return []*ir.Type{iface}
	case m.Models.Knows(method), !m.Wiring.Owns(iface) || iface.Kind != ir.Interface, embeddingDepth(receiver) > maxTargets:
		return nil
	}
	var types []*ir.Type
	for _, o := range m.Bind(receiver) {
		if o.IsUnknown() || o.Type.Kind == ir.Slice && o.Type.Name == "" || o.Type.Kind == ir.Map && o.Type.Name == "" {
			types = nil
			break
		}
		if !slices.ContainsFunc(types, func(t *ir.Type) bool { return t.Pointee().Decl == o.Type.Pointee().Decl }) && o.Type.ID != iface.ID {
			types = append(types, o.Type)
		}
	}
	if len(types) == 0 {
		types = m.Wiring.Implementers(iface)
	}
	instantiated := make([]*ir.Type, len(types))
	for i, t := range types {
		if instantiated[i] = t; t.Generic && len(t.Pointee().Args) == len(iface.Args) {
			instantiated[i] = t.Substitute(iface.Args)
		}
	}
	return instantiated
}

// embeddingDepth counts the embedded interfaces that lead to a receiver. Decorators may hold one another without end.
func embeddingDepth(t *term.Term) (depth int) {
	for ; t.Kind == term.Field && t.Symbol != nil && t.Symbol.Embedded; t = t.Args[0] {
		if depth++; slices.ContainsFunc(t.Args[0].All(term.Field), func(outer *term.Term) bool { return outer.Symbol != nil && outer.Symbol.ID == t.Symbol.ID }) {
			return maxTargets + 1
		}
	}
	return depth
}

// callMethod goes through embedded fields to the method's own receiver.
func (m *machine) callMethod(c call, method program.Method, receiver *term.Term) *term.Term {
	for _, field := range method.Path {
		t := program.FieldType(receiver.Type, field)
		if t.Kind == ir.Struct && receiver.Type.Kind == ir.Pointer {
			receiver = term.New(term.Term{Kind: term.Addr, Text: field.Name, Symbol: field, Type: pointerType(t), At: m.place(), Args: []*term.Term{receiver}})
		} else {
			receiver = m.field(receiver, field, t)
		}
	}
	if method.Symbol.Abstract && len(method.Path) > 0 {
		return m.dispatch(c, method.Symbol, receiver)
	}
	callee := method.Symbol
	if args := method.Receiver.Pointee().Args; len(args) > 0 {
		instance := *callee
		instance.TypeArgs, callee = args, &instance
	}
	if f := m.Wiring.Func(callee); f != nil && f.Receiver().Kind != ir.Pointer && receiver.Type.Kind == ir.Pointer {
		receiver = m.load(receiver)
	}
	return m.callDeclared(c, callee, nil, append([]*term.Term{receiver}, c.args...))
}

func (m *machine) callDeclared(c call, callee *ir.Symbol, env *term.Env, args []*term.Term) *term.Term {
	made := &calls.Call{Callee: callee, Signature: c.signature, Args: args, At: m.place()}
	if f := m.Wiring.Func(callee); f != nil && (f.Parent != nil || !m.Models.Knows(callee)) {
		return m.callOwn(f, env, made, c.discarded)
	}
	if callee.Method && len(args) == 0 {
		return nothing(c.signature)
	}
	return m.Models.Apply(m, made)
}

// noteCall lets a function's own trace stand for a call of it.
func (m *machine) noteCall(f *ir.Func, args []*term.Term) *trace.Summary {
	if f == nil {
		return nil
	}
	if m.Announces(f) {
		m.Emit(trace.Event{Kind: trace.Announce})
	}
	summary := m.Summary(f)
	if summary != nil {
		m.Emit(trace.Event{Kind: trace.Call, Callee: f, Value: term.Make(term.Tuple, nil, args...)})
		if own := &m.trace.Summary; !m.frame.Muted {
			own.Writes = own.Writes || summary.Writes
			for _, store := range summary.Fills {
				own.AddFill(store)
			}
		}
		if summary.Writes {
			m.epoch++
		}
	}
	return summary
}
