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
	c.intrinsic = catalog.KnownCall(c.Callee)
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

// nameResults adds what a function's name and directives say of its first result.
func (f *frame) nameResults(in *invocation, results *model.Value) *model.Value {
	first := result(results, 0)
	named := first
	if marks := f.words.Marks(in.Name) & (model.Scope | model.Freshness | model.Checksum | model.Visibility); marks != 0 && isAtom(first) && first.Kind != model.Hit {
		named = first.Named(first.Label, marks)
	}
	if marks := f.declared(in.object); marks != 0 {
		named = declare(named, marks)
	}
	f.noteFetch(named)
	if named == first {
		return results
	}
	if results.Kind != model.Tuple {
		return named
	}
	return tuple(slices.Replace(slices.Clone(results.Args), 0, 1, named)...)
}

// declare puts a directive's marks on each part of a key, where they outlast further concatenation.
func declare(key *model.Value, marks model.Marks) *model.Value {
	if key.Kind != model.Concat {
		return key.Named(key.Label, marks)
	}
	parts := make([]*model.Value, len(key.Args))
	for i, part := range key.Args {
		parts[i] = declare(part, marks)
	}
	return key.WithArgs(parts...)
}

func (f *frame) closure(fn *ssa.Function, bindings []*model.Value) *model.Value {
	var summary *model.Summary
	if object := declaredFunc(fn); object != nil && len(bindings) == 0 {
		summary = f.summaryOf(object.Origin())
	} else if fn = originOf(fn); len(fn.Blocks) > 0 {
		summary = f.summary(fn)
	}
	if summary == nil {
		return f.derive(fn.Name(), f.typeOf(fn.Signature), bindings...)
	}
	return model.New(model.Value{
		Kind: model.Closure, Text: fn.Name(), Index: fn.Signature.Params().Len(), Func: summary, Args: bindings, Type: f.typeOf(fn.Signature),
	})
}

// callValue calls a function value.
func (f *frame) callValue(function *model.Value, args []*model.Value, results []*model.Type) *model.Value {
	switch root := function.Root(); {
	case function.Kind == model.Closure:
		params := make([]*model.Value, function.Index) // nil where a library passes something of its own
		copy(params, args)
		return f.apply(function.Func, slices.Concat(params, function.Args))
	case function.Kind == model.If && len(function.Alternatives()) <= maxAliases:
		var then, els *model.Value
		cond := function.Args[0]
		f.under(conjoin(nil, cond), 0, func() { then = f.callValue(function.Args[1], args, results) })
		f.under(conjoin(nil, model.Negate(cond)), 0, func() { els = f.callValue(function.Args[2], args, results) })
		return chooseResults(cond, then, els, len(results))
	case function.IsConstant():
		return model.Nothing
	case root.Kind == model.Param && function.Kind == model.Elem && len(args) == 1 && args[0].Type.Class == model.Struct:
		// Functional options: each field that they may set is a field of the list.
		f.store(args[0], function.Args[0].Typed(args[0].Type))
		return f.opaque(model.Call, "option", nil, results)
	case root.Kind == model.Param && !root.Marked(model.Receiver):
		return f.callLater(function, args, results)
	}
	name := function.String()
	if function.Kind == model.Field {
		name = function.Text
	}
	in := invocation{callee: &callee{display: name, words: f.words.Words(name), isMethod: true}, args: append([]*model.Value{function}, args...), results: results}
	return f.external(&in)
}

func chooseResults(cond, a, b *model.Value, n int) *model.Value {
	chosen := make([]*model.Value, n)
	for i := range chosen {
		if chosen[i] = result(a, i); a.Kind == model.Void {
			chosen[i] = result(b, i)
		} else if b.Kind != model.Void {
			chosen[i] = model.Bound(model.Choose(cond, chosen[i], result(b, i)))
		}
	}
	return tuple(chosen...)
}

// callLater stands in for a call of a function that the caller supplies. The caller makes the real call.
func (f *frame) callLater(function *model.Value, args []*model.Value, results []*model.Type) *model.Value {
	f.impure, f.decides = true, true
	call := model.Value{Kind: model.Pending, Text: function.String(), Site: f.newSite(), Args: []*model.Value{function}}
	for _, arg := range args {
		call.Args = append(call.Args, f.export(arg))
	}
	pending := func(index int, t *model.Type) *model.Value {
		call.Index, call.Type = index, t
		return model.New(call)
	}
	f.emit(model.Op{Action: model.Callback, Value: pending(0, nil)})
	for i, arg := range args {
		if arg.Kind == model.Object && arg.Type.Class == model.Struct || arg.Type.Class == model.Any && f.isOutParameter(arg) || arg.Kind != model.Param && f.isOutParameter(arg) {
			f.store(arg, pending(-1-i, arg.Type)) // what the call leaves in that argument
		}
	}
	values := make([]*model.Value, len(results))
	for i, t := range results {
		values[i] = pending(i, t)
	}
	return tuple(values...)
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
		if args[0].Kind == model.Object && args[1].Type.Class != model.Slice && (args[0].Type.Class == model.Text || args[0].Type.Class == model.Array) {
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
