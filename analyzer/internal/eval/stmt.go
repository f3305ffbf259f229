package eval

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

func (m *machine) exec(n *ir.Node) {
	if n.Op == ir.Label && !m.stopped {
		m.path = m.space.Or(m.path, m.frame.jumps[n.Index])
		delete(m.frame.jumps, n.Index)
	}
	if m.path == logic.False && n.Op != ir.Block || m.stopped {
		return
	}
	m.visit(n)
	switch n.Op {
	case ir.Block:
		for _, statement := range n.Kids {
			m.exec(statement)
		}
	case ir.Assign:
		m.assign(n)
	case ir.If:
		m.branch(m.condition(n.Kids[0]), n.Kids[1], n.Kids[2])
	case ir.Loop:
		m.forLoop(n)
	case ir.Range:
		m.rangeLoop(n)
	case ir.Jump:
		if m.frame.jumps == nil {
			m.frame.jumps = map[int32]logic.Cond{}
		}
		m.frame.jumps[n.Index], m.path = m.space.Or(m.frame.jumps[n.Index], m.path), logic.False
	case ir.Return:
		m.leave(n)
	case ir.Go:
		m.Later(m.postpone(n.Kids[0]))
	case ir.Defer:
		m.frame.deferred = append(m.frame.deferred, deferred{m.path, m.postpone(n.Kids[0])})
	case ir.Send:
		if value := m.Freeze(m.eval(n.Kids[1])); value.Holds(term.Hit) {
			m.Emit(trace.Event{Kind: trace.Use, Value: value})
		}
		m.Emit(trace.Event{Kind: trace.Announce})
	case ir.Label:
	default:
		m.eval(n)
	}
}

// visit counts a node, and makes it the present place if it has a position.
func (m *machine) visit(n *ir.Node) {
	if m.steps++; n.Line > 0 {
		m.at = n
	}
}

func (m *machine) condition(n *ir.Node) logic.Cond { return m.space.Cond(m.eval(n)) }

func (m *machine) branch(c logic.Cond, then, otherwise *ir.Node) {
	before, locks := m.path, m.locks
	c = m.space.Branch(c, before)
	yes, no := m.space.And(before, c), m.space.And(before, c.Not())
	m.path = yes
	m.exec(then)
	afterThen, locksThen := m.path, m.locks
	m.path, m.locks = no, locks
	m.exec(otherwise)
	if afterThen != logic.False {
		m.locks = max(m.locks, locksThen)
	}
	if afterThen == yes && m.path == no {
		m.path = before
	} else {
		m.path = m.space.Or(afterThen, m.path)
	}
}

// postpone evaluates a call's operands now, and returns the call.
func (m *machine) postpone(n *ir.Node) func() {
	if n.Op != ir.Call {
		return func() { m.eval(n) }
	}
	call := m.operands(n)
	return func() { m.call(call) }
}

// values evaluates expressions, or the one call that gives several.
func (m *machine) values(nodes []*ir.Node) []*term.Term {
	if len(nodes) == 1 && (nodes[0].Type.Kind == ir.Tuple || nodes[0].Has(ir.CommaOK)) {
		if results := m.eval(nodes[0]); results.Kind == term.Tuple {
			return results.Args
		}
		return nil
	}
	values := make([]*term.Term, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n)
	}
	return values
}

func (m *machine) assign(n *ir.Node) {
	targets, sources := n.Sides()
	values := m.values(sources)
	for i, target := range targets {
		value := term.Nil
		if i < len(values) {
			value = values[i]
		}
		m.assignTo(target, value)
	}
}

func (m *machine) assignTo(target *ir.Node, value *term.Term) {
	switch {
	case target.Op == ir.Unknown, target.Op == ir.Zero, m.path == logic.False:
	case target.Op == ir.Local && target.Has(ir.Defines):
		m.define(int(target.Index), m.typed(value, target.Type))
	case target.Op == ir.Local:
		m.write(m.variable(int(target.Index)), named(m.typed(value, target.Type), m.frame.Func.Vars[target.Index].Name))
	case target.Op == ir.Global && m.frame.Func.Symbol.Name == "init": // it gets its first value
	case target.Op == ir.Global:
		m.replacesStore(m.eval(target))
	case target.Op == ir.Index && target.Kids[0].Type.Kind == ir.Map:
		table, key := m.eval(target.Kids[0]), m.eval(target.Kids[1])
		m.visit(target)
		m.setEntry(table, key, value)
	default:
		pointer := m.address(target)
		m.visit(target)
		m.Store(pointer, m.typed(value, target.Type))
	}
}

// typed gives nil, or a value from code that is not in view, the type that it is used as.
func (m *machine) typed(value *term.Term, t *ir.Type) *term.Term {
	if value.Type.IsConcrete() {
		return value
	}
	if t = m.typeOf(t); t.IsConcrete() || value.Type.Kind == ir.Invalid {
		return value.Typed(t)
	}
	return value
}

func (m *machine) setEntry(table, key, value *term.Term) {
	m.eachAlternative(table, func(table *term.Term) {
		if !m.Models.IsMapStore(table) {
			m.store(table, term.Replace(m.Content(table), term.MapEntry(m.Freeze(key), value)), "an entry")
			return
		}
		e := m.mapEvent(trace.Set, table, key)
		switch e.Value = m.Freeze(value); {
		case value.Kind == term.Object && value.Type.Kind == ir.Map && e.Value.IsZero(): // the inner map of a map of maps
			return
		case e.Value.Kind == term.Zero && table.Type.Element().Kind == ir.Pointer:
			e.Kind = trace.Evict
		}
		m.Emit(e)
	})
}

// mapEvent joins the keys of a map of maps into one.
func (m *machine) mapEvent(kind trace.Kind, table, key *term.Term) trace.Event {
	keys := []*term.Term{m.Freeze(key)}
	for ; table.Kind == term.Elem && table.Args[0].Type.Kind == ir.Map; table = table.Args[0] {
		keys = slices.Insert(keys, 0, table.Args[1])
	}
	return trace.Event{Kind: kind, Store: calls.NewStore(m, catalog.Map, table), Key: term.Results(keys...)}
}

func (m *machine) eachAlternative(t *term.Term, run func(*term.Term)) {
	if t = m.space.Given(t, m.path); t.Kind != term.Choice {
		run(t)
		return
	}
	for i, alternative := range t.Args {
		m.Under(t.Conds[i], func() { run(alternative) })
	}
}

func (m *machine) leave(n *ir.Node) {
	f := m.frame.Func
	values := m.values(n.Kids)
	for i, kid := range n.Kids {
		if kid.Op == ir.Local && len(n.Kids) > 1 && i < len(values) { // the compiler reads v after the call in "return v, decode(&v)"
			values[i] = m.read(m.variable(int(kid.Index)))
		}
	}
	for i, value := range values[:min(len(values), len(f.Results))] {
		v, cell := f.Vars[f.Results[i]], m.frame.vars[f.Results[i]]
		if v.Type.IsError() && m.isFailure(value, values[:i]) {
			value = term.Error
		}
		if value = m.typed(value, v.Type); m.frame.returned == logic.False && v.Name == "" {
			cell.Value = value
		} else if m.path != logic.False {
			m.write(cell, value)
		}
	}
	m.frame.returned, m.path = m.space.Or(m.frame.returned, m.path), logic.False
}

// isFailure reports whether an error that unread code made is not nil: it comes with no results, or wraps a failure.
func (m *machine) isFailure(err *term.Term, others []*term.Term) bool {
	if err.Kind != term.Call && (err.Kind != term.Source || len(err.Load.Accesses) > 0) || err.Name != "" {
		return false
	}
	fails := len(others) > 0 && !slices.ContainsFunc(others, func(t *term.Term) bool { return !t.IsZero() })
	err.Walk(func(t *term.Term) bool {
		fails = fails || t != err && t.Type.IsError() && m.space.Implies(m.path, m.space.Equal(t, term.Nil).Not())
		return t == err || t.Kind == term.Call || t.Kind == term.List
	})
	return fails
}
