package eval

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

func (m *machine) newCell(value *term.Term) *term.Cell {
	return &term.Cell{Value: value, Born: m.path, Serial: m.Serial()}
}

func (m *machine) pointerTo(cell *term.Cell, t *ir.Type) *term.Term {
	return term.New(term.Term{Kind: term.Object, Serial: cell.Serial, Cell: cell, Type: t, At: m.place()})
}

func (m *machine) New(content *term.Term, t *ir.Type) *term.Term {
	return m.pointerTo(m.newCell(content), t)
}

func (m *machine) define(index int, value *term.Term) {
	m.frame.vars[index] = m.newCell(named(value, m.frame.Func.Vars[index].Name))
}

// named lets messages call a value what its code does.
func named(t *term.Term, name string) *term.Term {
	switch t.Kind {
	case term.Source, term.Call, term.Choice, term.Context, term.Elem, term.Turn, term.Random, term.Decoded, term.Unknown:
		if t.Name == "" && name != "" && name != "_" {
			return t.With(func(t *term.Term) { t.Name = name })
		}
	}
	return t
}

// variable returns a local's cell. One of a function that is not being evaluated is only known by name.
func (m *machine) variable(index int) *term.Cell {
	if m.frame.vars[index] == nil {
		v := m.frame.Func.Vars[index]
		captured := term.New(term.Term{Kind: term.Captured, Index: index, Text: v.Name, Type: m.typeOf(v.Type), At: m.place()})
		m.frame.vars[index] = &term.Cell{Value: m.configured(captured), Born: logic.True, Serial: m.Serial()}
	}
	return m.frame.vars[index]
}

func (m *machine) read(cell *term.Cell) *term.Term { return m.space.Given(cell.Value, m.path) }

func (m *machine) write(cell *term.Cell, value *term.Term) {
	known := cell.Born
	if m.loop != nil && cell.Serial < m.loop.serial {
		m.loop.note(cell)
		if accumulates(value) {
			known = m.space.And(known, m.loop.entered) // Widen stands for no turns as well
		}
	}
	switch {
	case m.path == known:
		cell.Value = value
	case m.space.IsCrowded():
		cell.Value = m.space.Choose(m.path, value, cell.Value)
	default:
		cell.Value = m.space.Choose(m.space.Simplify(m.path, known), value, cell.Value)
	}
}

func accumulates(t *term.Term) bool {
	return t.Kind == term.Concat || t.Kind == term.List || t.Type.Kind == ir.Slice || t.Type.Kind == ir.Map
}

func (m *machine) Content(t *term.Term) *term.Term {
	switch t.Kind {
	case term.Choice:
		return m.space.Distribute(m.space.Given(t, m.path), m.Content)
	case term.Object, term.Addr, term.ElemAddr:
		return m.load(t)
	}
	if cell := m.overlays[t.ID()]; cell != nil && t.Type.Kind != ir.Struct {
		return m.read(cell)
	}
	return t
}

// load returns what a pointer refers to.
func (m *machine) load(pointer *term.Term) *term.Term {
	switch pointer.Kind {
	case term.Choice:
		return m.space.Distribute(m.space.Given(pointer, m.path), m.load)
	case term.Object:
		return m.read(pointer.Cell)
	case term.Addr:
		return m.field(pointer.Args[0], pointer.Symbol, pointer.Type.Element())
	case term.ElemAddr:
		return m.space.Index(m.Content(m.load(pointer.Args[0])), pointer.Args[1], pointer.Type.Element())
	}
	if cell := m.overlays[pointer.ID()]; cell != nil {
		return m.read(cell)
	}
	if pointer.Type.Kind == ir.Pointer {
		return calls.ShallowCopy(pointer).Typed(pointer.Type.Elem)
	}
	return pointer
}

// field returns a field of a struct, or of the one that owner points to.
func (m *machine) field(owner *term.Term, field *ir.Symbol, t *ir.Type) *term.Term {
	if t.Kind == ir.Map && m.Models.MayBeStore(field.ID) && m.Content(owner).Root().Kind != term.Param && owner.Kind == term.Object {
		// A store is known by where it is kept, even in the function that makes it.
		return term.New(term.Term{Kind: term.Field, Text: field.Name, Symbol: field, Type: t, At: m.place(), Args: []*term.Term{owner}})
	}
	if owner.Type.Kind != ir.Struct {
		owner = m.Content(owner)
	}
	return m.space.Distribute(m.space.Given(m.space.Select(owner, field, t, m.place()), m.path), m.configured)
}

// configured returns the constant that the wiring always gives a global, or a field of a long-lived object.
func (m *machine) configured(t *term.Term) *term.Term {
	root := t.Root()
	isLongLived := root.Kind == term.Global || root.Kind == term.Captured || m.isReceiver(root) && t != root
	if t.Kind == term.Field && t.Type.Kind == ir.Slice && isLongLived && t.Symbol != nil && m.Wiring.IsLeftEmpty(m.Bind(t.Args[0]), t.Symbol) {
		return term.Nil.Typed(t.Type)
	}
	if t.Type.Kind != ir.String && !t.Type.IsDuration() || !isLongLived || t.Kind == term.Elem {
		return t
	}
	objects := m.Bind(t)
	if text, ok := wiring.Constant(objects); ok && (text != "" || t.Kind != term.Global) && (t.Kind != term.Field || !m.isData(t.Symbol)) {
		return term.New(term.Term{Kind: term.Const, Text: text, Type: t.Type, At: m.place()})
	}
	return t
}

// isData reports whether a field may be set by a decoder, which no wiring shows.
func (*machine) isData(field *ir.Symbol) bool { return field == nil || field.Tag != "" }

func (m *machine) isReceiver(t *term.Term) bool {
	return t.Kind == term.Param && t.Index == 0 && m.trace.Func.Symbol.Method
}

func (m *machine) Store(pointer, content *term.Term) { m.store(pointer, content, "") }

// store writes through a pointer. part names what is changed within the memory that it refers to.
func (m *machine) store(pointer, content *term.Term, part string) {
	switch pointer.Kind {
	case term.Zero, term.Const:
	case term.Choice:
		for i, alternative := range pointer.Args {
			m.Under(pointer.Conds[i], func() { m.store(alternative, content, part) })
		}
	case term.Object:
		m.write(pointer.Cell, content)
	case term.Addr:
		m.storeField(pointer, content)
	case term.ElemAddr:
		list := m.load(pointer.Args[0])
		m.NoteMutation(list, "an element is set in")
		if list.Kind == term.Object {
			m.store(list, withElement(m.load(list), pointer.Args[1], content), "")
		} else if pointer.Args[0].Kind != term.Addr || pointer.Root().Kind != term.Hit {
			m.store(pointer.Args[0], withElement(list, pointer.Args[1], content), "")
		}
	default:
		m.NoteMutation(pointer, part+" is set in")
		if pointer.Root().Kind != term.Global {
			m.write(m.overlay(pointer), content)
		}
	}
}

func (m *machine) overlay(pointer *term.Term) *term.Cell {
	if m.overlays[pointer.ID()] == nil {
		if m.overlays == nil {
			m.overlays = map[uint64]*term.Cell{}
		}
		m.overlays[pointer.ID()], m.written = &term.Cell{Value: m.load(pointer), Born: logic.True}, append(m.written, pointer)
	}
	return m.overlays[pointer.ID()]
}

func (m *machine) storeField(pointer, content *term.Term) {
	owner, field := pointer.Args[0], pointer.Symbol
	if owner.Kind == term.Choice {
		for i, alternative := range owner.Args {
			m.Under(owner.Conds[i], func() { m.storeField(pointer.WithArgs(alternative), content) })
		}
		return
	}
	if root := owner.Root(); root.Kind == term.Param || root.Kind == term.Captured || root.Kind == term.Global {
		if kept := m.load(pointer); m.replacesStore(kept) || m.isReceiver(root) && (content.Kind == term.Object || catalog.IsLive(content.Type)) {
			return // what is made on first use is still known by the field that holds it
		}
	}
	m.store(owner, term.Replace(m.load(owner), term.FieldEntry(field, content)), field.Name)
}

// replacesStore records that a new map in place of a store empties it, unless there was none.
func (m *machine) replacesStore(old *term.Term) bool {
	if old.Type.Kind != ir.Map || !m.Models.IsMapStore(old) {
		return false
	}
	m.Under(m.space.Equal(old, term.Nil).Not(), func() {
		m.Emit(trace.Event{Kind: trace.Flush, Store: calls.NewStore(m, catalog.Map, old)})
	})
	return true
}

func withElement(list, index, value *term.Term) *term.Term {
	items, known := list.Elements()
	i, isConstant := index.Int()
	switch {
	case list.Type.IsText():
		return term.Concatenate(list, calls.Character(value, term.Natural))
	case known && isConstant && i < len(items):
		items = slices.Clone(items)
		items[i] = value
		return list.WithArgs(items...)
	case known:
		return term.Append(list.Type, list.WithArgs(slices.DeleteFunc(slices.Clone(items), (*term.Term).IsZero)...), term.Make(term.List, nil, value))
	}
	return term.Replace(list, term.MapEntry(index, value))
}

func (m *machine) NoteMutation(target *term.Term, how string) {
	switch target.Kind {
	case term.Choice:
		for i, alternative := range target.Args {
			if alternative.Holds(term.Hit) {
				m.Under(target.Conds[i], func() { m.NoteMutation(alternative, how) })
			}
		}
	case term.Record:
		m.NoteMutation(target.Args[0], how)
	case term.Copy:
	default:
		if root := target.Root(); root.Kind == term.Hit && root.Lookup.Shared && target.Type.Kind != ir.Array {
			m.Emit(trace.Event{Kind: trace.Mutate, Value: target, Reason: how})
		}
	}
}

// maxFrozenDepth is the longest chain of pointers that a snapshot follows.
const maxFrozenDepth = 12

func (m *machine) Freeze(t *term.Term) *term.Term {
	if len(t.Args) == 0 && t.Kind != term.Object && m.overlays == nil {
		return t
	}
	return m.freeze(t, map[*term.Term]*term.Term{}, 0)
}

func (m *machine) freeze(t *term.Term, done map[*term.Term]*term.Term, depth int) *term.Term {
	frozen := done[t]
	if frozen != nil {
		return frozen
	}
	m.steps++
	within := func(part *term.Term) *term.Term { return m.freeze(part, done, depth) }
	switch t.Kind {
	case term.Choice:
		frozen = m.space.Distribute(m.space.Given(t, m.path), within)
		if frozen.Kind == term.Choice {
			frozen = named(frozen, t.Name)
		}
	case term.Record, term.Entry, term.List, term.Splice, term.Repeat, term.Tuple, term.Concat, term.Builder, term.Step, term.Reply:
		if t.Kind != term.Record || !t.Args[0].IsStep() && t.Args[0].Kind != term.Param {
			frozen = rebuilt(t, term.Map(t.Args, within))
		} else { // its base is as it was before these entries were written over it
			frozen = rebuilt(t, append(t.Args[:1:1], term.Map(t.Args[1:], within)...))
		}
	default:
		frozen = t
		if content := m.Content(t); content != t {
			if done[t] = t; depth == maxFrozenDepth {
				return term.Gap("it nests too deeply", t.Type)
			}
			if frozen = m.freeze(content, done, depth+1); t.Type.IsConcrete() && frozen.Type.Kind != ir.Pointer {
				frozen = frozen.Typed(t.Type)
			}
		}
	}
	done[t] = frozen
	return frozen
}

func rebuilt(t *term.Term, args []*term.Term) *term.Term {
	switch {
	case slices.Equal(args, t.Args):
		return t
	case t.Kind == term.Concat:
		return term.Concatenate(args...)
	}
	return t.WithArgs(args...)
}

func (m *machine) Bind(t *term.Term) []*wiring.Object {
	w := m.Wiring
	switch t.Kind {
	case term.Param:
		return w.Local(m.trace.Func, m.trace.Func.Params[t.Index])
	case term.Captured:
		return w.Local(t.At.Frame.Func, t.Index)
	case term.Global:
		return w.Global(t.Symbol)
	case term.Field, term.Addr:
		if t.Symbol != nil && t.Symbol.ID != "" {
			return w.Field(m.Bind(t.Args[0]), t.Symbol)
		}
	case term.Elem, term.ElemAddr, term.Copy:
		return m.Bind(t.Args[0])
	case term.Choice:
		var objects []*wiring.Object
		for _, alternative := range t.Args {
			objects = wiring.Union(objects, m.Bind(alternative))
		}
		return objects
	case term.Object, term.Call, term.Source:
		if t.At.Node != nil && t.At.Node.Op != ir.Block {
			if objects := w.Expr(t.At.Frame.Func, t.At.Node, max(0, t.Index)); len(objects) > 0 && objects[0].Type.Pointee().Decl == t.Type.Pointee().Decl {
				return objects
			}
		}
	case term.Zero:
		return nil
	}
	return w.Unknown(t.Type)
}
