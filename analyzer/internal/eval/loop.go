package eval

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// maxUnrolled is the most turns of a loop over a known list that are spelled out.
const maxUnrolled = 32

// A loop is one whose body is being evaluated once, for every turn.
type loop struct {
	outer *loop
	// serial is newer than every cell from before the loop, and outermost is that of the outermost loop.
	serial, outermost int
	// entered is the condition that it and the loops around it have a turn.
	entered logic.Cond
	// cells are the older ones that it writes, and before their values as it began.
	cells  []*term.Cell
	before []*term.Term
}

func (l *loop) note(cell *term.Cell) {
	for ; l != nil && cell.Serial < l.serial && !slices.Contains(l.cells, cell); l = l.outer {
		l.cells, l.before = append(l.cells, cell), append(l.before, cell.Value)
	}
}

// repeat evaluates one turn, under the condition that there is any, and lets it stand for all.
func (m *machine) repeat(carried []*ir.Node, enters func() logic.Cond, turn func()) {
	for _, n := range carried {
		// The first turn's number must not pass for that of every turn.
		if cell := m.variable(int(n.Index)); n.Type.Kind == ir.Number {
			counter := term.New(term.Term{Kind: term.Turn, Serial: m.Serial(), Type: n.Type, Name: m.frame.Func.Vars[n.Index].Name})
			if value := m.read(cell); !value.IsConstant() {
				counter = term.Apply("+", n.Type, value, counter)
			}
			m.write(cell, counter)
		}
	}
	entered := enters()
	l := &loop{outer: m.loop, serial: m.Serial(), entered: entered}
	if l.outermost = l.serial; l.outer != nil {
		l.outermost, l.entered = l.outer.outermost, m.space.And(entered, l.outer.entered)
	}
	m.loop = l
	m.Under(entered, turn)
	m.loop = l.outer
	for i, cell := range l.cells {
		cell.Value = m.space.Widen(l.before[i], cell.Value)
	}
}

func (m *machine) forLoop(n *ir.Node) {
	condition, post, body := n.Kids[0], n.Kids[1], n.Kids[2]
	turn := func() {
		m.exec(body)
		m.exec(post)
	}
	if m.walksKnownList(condition) {
		for turns := 0; turns < maxUnrolled && m.condition(condition) == logic.True; turns++ {
			turn()
		}
		if m.condition(condition) == logic.False {
			return
		}
	}
	m.repeat(n.Kids[3:], func() logic.Cond {
		if c := m.condition(condition); c != logic.False {
			return c
		}
		return m.unknownCondition()
	}, turn)
	if condition.Op == ir.Const { // only a jump leaves it
		m.path = logic.False
	}
}

// walksKnownList reports whether a loop's condition is like "i < len(list)", and the list's length is known.
func (m *machine) walksKnownList(condition *ir.Node) bool {
	if condition.Op != ir.Binary || condition.Kids[1].Op != ir.Builtin || condition.Kids[1].Kids[0].Op != ir.Local {
		return false
	}
	return m.eval(condition.Kids[1]).IsConstant()
}

func (m *machine) unknownCondition() logic.Cond {
	return m.space.Cond(term.New(term.Term{Kind: term.Call, Serial: m.Serial(), Type: ir.BoolType}))
}

func (m *machine) rangeLoop(n *ir.Node) {
	over := m.typeOf(n.Kids[2].Type)
	collection := m.eval(n.Kids[2])
	turn := func(key, value *term.Term) {
		if over.Kind == ir.Chan || over.Kind == ir.Function && n.Kids[1].Op == ir.Zero {
			key = value
		}
		m.assignTo(n.Kids[0], key)
		m.assignTo(n.Kids[1], value)
		m.exec(n.Kids[3])
	}
	if !m.Models.IsMapStore(collection) {
		collection = m.Content(collection)
	}
	if count, ok := collection.Int(); ok && over.Kind == ir.Number && n.Kids[2].Op != ir.Const && count <= maxUnrolled {
		for i := range count {
			turn(term.Integer(i), term.Nil)
		}
		return
	}
	m.iterate(n, collection, over, turn)
}

func (m *machine) iterate(n *ir.Node, collection *term.Term, over *ir.Type, turn func(key, value *term.Term)) {
	unrolls := len(collection.Args) <= maxUnrolled && m.steps < maxSteps
	switch {
	case collection.Kind == term.Zero:
	case collection.Kind == term.Closure && collection.Env != nil && len(over.Params) == 1:
		m.Invoke(collection, m.yield(over.Params[0], turn))
	case collection.Kind == term.List && unrolls:
		for i, item := range collection.Args {
			if item.Kind == term.Splice {
				m.iterate(n, item.Args[0], over, turn)
			} else {
				turn(term.Integer(i), item)
			}
		}
	case collection.Kind == term.Record && over.Kind == ir.Map && collection.Args[0].Kind == term.Zero && unrolls:
		for _, entry := range collection.Args[1:] {
			turn(entry.Args[len(entry.Args)-1], entry.Args[0])
		}
	case collection.Kind == term.Choice && !collection.Holds(term.Repeat, term.Source):
		m.eachAlternative(collection, func(alternative *term.Term) { m.iterate(n, alternative, over, turn) })
	default:
		key := term.Make(term.Turn, ir.IntType, collection)
		value := m.space.Index(collection, key, over.Element())
		switch over.Kind {
		case ir.Chan:
			value = m.receive(over.Elem)
		case ir.Map:
			key = term.Make(term.Turn, over.Key, collection)
		}
		m.repeat(n.Kids[4:], m.unknownCondition, func() { turn(key, m.space.Given(value, m.path)) })
	}
}

// yield returns the function through which an iterator runs a turn of the present frame's loop.
func (m *machine) yield(signature *ir.Type, turn func(key, value *term.Term)) *term.Term {
	function, owner := term.New(term.Term{Kind: term.Call, Text: "yield", Serial: m.Serial(), Type: signature}), m.frame
	if m.yields == nil {
		m.yields = map[uint64]func([]*term.Term){}
	}
	m.yields[function.ID()] = func(args []*term.Term) {
		iterator := m.frame
		m.frame, args = owner, append([]*term.Term{term.Nil}, args...)
		turn(args[min(1, len(args)-1)], args[len(args)-1])
		m.frame = iterator
	}
	return function
}

// isWorkedThrough reports whether a list is a variable that is set to the rest of itself, so that its first element
// is each of them in turn.
func (m *machine) isWorkedThrough(list *ir.Node) bool {
	isList := func(n *ir.Node) bool { return n.Op == ir.Local && list.Op == ir.Local && n.Index == list.Index }
	for n := range m.frame.Func.Body.All() {
		if n.Op == ir.Assign && len(n.Kids) == 2 && isList(n.Kids[0]) && n.Kids[1].Op == ir.Reslice && isList(n.Kids[1].Kids[0]) {
			return true
		}
	}
	return false
}
