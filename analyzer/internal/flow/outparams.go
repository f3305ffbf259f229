package flow

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// isOutParameter reports whether a pointer may be handed over to be filled: fresh memory, or a destination
// of the caller's own.
func (f *frame) isOutParameter(arg *model.Value) bool {
	if arg.Kind != model.Param {
		return arg.Root().Kind == model.Object && f.snapshot(arg).Kind == model.Nil
	}
	isUntyped := arg.Type.Class == model.Any && !arg.Type.Has(model.Generic)
	return !arg.Marked(model.KeyLike|model.Identity|model.Receiver) &&
		(isUntyped || arg.Marked(model.Pointer) && !arg.Type.Has(model.Request|model.Handle))
}

// fillUntouched fills the destinations that a function is given and is not seen to write, as when
// it uses reflection or hands them to a library. Left empty, they would pass for constants.
func (f *frame) fillUntouched(in *invocation, summary *model.Summary) {
	named := catalog.ReadVerbs.In(in.words)
	if !summary.Impure && (!named || len(in.results) > 0 && in.results[0].Class != model.ErrorClass) ||
		catalog.WriteVerb(in.words) != 0 ||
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
	if call.Kind == model.Source && in.params != nil && in.params.Len() > 0 &&
		f.typeOf(in.params.At(0).Type()).Name == "http.ResponseWriter" {
		if recorder := in.operands()[0]; recorder.Kind == model.Object || recorder.Kind == model.Call ||
			recorder.Kind == model.Source {
			f.fillWith(recorder, call)
		}
	}
	// An interface that takes text and answers nothing may be what a key is written into.
	if in.object != nil && isAbstract(in.object) && in.args[0].Kind == model.Param && len(in.results) == 0 &&
		len(in.args) == 2 && in.args[1].Type.Class == model.Text {
		f.write(in.args[0], model.Blur(f.snapshot(in.args[1])))
	}
	if in.object == nil || !in.isMethod || !in.discarded && len(in.results) > 0 || len(in.args) == 1 {
		return
	}
	// A builder, such as a request or a query, now holds the arguments too.
	if receiver := in.args[0]; receiver.Kind == model.Source || receiver.Kind == model.Call ||
		receiver.Kind == model.Object && receiver.Type.Class == model.Struct && !isAbstract(in.object) {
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

// readsIntoArguments tells Scan(&v) from a call that returns what it read, whose arguments are conditions.
func (in *invocation) readsIntoArguments() bool {
	if !catalog.ReadVerbs.In(in.words) {
		return false
	}
	if len(in.results) == 0 {
		return true
	}
	first := in.results[0]
	return first.Class == model.ErrorClass || first.Class == model.Bool || first.Has(model.Handle) && !slices.Contains(in.words, "query")
}

// outParameters returns the destinations within one argument of a call.
func (f *frame) outParameters(in *invocation, arg *model.Value) []*model.Value {
	fillsArguments := in.readsIntoArguments()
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
			return f.isOutParameter(arg) ||
				fillsArguments && arg.Root().Kind == model.Object && arg.Type.Class == model.Struct && !arg.Type.Has(model.Request)
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(v *model.Value) bool { return !isDestination(v) })
}
