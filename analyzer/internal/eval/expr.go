package eval

import (
	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

func (m *machine) eval(n *ir.Node) *term.Term {
	m.visit(n)
	t := m.typeOf(n.Type)
	switch n.Op {
	case ir.Const:
		return term.New(term.Term{Kind: term.Const, Text: n.Text(), Type: t, At: m.place()})
	case ir.Zero:
		return term.Nil.Typed(t)
	case ir.Local:
		return m.read(m.variable(int(n.Index)))
	case ir.Global:
		if t.IsError() && m.Wiring.IsReassigned(n.Symbol) { // it is no sentinel, and may be nil
			return term.Apply(n.Symbol.ID, t)
		}
		return m.configured(m.global(n.Symbol, t))
	case ir.FuncRef, ir.Closure:
		return m.closure(n, t)
	case ir.Field:
		owner := m.eval(n.Kids[0])
		m.visit(n)
		return m.field(owner, n.Symbol, t)
	case ir.Index:
		return m.index(n, t)
	case ir.Reslice:
		return m.reslice(n, t)
	case ir.Deref:
		return m.load(m.eval(n.Kids[0]))
	case ir.Addr:
		return m.address(n.Kids[0])
	case ir.Unary:
		return m.unary(n, t)
	case ir.Binary:
		return m.binary(n, t)
	case ir.Call:
		return m.call(m.operands(n))
	case ir.Builtin:
		return m.builtin(n, t)
	case ir.Convert:
		return m.convert(m.eval(n.Kids[0]), t)
	case ir.Assert:
		return m.assert(n, t)
	case ir.Receive:
		return m.commaOK(n, m.receive(t), m.unknownCondition)
	case ir.Record, ir.List, ir.MapOf:
		return m.composite(n, t)
	}
	return term.New(term.Term{Kind: term.Call, Serial: m.Serial(), Type: t})
}

func (m *machine) global(s *ir.Symbol, t *ir.Type) *term.Term {
	return term.New(term.Term{Kind: term.Global, Text: s.ID, Symbol: s, Type: t, At: m.place()})
}

func (m *machine) commaOK(n *ir.Node, value *term.Term, ok func() logic.Cond) *term.Term {
	if !n.Has(ir.CommaOK) {
		return value
	}
	return term.Results(value, m.space.Boolean(ok()))
}

func (m *machine) receive(t *ir.Type) *term.Term {
	return term.New(term.Term{Kind: term.Source, Text: trace.Channel, Serial: m.Serial(), Type: t, At: m.place(), Load: &term.Load{Order: m.Order()}})
}

func (m *machine) closure(n *ir.Node, t *ir.Type) *term.Term {
	closure := term.Term{Kind: term.Closure, Text: n.Symbol.ID, Symbol: n.Symbol, Type: t}
	if n.Op == ir.FuncRef {
		if len(n.Symbol.TypeArgs) > 0 && len(m.frame.typeArgs) > 0 {
			instance := *n.Symbol
			instance.TypeArgs = make([]*ir.Type, len(n.Symbol.TypeArgs))
			for i, arg := range n.Symbol.TypeArgs {
				instance.TypeArgs[i] = m.typeOf(arg)
			}
			closure.Symbol = &instance
		}
		if len(n.Kids) > 0 {
			closure.Args = []*term.Term{m.typed(m.eval(n.Kids[0]), n.Kids[0].Type)}
		}
		return term.New(closure)
	}
	closure.Serial = m.Serial()
	closure.Env = &term.Env{Vars: append([]*term.Cell(nil), m.frame.vars...), TypeArgs: m.frame.typeArgs, Frame: m.frame.Frame}
	made := term.New(closure)
	if !m.frame.Muted {
		m.literals = append(m.literals, literal{made, m.path, m.place()})
	}
	return made
}

func pointerType(t *ir.Type) *ir.Type { return ir.NewType(ir.Type{Kind: ir.Pointer, Elem: t}) }

// address returns a pointer to what an expression denotes.
func (m *machine) address(n *ir.Node) *term.Term {
	t := pointerType(m.typeOf(n.Type))
	switch n.Op {
	case ir.Local:
		return m.pointerTo(m.variable(int(n.Index)), t)
	case ir.Global:
		return m.global(n.Symbol, t)
	case ir.Deref:
		return m.eval(n.Kids[0])
	case ir.Field:
		owner := m.pointerOf(n.Kids[0])
		m.visit(n)
		return term.New(term.Term{Kind: term.Addr, Text: n.Symbol.Name, Symbol: n.Symbol, Type: t, At: m.place(), Args: []*term.Term{owner}})
	case ir.Index:
		if n.Kids[0].Type.Kind != ir.Map {
			return term.Make(term.ElemAddr, t, m.pointerOf(n.Kids[0]), m.eval(n.Kids[1]))
		}
	}
	value := m.eval(n)
	m.visit(n)
	return m.New(value, t)
}

// pointerOf returns the value of an expression that is a pointer, and the address of any other.
func (m *machine) pointerOf(n *ir.Node) *term.Term {
	if n.Type.Kind == ir.Pointer {
		return m.eval(n)
	}
	return m.address(n)
}

func (m *machine) index(n *ir.Node, t *ir.Type) *term.Term {
	collection, key := m.eval(n.Kids[0]), m.eval(n.Kids[1])
	m.visit(n)
	if n.Kids[0].Type.Kind != ir.Map {
		if m.loop != nil && key.IsConstant() && m.isWorkedThrough(n.Kids[0]) {
			key = term.Make(term.Turn, ir.IntType, collection)
		}
		return m.space.Given(m.space.Index(m.Content(collection), key, t), m.path)
	}
	found := logic.False
	value := m.space.Distribute(collection, func(table *term.Term) *term.Term {
		if m.Models.IsMapStore(table) && (t.Kind != ir.Map || !m.Wiring.IsNested(calls.MapID(table))) {
			hit, ok := calls.Lookup(m, m.mapEvent(trace.Get, table, key), t)
			found = m.space.Or(found, ok)
			return m.space.Choose(ok, hit, term.Nil.Typed(t))
		}
		if !m.Models.IsMapStore(table) {
			table = m.Content(table)
		}
		value := m.space.Index(table, m.Freeze(key), t)
		if value.Kind != term.Zero && n.Has(ir.CommaOK) {
			found = m.space.Or(found, m.space.Cond(term.Apply("has", ir.BoolType, value, m.Freeze(key))))
		}
		if isState := table.Root().Kind != term.Hit && m.Wiring.IsState(calls.MapID(table)) && !m.Models.IsMapStore(table); isState && value.Kind == term.Elem {
			return term.New(term.Term{Kind: term.Source, Text: table.String(), Type: t, Args: value.Args, At: m.place(), Load: &term.Load{Order: m.Order(), State: true}})
		}
		return value
	})
	return m.commaOK(n, m.space.Given(value, m.path), func() logic.Cond { return found })
}

func (m *machine) reslice(n *ir.Node, t *ir.Type) *term.Term {
	whole, low, high := m.eval(n.Kids[0]), m.eval(n.Kids[1]), m.eval(n.Kids[2])
	m.visit(n)
	hasHigh := n.Kids[2].Op != ir.Zero
	if whole.Kind == term.Object && t.IsText() && m.Content(whole).IsZero() || low.IsZero() && !hasHigh {
		return whole.Typed(t) // it may be filled yet
	}
	from, isConstant := low.Int()
	to, endsAtConstant := high.Int()
	items, known := m.Content(whole).Elements()
	switch {
	case hasHigh && high.IsZero():
		if !n.Has(ir.Clipped) {
			m.NoteMutation(whole, "a filter in place reuses")
		}
		return term.Nil.Typed(t)
	case t.IsText() && low.IsZero():
		return term.New(term.Term{Kind: term.Cut, Index: to, Type: t, Args: []*term.Term{m.Freeze(whole)}})
	case known && isConstant && from <= len(items) && (!hasHigh || endsAtConstant && from <= to && to <= len(items)):
		if hasHigh {
			items = items[:to]
		}
		return term.Make(term.List, t, items[from:]...)
	}
	return term.Apply("slice", t, m.Freeze(whole), low, high).With(func(t *term.Term) { t.Clipped = n.Has(ir.Clipped) })
}

func (m *machine) unary(n *ir.Node, t *ir.Type) *term.Term {
	switch x := m.eval(n.Kids[0]); n.Text() {
	case "ok":
		return x.Result(1)
	case "!":
		return m.space.Boolean(m.space.Cond(x).Not())
	default:
		return term.Apply(n.Text(), t, x)
	}
}

func (m *machine) binary(n *ir.Node, t *ir.Type) *term.Term {
	if op := n.Text(); op == "&&" || op == "||" {
		// The right operand runs only where the left does not settle the matter.
		left, right := m.space.Branch(m.condition(n.Kids[0]), m.path), logic.False
		if op == "&&" {
			m.Under(left, func() { right = m.condition(n.Kids[1]) })
			return m.space.Boolean(m.space.And(left, right))
		}
		m.Under(left.Not(), func() { right = m.condition(n.Kids[1]) })
		return m.space.Boolean(m.space.Or(left, right))
	}
	x, y := m.eval(n.Kids[0]), m.eval(n.Kids[1])
	switch n.Text() {
	case "==":
		return m.space.Boolean(m.space.Equal(x, y))
	case "!=":
		return m.space.Boolean(m.space.Equal(x, y).Not())
	case "<":
		return m.space.Boolean(m.space.Less(x, y))
	case ">":
		return m.space.Boolean(m.space.Less(y, x))
	case ">=":
		return m.space.Boolean(m.space.Less(x, y).Not())
	case "<=":
		return m.space.Boolean(m.space.Less(y, x).Not())
	}
	if t.Kind == ir.String {
		return term.Concatenate(x, y)
	}
	return m.space.Distribute(x, func(x *term.Term) *term.Term { return arithmetic(n.Text(), t, x, y) })
}

func arithmetic(op string, t *ir.Type, x, y *term.Term) *term.Term {
	a, constantX := x.Int()
	b, constantY := y.Int()
	if constantX && constantY {
		if result, ok := fold(op, a, b); ok {
			return term.New(term.Term{Kind: term.Const, Text: strconv.Itoa(result), Type: t})
		}
	}
	if x.Kind == term.Turn && constantY && (op == "+" || op == "-") {
		return x
	}
	return term.Apply(op, t, x, y)
}

func fold(op string, a, b int) (result int, ok bool) {
	switch {
	case op == "+":
		return a + b, true
	case op == "-":
		return a - b, true
	case op == "*":
		return a * b, true
	case op == "/" && b != 0:
		return a / b, true
	case op == "%" && b != 0:
		return a % b, true
	}
	return 0, false
}

func (m *machine) convert(x *term.Term, t *ir.Type) *term.Term {
	if !t.IsConcrete() {
		return x
	}
	return m.space.Distribute(x, func(x *term.Term) *term.Term {
		switch {
		case t.Kind == ir.String && x.Type.Kind == ir.Number:
			x = calls.Character(x, term.Natural)
		case t.Kind == ir.String, t.Kind == ir.Array:
			x = m.Content(x)
		}
		return x.Typed(t)
	})
}

func (m *machine) assert(n *ir.Node, t *ir.Type) *term.Term {
	x := m.eval(n.Kids[0])
	m.visit(n)
	ok := logic.False
	for i, alternative := range x.Alternatives() {
		here := logic.True
		if x.Kind == term.Choice {
			here = x.Conds[i]
		}
		if alternative.Root().Kind == term.Hit && t.IsConcrete() {
			m.Under(here, func() { m.Emit(trace.Event{Kind: trace.ReadAs, Value: alternative.Typed(t)}) })
		}
		ok = m.space.Or(ok, m.space.And(here, m.hasType(alternative, t)))
	}
	if n.Has(ir.CommaOK) {
		x = m.space.Choose(ok, x, term.Nil.Typed(t))
	}
	return m.commaOK(n, m.convert(x, t), func() logic.Cond { return ok })
}

func (m *machine) hasType(x *term.Term, t *ir.Type) logic.Cond {
	isKnown := x.Type.IsConcrete() && t.IsConcrete() && !x.Type.Generic && !t.Generic
	switch {
	case x.Kind == term.Zero && !x.Type.IsConcrete(), isKnown && x.Type.ID != t.ID:
		return logic.False
	case isKnown, x.Kind == term.Object:
		return logic.True
	}
	return m.space.Cond(term.New(term.Term{Kind: term.HasType, Text: t.ID, Type: ir.BoolType, Args: []*term.Term{x}}))
}

func (m *machine) composite(n *ir.Node, t *ir.Type) *term.Term {
	args := []*term.Term{term.Nil.Typed(t)}
	switch n.Op {
	case ir.List:
		if args = m.values(n.Kids); t.IsText() {
			return term.Concatenate(term.Map(args, func(b *term.Term) *term.Term { return calls.Character(b, term.Natural) })...).Typed(t)
		}
		return term.Make(term.List, t, args...)
	case ir.Record:
		for _, entry := range n.Kids {
			args = append(args, term.FieldEntry(entry.Symbol, m.typed(m.eval(entry.Kids[0]), entry.Type)))
		}
		return term.Make(term.Record, t, args...)
	}
	for i := 0; i+1 < len(n.Kids); i += 2 {
		args = append(args, term.MapEntry(m.Freeze(m.eval(n.Kids[i])), m.eval(n.Kids[i+1])))
	}
	m.visit(n)
	return m.New(term.Make(term.Record, t, args...), t)
}
