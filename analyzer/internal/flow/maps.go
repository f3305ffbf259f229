package flow

import (
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// mapOp returns an operation on the entry of m under key, if m is a store. In a map of maps the key
// includes the outer keys.
func (f *frame) mapOp(action model.Action, m, key *model.Value) (op model.Op, isStore bool) {
	keys := []*model.Value{key}
	for m = m.Bare(); m.Kind == model.Elem && isNested(m.Args[0]); m = m.Args[0].Bare() {
		keys = append([]*model.Value{m.Args[1]}, keys...)
	}
	if !m.Marked(model.MapStore) || !m.IsInput() && !m.Holds(model.HasSource) {
		return op, false
	}
	if key != nil {
		if len(keys) > 1 {
			key = model.Make(model.List, &model.Type{Class: model.Array}, keys...)
		}
		key = f.snapshot(key)
	}
	return model.Op{Action: action, Library: "map", Flags: model.Unnamed, Store: m, Key: key}, true
}

func isNested(m *model.Value) bool {
	return m.Along(func(step *model.Value) bool { return step.Marked(model.NestedMap) })
}

func (f *frame) mapLookup(v *ssa.Lookup) *model.Value {
	m, key, t := f.value(v.X), f.value(v.Index), f.typeOf(firstType(v.Type()))
	var value, found *model.Value
	op, isStore := f.mapOp(model.Get, m, key)
	switch _, isMap := v.X.Type().Underlying().(*types.Map); {
	case isStore && isNested(m) && t.Class == model.Map:
		value = model.Make(model.Elem, t, m, key)
	case isStore:
		value = f.lookUp(op, t)
		found = model.FoundAt(value.Site)
	case isMap && key.Kind != model.Const && isLongLived(m) && !isTable(m):
		value = f.readState(model.ShortName(model.StoreName(m)), t, key)
	default:
		value = f.element(f.contents(m), key, t)
	}
	if !v.CommaOk {
		return value
	}
	if found == nil {
		found = f.derive("has", model.BoolType, value)
	}
	return tuple(value, found)
}

// isLongLived reports whether a map is state that outlives the call, and not one of its arguments.
func isLongLived(m *model.Value) bool {
	root := m.Root()
	return root.Kind == model.Global || root.Marked(model.Receiver) && root != m.Bare() && !root.Type.Has(model.Request) ||
		root.Kind == model.Param && root.Type.Has(model.Handle)
}

// isTable reports whether a map is a package's lookup table of names or numbers, which nothing changes.
func isTable(m *model.Value) bool {
	return m.Root().Kind == model.Global && (strings.HasSuffix(m.Type.Name, "]string") || strings.HasSuffix(m.Type.Name, "]int"))
}

// element is Index, with what a constant key such as "Authorization" says of the element.
func (f *frame) element(container, key *model.Value, t *model.Type) *model.Value {
	element := model.Index(container, key, t)
	if key.Kind == model.Const && element.Kind == model.Elem {
		return element.Named("", f.words.Marks(key.Text)&(model.Meaning|model.Incidental))
	}
	return element
}

func (f *frame) mapUpdate(m, key, value *model.Value) {
	op, isStore := f.mapOp(model.Set, m, key)
	if !isStore {
		f.assign(m, key, value)
	} else if !isNested(m) || value.Type.Class != model.Map {
		op.Value = f.snapshot(value)
		f.emit(op)
	}
}

// assign sets an entry of a map that is no store.
func (f *frame) assign(m, key, value *model.Value) {
	entry := f.mapEntry(f.snapshot(key), value)
	f.update(m, func(old *model.Value) *model.Value { return model.Replace(old, entry, value) })
}

func (f *frame) mapEntry(key, value *model.Value) *model.Value {
	entry := model.Value{Kind: model.Entry, Text: key.Text, Marks: model.InMap, Args: []*model.Value{value}}
	if key.Kind == model.Const {
		entry.Marks |= f.words.Marks(key.Text) & (model.Meaning | model.Identity)
	} else {
		entry.Text, entry.Args = "["+strconv.FormatUint(key.ID(), 36)+"]", append(entry.Args, key)
	}
	return model.New(entry)
}

// mapDelete serves delete, and with no key clear.
func (f *frame) mapDelete(m, key *model.Value) {
	action := model.Evict
	if key == nil {
		action = model.Flush
	}
	op, isStore := f.mapOp(action, m, key)
	switch {
	case isStore:
		f.emit(op)
	case key == nil:
		f.store(m, model.Zero)
	default:
		f.assign(m, key, model.Zero)
	}
}

// mapReplace takes an empty map in place of a store's for a flush, unless it is made on first use.
func (f *frame) mapReplace(m, content *model.Value) {
	isNil := func(atom *model.Value, truth bool) bool {
		return truth && atom.Kind == model.Compare && atom.Args[1].Kind == model.Nil
	}
	if op, isStore := f.mapOp(model.Flush, m, nil); isStore && f.snapshot(content).Kind == model.Nil && !f.when().Entails(isNil) {
		f.emit(op)
	}
}
