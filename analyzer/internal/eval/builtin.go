package eval

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

func (m *machine) builtin(n *ir.Node, t *ir.Type) *term.Term {
	args := append(m.values(n.Kids), term.Nil)
	m.visit(n)
	switch n.Text() {
	case "len":
		return m.space.Distribute(m.Content(args[0]), length)
	case "append":
		return m.appended(args[0], args[1], t)
	case "make":
		return m.made(args[0], t)
	case "new":
		if len(n.Kids) == 0 {
			args[0] = term.Nil.Typed(t.Element())
		}
		return m.New(args[0], t)
	case "copy":
		if args[0].Kind == term.Object {
			m.Store(args[0], term.Concatenate(m.Content(args[0]), m.Freeze(args[1])))
		} else if n.Kids[0].Op == ir.Local {
			m.assignTo(n.Kids[0], m.space.Distribute(args[1], calls.ShallowCopy))
		}
	case "delete":
		m.eachAlternative(args[0], func(table *term.Term) {
			if m.Models.IsMapStore(table) {
				m.Emit(m.mapEvent(trace.Evict, table, args[1]))
			} else {
				m.setEntry(table, args[1], term.Nil)
			}
		})
	case "clear":
		if m.Models.IsMapStore(args[0]) {
			m.Emit(trace.Event{Kind: trace.Flush, Store: calls.NewStore(m, catalog.Map, args[0])})
		}
	case "panic":
		m.Halt()
	case "recover":
		return term.Nil
	}
	return term.Apply(n.Text(), t, args[:len(args)-1]...)
}

func length(t *term.Term) *term.Term {
	if items, known := t.Elements(); known {
		return term.Integer(len(items))
	}
	if text, ok := t.ConstantText(); ok {
		return term.Integer(len(text))
	}
	return term.Apply("len", ir.IntType, t)
}

func (m *machine) appended(list, more *term.Term, t *ir.Type) *term.Term {
	if t.IsText() {
		return term.Concatenate(m.Content(list), m.Freeze(more)).Typed(t)
	}
	if !list.Clipped {
		m.NoteMutation(list, "append may write into the spare capacity of")
	}
	return term.Append(t, list, more)
}

func (m *machine) made(size *term.Term, t *ir.Type) *term.Term {
	switch count, ok := size.Int(); {
	case t.Kind == ir.Map, t.IsText() && !size.IsZero():
		return m.New(term.Nil.Typed(t), t)
	case t.Kind == ir.Chan:
		return term.New(term.Term{Kind: term.Call, Text: "make", Serial: m.Serial(), Type: t})
	case t.IsText():
		return term.Nil.Typed(t)
	case ok && count >= 0 && count <= maxUnrolled:
		return term.Make(term.List, t, slices.Repeat([]*term.Term{term.Nil.Typed(t.Element())}, count)...)
	}
	return term.Make(term.List, t)
}
