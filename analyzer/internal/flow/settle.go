package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// settle works out, now that all of the function's operations are known, which of them fill on a miss, whose
// keys are complete, and which its callers need.
func (f *frame) settle(summary *model.Summary) *model.Function {
	function := &model.Function{
		Name:     f.name,
		Exported: f.fn.Parent() == nil && token.IsExported(f.fn.Name()),
		Results:  summary.Results,
	}
	if len(f.ops) == 0 {
		return function
	}
	for _, op := range f.ops {
		if isSweep(op) {
			*op = model.Op{Action: model.Announce, Pos: op.Pos}
		}
	}
	if slices.ContainsFunc(f.ops, isStoreOp) {
		function.Forwards, function.Fields = f.forwards(), f.parameterFields()
		results := f.resultTypes(f.fn.Signature)
		function.ReturnsError = len(results) > 0 && results[len(results)-1].Class == model.ErrorClass
		function.TakesEvent = f.takesEvent(function)
		function.TakesRequest = slices.ContainsFunc(f.fn.Params, func(p *ssa.Parameter) bool { return f.typeOf(p.Type()).Has(model.HTTPRequest) })
		f.pair(function)
		for _, op := range f.ops {
			if op.Action == model.Set && !op.Has(model.Paired) && op.Value.Kind == model.Nil && op.Value.Type.Class != model.Struct {
				op.Action, op.Value = model.Evict, nil // a deletion, spelled as a store of nil
			}
			if op.Action.Keyed() {
				settleKey(op, function.Forwards)
			}
		}
	}
	function.Ops = f.ops
	summary.Ops = f.rising(function, summary)
	return function
}

// isSweep reports whether a store reads or evicts an entry that it picked from its own contents.
func isSweep(op *model.Op) bool {
	if op.Action != model.Evict && op.Action != model.Get || op.Has(model.Paired) {
		return false
	}
	if op.Key.IsConstant() || model.ShapeOf(op.Key).Worded() {
		return false
	}
	root := op.Store.Root()
	inputs := model.Inputs(op.Key)
	for _, input := range inputs {
		kind := input.Root().Kind
		isOwn := op.Store.Contains(input) || input.Root().Is(root) && root.Type.Has(model.Wrapper|model.NamesCache)
		if !isOwn && kind != model.Hit && kind != model.Counter && kind != model.Clock {
			return false
		}
	}
	return len(inputs) > 0 || root.Type.Has(model.Wrapper) && root.Marked(model.Receiver)
}

func (f *frame) takesEvent(function *model.Function) bool {
	isID := func(field *model.Value) bool { return field.Marked(model.Identity) }
	for i, param := range f.fn.Params {
		if f.typeOf(param.Type()).Has(model.Event) && slices.ContainsFunc(function.Fields[i], isID) {
			return true
		}
	}
	return false
}

func (f *frame) parameterFields() map[int][]*model.Value {
	all := map[int][]*model.Value{}
	for i, param := range f.fn.Params {
		if fields := structOf(param.Type()); fields != nil {
			for index := range fields.NumFields() {
				all[i] = append(all[i], model.Select(f.values[param], f.field(param.Type(), index)))
			}
		}
	}
	return all
}
