package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A callee is what is known of a declared function before looking at any call to it.
type callee struct {
	catalog.Callee
	object *types.Func
	// display is "pkg.Func" or "Type.Method".
	display   string
	words     []string
	intrinsic *catalog.Intrinsic
	store     *catalog.StoreCall
	isMethod  bool
	onlyLogs  bool
}

func (p *program) callee(object *types.Func) *callee {
	object = object.Origin()
	if c := p.callees[object]; c != nil {
		return c
	}
	c := &callee{object: object, words: p.words.Words(object.Name())}
	c.Name, c.display = object.Name(), object.Name()
	var path, pkgName string
	if pkg := object.Pkg(); pkg != nil {
		path, pkgName = pkg.Path(), pkg.Name()
		c.Package, c.display = catalog.Unversioned(path), pkgName+"."+c.Name
	}
	if recv := object.Signature().Recv(); recv != nil {
		c.isMethod = true
		if named := namedOf(recv.Type()); named != nil {
			c.Type = named.Obj().Name()
			c.display = c.Type + "." + c.Name
			path += "." + c.Type
		}
	}
	if c.intrinsic = catalog.KnownCall(c.Callee); isWireMethod(object) {
		c.intrinsic, _ = catalog.WireMethod(c.Name)
	}
	if c.store = catalog.FindCustom(p.Stores, path+"."+c.Name); c.store == nil {
		c.store = catalog.LibraryCall(c.Callee)
	}
	c.onlyLogs = catalog.LogWords[pkgName] && !catalog.CacheWords.In(p.words.Words(c.Type)) || strings.HasSuffix(c.Type, "Logger")
	p.callees[object] = c
	return c
}

// An invocation is one call. A method's receiver is its first argument.
type invocation struct {
	*callee
	args    []*model.Value
	results []*model.Type
	// params are those after the receiver, with any type arguments applied.
	params *types.Tuple
	// discarded is set if nothing reads the results.
	discarded bool
}

// operands returns the arguments after the receiver.
func (in *invocation) operands() []*model.Value {
	if in.isMethod {
		return in.args[1:]
	}
	return in.args
}

func (f *frame) resultTypes(signature *types.Signature) []*model.Type {
	results := make([]*model.Type, signature.Results().Len())
	for i := range results {
		results[i] = f.typeOf(signature.Results().At(i).Type())
	}
	return results
}

func (f *frame) call(instr ssa.CallInstruction) *model.Value {
	common := instr.Common()
	if builtin, ok := common.Value.(*ssa.Builtin); ok {
		return f.builtin(builtin.Name(), f.all(common.Args), instr.Value())
	}
	f.pos = common.Pos()
	in := invocation{
		args: f.all(common.Args), results: f.resultTypes(common.Signature()), params: common.Signature().Params(),
		discarded: instr.Value() == nil || len(*instr.Value().Referrers()) == 0,
	}
	if common.IsInvoke() {
		in.args = slices.Insert(in.args, 0, f.value(common.Value))
		in.callee = f.callee(common.Method)
		f.impure = f.impure || in.intrinsic == nil && !in.onlyLogs
		f.dispatch(&in)
	} else if object := declaredFunc(common.Value); object != nil {
		in.callee = f.callee(object)
	} else {
		return f.revealAll(f.callValue(f.value(common.Value), in.args, in.results), in.results)
	}
	return f.revealAll(f.invoke(&in), in.results)
}

// declaredFunc returns the function that v is, unless v is a wrapper that takes other arguments.
func declaredFunc(v ssa.Value) *types.Func {
	fn, ok := v.(*ssa.Function)
	if !ok || strings.HasSuffix(fn.Name(), "$thunk") || strings.HasPrefix(fn.Synthetic, "wrapper") {
		return nil
	}
	object, _ := fn.Object().(*types.Func)
	return object
}

func (f *frame) revealAll(results *model.Value, types []*model.Type) *model.Value {
	revealed := make([]*model.Value, len(types))
	for i, t := range types {
		revealed[i] = f.reveal(result(results, i), t)
	}
	return tuple(revealed...)
}

// dispatch turns a call of an interface's method into one of the receiver's own, if its type is known.
func (f *frame) dispatch(in *invocation) {
	if in.intrinsic != nil && in.args[0].Kind == model.Object && in.args[0].Type.Class != model.Struct {
		return
	}
	if method, receiver := f.methodOf(in.args[0], in.object.Pkg(), in.Name); method != nil {
		in.callee, in.args[0] = f.callee(method), receiver
	}
}

// methodOf returns the method of v's concrete type, and the embedded part of v that receives it.
func (f *frame) methodOf(v *model.Value, pkg *types.Package, name string) (*types.Func, *model.Value) {
	t := f.goTypes[v.Type]
	if t == nil || !v.Type.Concrete() || v.Kind == model.If {
		return nil, nil
	}
	object, path, _ := types.LookupFieldOrMethod(t, true, pkg, name)
	method, ok := object.(*types.Func)
	if !ok {
		return nil, nil
	}
	for _, index := range path[:len(path)-1] {
		v, t = model.Select(f.contents(v), f.field(t, index)), structOf(t).Field(index).Type()
	}
	return method, v
}

// callMethod calls a method without arguments that v's concrete type has and whose body is in view.
func (f *frame) callMethod(v *model.Value, name string) *model.Value {
	method, receiver := f.methodOf(v, f.Package, name)
	if method == nil || method.Signature().Params().Len() > 0 || method.Signature().Results().Len() != 1 {
		return nil
	}
	if summary := f.summaryOf(method.Origin()); summary != nil {
		return f.apply(summary, []*model.Value{receiver})
	}
	return nil
}

func (f *frame) invoke(in *invocation) *model.Value {
	if catalog.AnnounceVerbs.Starts(in.words) {
		f.noteAnnouncement()
	}
	switch {
	case in.store != nil:
		return f.storeCall(in, in.store)
	case in.intrinsic != nil:
		return f.intrinsic(in)
	case in.onlyLogs:
		return f.opaque(model.Call, in.display, nil, in.results)
	case in.Package == catalog.RuntimePackage && f.Package.Path() != catalog.RuntimePackage:
		return f.runtimeCall(in)
	}
	if results := f.libraryHelper(in); results != nil {
		return results
	}
	summary := f.summaryOf(in.object)
	if summary == nil || !slices.ContainsFunc(summary.Ops, isStoreOp) || isConcurrentMap(in) {
		if results := f.callByShape(in, summary); results != nil {
			return results
		}
	}
	if summary == nil {
		return f.external(in)
	}
	first := len(f.ops)
	results := f.apply(summary, in.args)
	emitted := f.ops[first:]
	for _, op := range emitted {
		if op.Action == model.Mutate && op.Pos == f.pos {
			op.Subject = in.display
		}
	}
	f.fillUntouched(in, summary)
	if in.Name == "String" && in.isMethod && in.args[0].Type.Class == model.Number && !results.IsConstant() {
		name := model.Value{Kind: model.Call, Text: in.display, Marks: model.Method, Type: model.TextType, Args: in.args}
		return model.Spell(model.Invoke(name), model.Escaped) // the name of an enum's value
	}
	if !slices.ContainsFunc(emitted, func(op *model.Op) bool {
		return isStoreOp(op) && (!op.Has(model.Unnamed) || op.Has(model.Abstract)) || isWrite(op)
	}) {
		f.noteWrite(in, summary.Impure || len(summary.Effects) > 0)
		if summary.Impure && !results.Holds(model.Freshness) {
			f.noteArguments(in)
		}
	}
	return f.nameResults(in, results)
}

func isStoreOp(op *model.Op) bool { return op.Store != nil && op.Action <= model.Flush }

func isWrite(op *model.Op) bool { return op.Action == model.Create || op.Action == model.Update }
