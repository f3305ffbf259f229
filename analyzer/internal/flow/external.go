package flow

import (
	"go/types"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// external evaluates a call whose body is not in view. Its results stand for its arguments.
func (f *frame) external(in *invocation) *model.Value {
	if f.isGetter(in) {
		marks := f.words.Marks(in.Name)
		if in.results[0].Class != model.Text {
			marks &^= model.Secret
		}
		getter := &model.Value{Text: in.Name + "()", Marks: model.Getter | marks, Type: in.results[0], Owner: in.args[0].Type}
		return model.Select(f.contents(in.args[0]), getter)
	}
	if in.object != nil && in.object.Pkg() == f.Package && !isAbstract(in.object) && len(in.results) > 0 && in.results[0].Class == model.Text {
		return model.New(model.Value{Kind: model.Unknown, Text: in.Name + " is recursive", Type: in.results[0], Args: []*model.Value{model.Make(model.Influence, nil, model.Inputs(f.snapshots(in.args)...)...)}})
	}

	operands := f.callCallbacks(in)
	kind := model.Call
	if f.reachesOut(in) {
		kind, f.impure = model.Source, true
		f.noteContexts(operands)
	}
	if kind == model.Source || slices.ContainsFunc(in.args, isWriter) {
		f.noteArguments(in)
	}
	f.noteWrite(in, kind == model.Source)

	call := model.Value{Kind: kind, Text: in.display, Args: operands}
	if in.isMethod {
		call.Marks = model.Method
	}
	call = *model.Invoke(call)
	f.writeThrough(in, call)
	values := make([]*model.Value, len(in.results))
	for i, t := range in.results {
		call.Index, call.Type = i, t
		if values[i] = model.New(call); t.Has(model.NamesScope) {
			values[i] = values[i].Named("", model.Scope)
		}
	}
	if in.object == nil || len(values) == 0 {
		return tuple(values...)
	}
	return f.nameResults(in, tuple(values...))
}

func (f *frame) opaque(kind model.Kind, name string, args []*model.Value, results []*model.Type) *model.Value {
	values := make([]*model.Value, len(results))
	for i, t := range results {
		values[i] = model.Invoke(model.Value{Kind: kind, Text: name, Index: i, Type: t, Args: args})
	}
	return tuple(values...)
}

// isGetter reports whether a call reads a part of its receiver, like a field.
func (f *frame) isGetter(in *invocation) bool {
	if in.object == nil || !in.isMethod || len(in.args) != 1 || len(in.results) != 1 || in.results[0].Class == model.ErrorClass {
		return false
	}
	receiver := in.args[0]
	return !catalog.CopyWords.Starts(in.words) && !receiver.Type.Has(model.Handle) && !in.discarded &&
		(isAbstract(in.object) && !receiver.Root().Marked(model.Receiver) || strings.HasPrefix(in.Name, "Get") || receiver.Type.Has(model.HTTPRequest))
}

func isWriter(v *model.Value) bool {
	return v.Type.Class == model.Interface && v.Root().Kind == model.Param
}

// reachesOut guesses whether a call does I/O or reads state that can change.
func (f *frame) reachesOut(in *invocation) bool {
	switch {
	case in.object == nil, isAbstract(in.object), catalog.DoesIO(in.Package):
		return true
	case slices.ContainsFunc(in.args, func(arg *model.Value) bool { return arg.Type.Class == model.ContextClass || arg.Type.Has(model.Live) }):
		return true
	case in.object.Pkg() == f.Package:
		return len(in.results) > 0 && in.results[len(in.results)-1].Class == model.ErrorClass && in.isMethod
	}
	return in.isMethod && !catalog.IsStandard(in.Package) && (in.args[0].Type.Has(model.Handle|model.Wrapper) || in.args[0].Kind == model.Source && in.args[0].Marked(model.Method))
}

// callCallbacks calls the closures among the arguments, and returns the arguments with each closure replaced
// by what it returns.
func (f *frame) callCallbacks(in *invocation) []*model.Value {
	operands := make([]*model.Value, 0, len(in.args))
	for i, arg := range in.args {
		switch isReceiver := i == 0 && in.isMethod; {
		case arg.Type.Class == model.ContextClass && !isReceiver:
		case arg.Type.Class == model.Func && !isReceiver && !arg.IsConstant():
			if f.runsDuringCall(in, arg) {
				operands = append(operands, f.snapshot(result(f.runCallback(in, arg), 0)))
			}
		default:
			operands = append(operands, f.snapshot(arg))
		}
	}
	return operands
}

// runsDuringCall tells a callback from a handler that is only being registered.
func (f *frame) runsDuringCall(in *invocation, function *model.Value) bool {
	if function.Kind != model.Closure {
		return function.Kind == model.Param && catalog.TransactionWords.In(in.words)
	}
	if catalog.RegistrationWords.In(in.words) && !catalog.TransactionWords.In(in.words) {
		return false
	}
	signature, ok := f.goTypes[function.Type]
	if !ok {
		return false
	}
	if signature, ok := signature.Underlying().(*types.Signature); ok {
		for param := range signature.Params().Variables() {
			if f.typeOf(param.Type()).Has(model.HTTPRequest) {
				return false
			}
		}
	}
	return true
}

func (f *frame) runCallback(in *invocation, function *model.Value) *model.Value {
	inTransaction := catalog.TransactionWords.In(in.words)
	var flags model.Flags
	if catalog.LaterWords.In(in.words) {
		inTransaction, flags = false, model.Later
	}
	if inTransaction {
		f.emit(model.Op{Action: model.Begin})
	}
	var results *model.Value
	f.under(nil, flags, func() { results = f.callValue(function, nil, []*model.Type{model.NoType}) })
	if inTransaction {
		f.emit(model.Op{Action: model.Commit, Name: in.display})
	}
	return results
}

// isOutParameter reports whether a pointer may be handed over to be filled: fresh memory, or a destination
// of the caller's own.
func (f *frame) isOutParameter(arg *model.Value) bool {
	if arg.Kind != model.Param {
		return arg.Root().Kind == model.Object && f.snapshot(arg).Kind == model.Nil
	}
	isUntyped := arg.Type.Class == model.Any && !arg.Type.Has(model.Generic)
	return !arg.Marked(model.KeyLike|model.Identity|model.Receiver) && (isUntyped || arg.Marked(model.Pointer) && !arg.Type.Has(model.Request|model.Handle))
}

// fillUntouched fills the destinations that a function is given and is not seen to write, as when
// it uses reflection or hands them to a library. Left empty, they would pass for constants.
func (f *frame) fillUntouched(in *invocation, summary *model.Summary) {
	named := catalog.ReadVerbs.In(in.words)
	if !summary.Impure && (!named || len(in.results) > 0 && in.results[0].Class != model.ErrorClass) || catalog.WriteVerb(in.words) != 0 ||
		slices.ContainsFunc(summary.Ops, func(op *model.Op) bool { return op.Action == model.Set && op.Has(model.Open) }) {
		return
	}
	for i, arg := range in.operands() {
		for _, target := range f.outParameters(in, arg) {
			if target.Kind == model.Param && f.cells[cellKey(target)] == nil || f.snapshot(target).Kind == model.Nil {
				args := append(model.Inputs(f.snapshots(in.operands())...), summary.Contexts...)
				f.fillWith(target, model.Value{Kind: model.Source, Text: in.display, Index: -1 - i, Args: args})
			}
		}
	}
}

// writeThrough does what a call may do to the memory that its arguments point to.
func (f *frame) writeThrough(in *invocation, call model.Value) {
	if catalog.ReadVerbs.In(in.words) || catalog.WriteVerb(in.words) == 0 {
		for i, arg := range in.operands() {
			for _, target := range f.outParameters(in, arg) {
				call.Index = -1 - i
				f.fillWith(target, call)
			}
		}
	}
	if call.Kind == model.Source && in.params != nil && in.params.Len() > 0 && f.typeOf(in.params.At(0).Type()).Name == "http.ResponseWriter" {
		if recorder := in.operands()[0]; recorder.Kind == model.Object || recorder.Kind == model.Call || recorder.Kind == model.Source {
			f.fillWith(recorder, call)
		}
	}
	if in.isMethod && in.discarded && in.args[0].Kind == model.Param && catalog.SinkWords.Ends(f.words.Words(in.Type)) && len(call.Args) > 1 {
		f.write(in.args[0], model.Blur(model.Make(model.List, nil, call.Args[1:]...)))
	}
	if in.object == nil || !in.isMethod || !in.discarded && len(in.results) > 0 || len(in.args) == 1 {
		return
	}
	// A builder, such as a request or a query, now holds the arguments too.
	if receiver := in.args[0]; receiver.Kind == model.Source || receiver.Kind == model.Call || receiver.Kind == model.Object && receiver.Type.Class == model.Struct && !isAbstract(in.object) {
		call.Index, call.Type = 0, receiver.Type
		f.store(receiver, model.New(call))
	}
}

// fillWith stores what a call leaves in a destination. In a field, it is that field of what was loaded.
func (f *frame) fillWith(target *model.Value, call model.Value) {
	if target.Kind != model.Addr {
		call.Type = target.Type
		f.store(target, model.New(call))
		return
	}
	call.Type = target.Owner
	f.store(target, model.Select(model.New(call), target))
}

// outParameters returns the destinations within one argument of a call.
func (f *frame) outParameters(in *invocation, arg *model.Value) []*model.Value {
	reads := catalog.ReadVerbs.In(in.words)
	// A call that returns what it read takes its other arguments as conditions.
	fillsArguments := reads && (len(in.results) == 0 || in.results[0].Class == model.ErrorClass || in.results[0].Class == model.Bool || in.results[0].Has(model.Handle) && !catalog.QueryWords.In(in.words))
	var candidates []*model.Value
	var isDestination func(*model.Value) bool
	switch {
	case arg.Type.Class == model.Array && arg.Kind == model.Object: // the list of a variadic call
		candidates, _ = model.Listed(f.load(arg))
		isDestination = func(item *model.Value) bool {
			return fillsArguments && (item.Kind == model.Addr || item.Kind == model.Object || f.isOutParameter(item))
		}
	case arg.Kind == model.Closure: // it may hand a variable of ours on, to be filled
		candidates = arg.Args
		isDestination = func(variable *model.Value) bool {
			return variable.Kind == model.Object && variable.Type.Class == model.Struct && f.load(variable).Kind == model.Nil
		}
	case arg.Kind == model.Param:
		candidates, isDestination = []*model.Value{arg}, func(*model.Value) bool { return fillsArguments && f.isOutParameter(arg) }
	default: // an ORM reads its condition from the very struct that it fills
		candidates = []*model.Value{arg}
		isDestination = func(*model.Value) bool {
			return f.isOutParameter(arg) || fillsArguments && arg.Root().Kind == model.Object && arg.Type.Class == model.Struct && !arg.Type.Has(model.Request)
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(v *model.Value) bool { return !isDestination(v) })
}

// noteWrite records a call that changes the source, begins a transaction or commits one.
func (f *frame) noteWrite(in *invocation, reachesOut bool) {
	if !reachesOut {
		return
	}
	op := model.Op{Name: in.display}
	if op.Action = catalog.TransactionStep(in.Name); op.Action != 0 && in.isMethod {
		f.emit(op)
		return
	}
	texts := in.operands()
	if strings.HasPrefix(in.Name, "Prepare") {
		return // the statement writes when it is run
	}
	if in.isMethod && in.args[0].Kind == model.Source && strings.Contains(in.args[0].Text, ".Prepare") && in.Name != "Close" {
		texts = in.args[0].Args
	}
	for _, arg := range texts {
		if arg.Kind == model.Concat {
			arg = arg.Args[0]
		}
		if arg.Kind == model.Const && len(arg.Text) > len("update x") && op.Action == 0 {
			op.Action, op.Subject = catalog.Statement(arg.Text)
		}
	}
	if op.Action == 0 {
		failsOrIsDatabase := catalog.IsDatabase(in.Package) || slices.ContainsFunc(in.results, func(t *model.Type) bool { return t.Class == model.ErrorClass }) ||
			in.isMethod && in.args[0].Type.Has(model.Handle)
		if op.Action = catalog.WriteVerb(in.words); op.Action == 0 || !failsOrIsDatabase || catalog.DoesIO(in.Package) && !catalog.IsDatabase(in.Package) || catalog.CacheWords.In(f.words.Words(in.display)) {
			return
		}
		op.Subject = f.writtenEntity(in)
	}
	op.Value = model.Make(model.List, nil, model.Inputs(f.snapshots(in.args)...)...)
	f.emit(op)
}

// writtenEntity names what a write without a statement changes: its model's type, its noun or its receiver.
func (f *frame) writtenEntity(in *invocation) string {
	if catalog.IsDatabase(in.Package) {
		record := model.Make(model.List, nil, f.snapshots(in.args)...).Find(func(v *model.Value) bool {
			return v.Type.Class == model.Struct && !v.Type.Has(model.Handle) && !v.Root().Marked(model.Receiver)
		})
		if record == nil {
			return ""
		}
		return strings.Join(f.words.Words(model.ShortName(record.Type.Name)), "_")
	}
	noun := in.words[1:]
	if by := slices.Index(noun, "by"); by >= 0 {
		noun = noun[:by]
	}
	if len(noun) == 0 {
		noun = slices.DeleteFunc(slices.Clone(f.words.Words(in.Type)), func(word string) bool { return catalog.HandleWords[word] })
	}
	return strings.Join(noun, "_")
}
