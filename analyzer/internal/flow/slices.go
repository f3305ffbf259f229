package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

func (f *frame) slice(v *ssa.Slice) *model.Value {
	x, t := f.value(v.X), f.typeOf(v.Type())
	if v.Max != nil && t.Class == model.Slice && x.Holds(model.HasHit) && (v.High == nil || !f.value(v.High).IsZero()) {
		return marked(x, model.Clipped)
	}
	if v.Low == nil && v.High == nil {
		return x
	}
	high := -1
	if v.High != nil {
		high = upperBound(f.value(v.High))
	}
	whole := f.contents(x)
	switch {
	case high == 0:
		if t.Class == model.Slice && v.Max == nil { // what is appended next overwrites the elements
			f.update(x, func(old *model.Value) *model.Value { return model.Append(t, old) })
		}
		return f.newObject(model.Zero, t)
	case t.Class == model.Slice && whole.Kind != model.List && whole.Kind != model.Nil:
		return f.bounded(x, v.Low, v.High)
	case t.Class != model.Text, whole.Kind == model.Nil:
		return x
	case x.Kind == model.Object && whole.Kind != model.Digest && (x.Type.Class == model.Array || !whole.IsInput()):
		return x // a window on a buffer that is being filled
	case high > 0 && (v.Low == nil || f.value(v.Low).IsZero()):
		return cut(whole, high, t)
	}
	return f.derive("slice", t, whole)
}

// bounded returns a slice whose elements are x's, and whose length depends on the bounds.
func (f *frame) bounded(x *model.Value, bounds ...ssa.Value) *model.Value {
	inputs := model.Inputs(f.all(slices.DeleteFunc(bounds, func(bound ssa.Value) bool { return bound == nil }))...)
	if inputs = slices.DeleteFunc(inputs, func(v *model.Value) bool { return v.Root().Kind != model.Param }); len(inputs) == 0 {
		return x
	}
	return model.Choose(model.Make(model.Influence, model.BoolType, inputs...), x, model.Zero)
}

// upperBound returns the constant in "n" or "min(length, n)", or -1.
func upperBound(v *model.Value) int {
	if v.Kind == model.Call && v.Text == "min" && len(v.Args) == 2 {
		return max(constantIndex(v.Args[0]), constantIndex(v.Args[1]))
	}
	return constantIndex(v)
}

func cut(v *model.Value, bytes int, t *model.Type) *model.Value {
	return model.New(model.Value{Kind: model.Cut, Index: bytes, Type: t, Args: []*model.Value{v}})
}

func (f *frame) builtin(name string, args []*model.Value, call *ssa.Call) *model.Value {
	t := model.NoType
	if call != nil {
		t = f.typeOf(call.Type())
	}
	switch name {
	case "append":
		if t.Class == model.Text {
			return model.Extend(f.contents(args[0]), f.contents(args[1]))
		}
		f.noteAppend(args[0])
		return model.Append(t, f.contents(args[0]), f.contents(args[1]))
	case "copy":
		if args[0].Kind == model.Object && args[1].Type.Class != model.Slice &&
			(args[0].Type.Class == model.Text || args[0].Type.Class == model.Array) {
			f.write(args[0], f.contents(args[1]))
		} else {
			f.store(args[0], f.contents(args[1]))
		}
	case "delete":
		f.mapDelete(args[0], args[1])
	case "clear":
		f.mapDelete(args[0], nil)
	case "ssa:wrapnilchk":
		return args[0]
	case "len":
		if items, known := model.Listed(f.contents(args[0])); known && len(items) > 0 {
			return model.Integer(len(items))
		}
	}
	return f.derive(name, t, args...)
}

func withElement(container, address, element *model.Value) *model.Value {
	if address.Type.Name == "byte" || address.Type.Name == "uint8" {
		return model.Concatenate(container, character(element))
	}
	if address.Args[1].Kind == model.Counter && isMadeFrom(element, model.Index(container, address.Args[1], nil)) {
		return model.Make(model.Repeat, address.Args[0].Type, model.Make(model.List, nil, element)) // a loop changes each element
	}
	if items, known := model.Listed(container); known {
		if i := constantIndex(address.Args[1]); i >= 0 && i < len(items) {
			return container.WithArgs(slices.Replace(slices.Clone(items), i, i+1, element)...)
		}
	}
	return model.Append(address.Args[0].Type, container, model.Make(model.List, nil, element))
}

// isMadeFrom reports whether v is old with a field replaced or with text around it.
func isMadeFrom(v, old *model.Value) bool {
	return v.Kind == model.Record && v.Args[0].Is(old) || v.Kind == model.Concat && slices.ContainsFunc(v.Args, old.Is)
}
