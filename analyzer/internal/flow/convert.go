package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// convert evaluates the instructions that change a value's type.
func (f *frame) convert(v ssa.Value) *model.Value {
	switch v := v.(type) {
	case *ssa.MakeInterface:
		if t := f.typeOf(v.Type()); t.Class == model.ContextClass && f.typeOf(v.X.Type()).Has(model.HTTPRequest) {
			return f.derive("context", t) // whoever takes it so does not read the request
		}
		return withType(f.value(v.X), f.boxed(v.X.Type()))
	case *ssa.ChangeType:
		return withType(f.value(v.X), f.typeOf(v.Type()))
	case *ssa.ChangeInterface:
		return f.value(v.X)
	case *ssa.SliceToArrayPointer:
		return f.newObject(f.contents(f.value(v.X)), f.typeOf(v.Type()))
	case *ssa.MultiConvert:
		return f.value(v.X)
	case *ssa.Convert:
		return f.convertBasic(f.contents(f.value(v.X)), v.Type())
	case *ssa.TypeAssert:
		return f.label(f.assert(v), v.Pos())
	}
	return f.derive("", f.typeOf(v.Type()))
}

// marked adds marks to a value, or to each value of a choice.
func marked(v *model.Value, marks model.Marks) *model.Value {
	if v.Kind == model.If {
		return v.WithArgs(v.Args[0], marked(v.Args[1], marks), marked(v.Args[2], marks))
	}
	return v.Named(v.Label, marks)
}

func withType(v *model.Value, t *model.Type) *model.Value {
	if !t.Concrete() && t.Class != model.Func || v.Kind == model.Void {
		return v
	}
	if v.Kind == model.If && t.Has(model.BoxedPointer|model.BoxedValue) {
		return v.WithArgs(v.Args[0], withType(v.Args[1], t), withType(v.Args[2], t)).Typed(t)
	}
	return v.Typed(t)
}

func (f *frame) convertBasic(x *model.Value, to types.Type) *model.Value {
	t := f.typeOf(to)
	basic, _ := to.Underlying().(*types.Basic)
	switch {
	case t.Class == model.Text && x.Type.Class == model.Number:
		return character(x)
	case x.Kind == model.Digest && basic != nil && (basic.Kind() == types.Uint32 || basic.Kind() == types.Int32):
		return cut(x, 4, t)
	case t.Class == model.Text && !x.Type.Concrete():
		return x
	}
	return withType(x, t)
}

func (f *frame) assert(v *ssa.TypeAssert) *model.Value {
	x := f.value(v.X)
	asserted := f.reveal(x, f.boxed(v.AssertedType))
	if !v.CommaOk {
		return asserted
	}
	return tuple(asserted, f.assertionHolds(x, v.AssertedType))
}

// assertionHolds takes a hit of the wrong type for a miss.
func (f *frame) assertionHolds(x *model.Value, to types.Type) *model.Value {
	switch root := x.Root(); {
	case x.Kind == model.If:
		return model.Choose(x.Args[0], f.assertionHolds(x.Args[1], to), f.assertionHolds(x.Args[2], to))
	case x.Kind == model.Nil:
		return model.False
	case root.Kind == model.Hit:
		return model.FoundAt(root.Site)
	}
	return f.derive(model.TypeTest, model.BoolType, model.Literal(f.typeOf(to).Name), x)
}

// reveal gives a value that had no useful type the type that it turns out to have.
func (f *frame) reveal(v *model.Value, t *model.Type) *model.Value {
	switch {
	case v.IsConstant() || t.Class == model.Any || t.Class == model.ErrorClass || t.Name == "":
		return v
	case v.Kind == model.If && !v.Type.Concrete():
		return model.Choose(v.Args[0], f.reveal(v.Args[1], t), f.reveal(v.Args[2], t))
	case v.Type.Concrete() || v.Type.Class == model.Interface && !t.Concrete():
		return v
	case v.Kind == model.Object:
		f.noteReadAs(f.load(v), t)
	default:
		f.noteReadAs(v, t)
	}
	if t.Has(model.NamesScope) {
		v = v.Named(v.Label, model.Scope)
	}
	return v.Typed(t)
}

// noteReadAs records the type that a hit is asserted or decoded to.
func (f *frame) noteReadAs(v *model.Value, t *model.Type) {
	if !v.Holds(model.HasHit) || !t.Concrete() || t.Has(model.Envelope) {
		return
	}
	switch {
	case v.Kind == model.If:
		f.noteReadAs(v.Args[1], t)
		f.noteReadAs(v.Args[2], t)
	case v.Kind == model.Decoded, v.Kind == model.Deref, v.Kind == model.Field && v.Marked(model.Untyped):
		f.noteReadAs(v.Args[0], t)
	case v.Kind == model.Hit:
		for _, op := range f.lookups[v.Site] {
			if !slices.Contains(op.ReadAs, t) {
				op.ReadAs = append(slices.Clip(op.ReadAs), t)
			}
		}
	}
}
