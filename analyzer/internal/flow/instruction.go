package flow

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

func (f *frame) step(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case ssa.Value:
		f.values[instr] = model.Bound(f.compute(instr))
	case *ssa.Store:
		if load, ok := instr.Val.(*ssa.UnOp); !ok || load.X != instr.Addr { // not a named result returning itself
			f.store(f.value(instr.Addr), f.value(instr.Val))
		}
	case *ssa.MapUpdate:
		f.mapUpdate(f.value(instr.Map), f.value(instr.Key), f.value(instr.Value))
	case *ssa.If:
		cond := f.value(instr.Cond)
		if cond.Size() > maxConditionSize {
			cond = model.Blur(cond)
		}
		f.decides = f.decides || cond.Holds(decisive)
		f.blocks[f.block.Index].condition = cond
	case *ssa.Return:
		f.reloadResults(instr)
		f.returns = append(f.returns, f.block)
		f.noteReturn(f.all(instr.Results))
	case *ssa.Send:
		f.noteUse(f.value(instr.X), nil, 0)
		f.noteAnnouncement()
	case *ssa.Go:
		f.under(nil, model.Later, func() { f.call(instr) })
	case *ssa.Defer:
		f.deferred = append(f.deferred, instr)
	}
}

// reloadResults follows the compiler, which in "return v, decode(&v)" reads v after the call. SSA reads it before.
func (f *frame) reloadResults(ret *ssa.Return) {
	for _, v := range ret.Results {
		if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL && load.Block() == f.block && f.value(load.X).Kind == model.Object {
			if f.value(load).Kind == model.Nil {
				f.values[load] = f.load(f.value(load.X))
			}
		}
	}
}

func (f *frame) compute(v ssa.Value) *model.Value {
	switch v := v.(type) {
	case *ssa.Call:
		return f.label(f.call(v), v.Pos())
	case *ssa.Extract:
		return result(f.value(v.Tuple), v.Index)
	case *ssa.Phi:
		return f.phi(v)
	case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
		return f.newObject(model.Zero, f.typeOf(v.Type()))
	case *ssa.MakeClosure:
		return f.closure(v.Fn.(*ssa.Function), f.all(v.Bindings))
	case *ssa.FieldAddr:
		return address(f.value(v.X), f.field(v.X.Type(), v.Field))
	case *ssa.Field:
		return model.Select(f.value(v.X), f.field(v.X.Type(), v.Field))
	case *ssa.IndexAddr:
		return model.Make(model.ElemAddr, f.typeOf(v.Type()), f.value(v.X), f.value(v.Index))
	case *ssa.Index:
		return model.Index(f.contents(f.value(v.X)), f.value(v.Index), f.typeOf(v.Type()))
	case *ssa.Lookup:
		return f.mapLookup(v)
	case *ssa.UnOp:
		return f.unary(v)
	case *ssa.BinOp:
		return f.binary(v)
	case *ssa.Slice:
		return f.slice(v)
	case *ssa.Range:
		return f.value(v.X)
	case *ssa.Next:
		return f.next(v)
	case *ssa.Select:
		return f.receiveAny(v)
	}
	return f.convert(v)
}

func address(pointer, field *model.Value) *model.Value {
	addr := *field
	addr.Kind, addr.Args = model.Addr, []*model.Value{pointer}
	return model.New(addr)
}

func tuple(results ...*model.Value) *model.Value {
	switch len(results) {
	case 0:
		return model.Nothing
	case 1:
		return results[0]
	}
	return model.Make(model.Tuple, nil, results...)
}

func result(results *model.Value, index int) *model.Value {
	switch {
	case results.Kind == model.Tuple && index < len(results.Args):
		return results.Args[index]
	case results.Kind == model.If:
		return model.Choose(results.Args[0], result(results.Args[1], index), result(results.Args[2], index))
	case index > 0 && results.Kind != model.Unknown:
		return model.Either
	}
	return results
}

func (f *frame) all(values []ssa.Value) []*model.Value {
	evaluated := make([]*model.Value, len(values))
	for i, v := range values {
		evaluated[i] = f.value(v)
	}
	return evaluated
}

func (f *frame) value(v ssa.Value) *model.Value {
	switch v := v.(type) {
	case *ssa.Const:
		return f.constant(v)
	case *ssa.Function:
		return f.closure(v, nil)
	case *ssa.Global:
		return f.global(v)
	}
	if evaluated := f.values[v]; evaluated != nil {
		return evaluated
	}
	return model.Either // defined further round an irreducible loop
}

func (f *frame) constant(c *ssa.Const) *model.Value {
	if _, isStruct := c.Type().Underlying().(*types.Struct); isStruct {
		return model.Zero.Typed(f.typeOf(c.Type()))
	}
	if c.Value == nil {
		return model.Zero
	}
	text := c.Value.String()
	if c.Value.Kind() == constant.String {
		text = constant.StringVal(c.Value)
	}
	return model.New(model.Value{Kind: model.Const, Text: text, Type: f.typeOf(c.Type())})
}

func (f *frame) global(g *ssa.Global) *model.Value {
	object, t := g.Object(), f.typeOf(g.Type())
	if object == nil {
		return model.Zero
	}
	text := f.constants[object]
	if t.Class == model.Text && object.Pkg() != f.Package {
		if imported := f.Imported(object); imported != nil {
			text = imported.Results[0]
		}
	}
	if text != nil {
		return f.newObject(text, t)
	}
	marks := f.words.Marks(g.Name())&^model.Secret | f.holderMarks(object, t, nil)
	return model.New(model.Value{Kind: model.Global, Text: object.Pkg().Name() + "." + g.Name(), Type: t, Marks: marks})
}

func (f *frame) edge(phi *ssa.Phi, pred *ssa.BasicBlock) *model.Value {
	return f.value(phi.Edges[slices.Index(phi.Block().Preds, pred)])
}

func (f *frame) phi(phi *ssa.Phi) *model.Value {
	// append turns a slice's memory into a plain list, and like must be merged with like.
	isGrown := slices.ContainsFunc(phi.Edges, func(edge ssa.Value) bool { return f.values[edge] != nil && f.values[edge].Kind == model.List })
	merged := f.waysInto(f.block).choose(model.Nothing, func(pred *ssa.BasicBlock) *model.Value {
		v := f.edge(phi, pred)
		if isGrown && v.Kind == model.Object {
			return f.load(v)
		}
		return v
	})
	t := f.typeOf(phi.Type())
	if f.blocks[f.block.Index].loopEnd == 0 || t.Class == model.Text || t.Class == model.Slice {
		return merged
	}
	// The first turn's value must not pass for that of every turn.
	counter := f.counter(phi.Comment, t)
	switch {
	case t.Class == model.Number || t.Class == model.Bool:
		return counter
	case merged.IsConstant():
		return model.Choose(model.Either, merged, f.derive("", t))
	}
	return merged
}

func (f *frame) counter(name string, t *model.Type) *model.Value {
	return model.New(
		model.Value{Kind: model.Counter, Text: name, Site: f.newSite(), Type: t, Marks: f.words.Marks(name) & model.Meaning},
	)
}

func (f *frame) unary(v *ssa.UnOp) *model.Value {
	x := f.value(v.X)
	switch v.Op {
	case token.MUL:
		if addr, ok := v.X.(*ssa.FieldAddr); ok && x.Marked(model.KeyLike) {
			if text := f.constants[structOf(addr.X.Type()).Field(addr.Field).Origin()]; text != nil {
				return text
			}
		}
		if x.Type.Class == model.Array {
			return withType(f.load(x), x.Type) // it may have been filled as text
		}
		return f.load(x)
	case token.NOT:
		return model.Negate(x)
	case token.ARROW:
		if v.CommaOk {
			return tuple(f.receive(firstType(v.Type())), model.Either)
		}
		return f.receive(v.Type())
	}
	return f.derive(v.Op.String(), f.typeOf(v.Type()), x)
}

func firstType(results types.Type) types.Type {
	if results, ok := results.(*types.Tuple); ok {
		return results.At(0).Type()
	}
	return results
}

func (f *frame) receive(t types.Type) *model.Value {
	f.impure = true
	return model.New(model.Value{Kind: model.Source, Text: model.Channel, Site: f.newSite(), Type: f.typeOf(t)})
}

func (f *frame) receiveAny(v *ssa.Select) *model.Value {
	var results []*model.Value
	for received := range v.Type().(*types.Tuple).Variables() {
		results = append(results, f.receive(received.Type()))
	}
	return tuple(results...)
}

func (f *frame) binary(v *ssa.BinOp) *model.Value {
	x, y := f.value(v.X), f.value(v.Y)
	switch v.Op {
	case token.EQL:
		return f.equal(x, y)
	case token.NEQ:
		return model.Negate(f.equal(x, y))
	case token.LSS:
		return model.Less(x, y)
	case token.GTR:
		return model.Less(y, x)
	case token.GEQ:
		return model.Negate(model.Less(x, y))
	case token.LEQ:
		return model.Negate(model.Less(y, x))
	}
	t := f.typeOf(v.Type())
	switch {
	case v.Op == token.ADD && t.Class == model.Text:
		return model.Extend(x, y)
	case x.Kind == model.Counter && y.Kind == model.Const:
		return x
	}
	return f.derive(v.Op.String(), t, x, y)
}

func (f *frame) equal(x, y *model.Value) *model.Value {
	equal := model.Equal(x, y)
	if equal.Kind == model.Compare && equal.Holds(model.HasObject) {
		return model.Equal(f.snapshot(x), f.snapshot(y))
	}
	return equal
}

func (f *frame) next(v *ssa.Next) *model.Value {
	types := v.Type().(*types.Tuple)
	container, turn := f.contents(f.value(v.Iter)), model.New(model.Value{Kind: model.Counter, Site: f.newSite()})
	if container.Marked(model.MapStore) {
		container = f.readState(model.StoreName(container), container.Type, container)
	}
	key := model.Index(container, turn, f.typeOf(types.At(1).Type()))
	if container.Kind == model.Record {
		key = f.derive("key", key.Type, container)
	}
	return tuple(model.Either, key, model.Index(container, turn, f.typeOf(types.At(2).Type())))
}
