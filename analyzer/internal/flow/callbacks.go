package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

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
		Kind:  model.Closure,
		Text:  fn.Name(),
		Index: fn.Signature.Params().Len(),
		Func:  summary,
		Args:  bindings,
		Type:  f.typeOf(fn.Signature),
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
	in := invocation{
		callee:  &callee{display: name, words: f.words.Words(name), isMethod: true},
		args:    append([]*model.Value{function}, args...),
		results: results,
	}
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
		if arg.Kind == model.Object && arg.Type.Class == model.Struct || arg.Type.Class == model.Any && f.isOutParameter(arg) ||
			arg.Kind != model.Param && f.isOutParameter(arg) {
			f.store(arg, pending(-1-i, arg.Type)) // what the call leaves in that argument
		}
	}
	values := make([]*model.Value, len(results))
	for i, t := range results {
		values[i] = pending(i, t)
	}
	return tuple(values...)
}
