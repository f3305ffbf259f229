package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// maxImplementations is the most types whose methods are merged into that of an interface.
const maxImplementations = 6

// implementationSummary summarises an interface's method by the types in its own package that implement it.
// It returns nil if there is none, or too many to tell anything.
func (p *program) implementationSummary(method *types.Func) *model.Summary {
	summary, seen := p.implementations[method]
	if !seen {
		p.implementations[method] = nil
		summary = p.mergeImplementations(method)
		p.implementations[method] = summary
	}
	return summary
}

func (p *program) mergeImplementations(method *types.Func) *model.Summary {
	signature := method.Signature()
	implementers := p.implementers(signature.Recv().Type())
	if len(implementers) == 0 || len(implementers) > maxImplementations {
		return nil
	}
	args := func(f *frame, receiver types.Type) []*model.Value {
		args := []*model.Value{f.parameter(0, "_", receiver, model.Receiver)}
		for param := range signature.Params().Variables() {
			args = append(args, f.parameter(len(args), param.Name(), param.Type(), 0))
		}
		return args
	}
	var merged, best *model.Summary
	for _, implementer := range implementers {
		// One block stands for the body "return receiver.(implementer).method(args...)".
		f := p.newFrame(implementer.Obj().Name() + "." + method.Name())
		f.block, f.graph, f.finished = new(ssa.BasicBlock), graph{blocks: []blockState{{rank: 1}}}, true
		in := invocation{
			callee:  p.callee(method),
			args:    args(f, implementer),
			results: f.resultTypes(signature),
			params:  signature.Params(),
		}
		if f.dispatch(&in); isAbstract(in.object) || in.store == nil && p.summaryOf(in.object) == nil {
			return nil
		}
		summary := f.summariseCall(f.invoke(&in), len(in.results))
		if storeRank(summary) > storeRank(best) {
			best = summary
		}
		merged = mergeSummaries(merged, summary)
	}
	if best != nil {
		return best // the tiers and back ends of one store hold the same entries
	}
	return merged
}

// storeRank prefers a remote store, where a fault reaches furthest, to one in process.
func storeRank(summary *model.Summary) int {
	switch {
	case summary == nil || !slices.ContainsFunc(summary.Ops, isStoreOp):
		return 0
	case slices.ContainsFunc(summary.Ops, func(op *model.Op) bool { return op.Has(model.Remote) }):
		return 2
	}
	return 1
}

func mergeSummaries(a, b *model.Summary) *model.Summary {
	if a == nil {
		return b
	}
	merged := &model.Summary{
		Impure:   true,
		Ops:      a.Ops,
		Contexts: slices.Concat(a.Contexts, b.Contexts),
		Effects:  slices.Clone(a.Effects),
	}
	if len(merged.Ops) == 0 {
		merged.Ops = b.Ops
	}
	for i := range a.Results {
		merged.Results = append(merged.Results, model.Bound(model.Choose(model.Either, a.Results[i], b.Results[i])))
	}
	for _, effect := range b.Effects {
		if i := slices.IndexFunc(merged.Effects, func(e model.Effect) bool { return e.Pointer.Is(effect.Pointer) }); i >= 0 {
			merged.Effects[i].Content = model.Bound(model.Choose(model.Either, merged.Effects[i].Content, effect.Content))
		} else {
			merged.Effects = append(merged.Effects, effect)
		}
	}
	return merged
}

// implementers returns the package's types that implement an interface, less test doubles and decorators,
// which only pass the call on to another implementation.
func (p *program) implementers(iface types.Type) []*types.Named {
	methods, ok := iface.Underlying().(*types.Interface)
	if !ok {
		return nil
	}
	if found, seen := p.implementersOf[methods]; seen {
		return found
	}
	var found []*types.Named
	for _, name := range p.Package.Scope().Names() {
		object := p.Package.Scope().Lookup(name)
		if !p.isOwnTypeName(object) || types.IsInterface(object.Type()) || catalog.StandInWords.In(p.words.Words(name)) {
			continue
		}
		if named := namedOf(object.Type()); named != nil && implements(named, iface, methods) && !decorates(named, methods) {
			found = append(found, named)
		}
	}
	p.implementersOf[methods] = found
	return found
}

func implements(t *types.Named, iface types.Type, methods *types.Interface) bool {
	if named := namedOf(iface); t.TypeParams().Len() == 0 && (named == nil || named.TypeParams().Len() == 0) {
		return types.Implements(types.NewPointer(t), methods)
	}
	// Generic types are matched by their methods' names and arity, since no type arguments are given.
	for want := range methods.Methods() {
		object, _, _ := types.LookupFieldOrMethod(t, true, want.Pkg(), want.Name())
		have, ok := object.(*types.Func)
		if !ok || have.Signature().Params().Len() != want.Signature().Params().Len() ||
			have.Signature().Results().Len() != want.Signature().Results().Len() {
			return false
		}
	}
	return true
}

func decorates(t *types.Named, methods *types.Interface) bool {
	fields := structOf(t)
	return fields != nil && slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		named := namedOf(field.Type())
		return named != nil && named.Origin().Underlying() == methods
	})
}
