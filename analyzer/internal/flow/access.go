package flow

import (
	"cmp"
	"go/types"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// access emits one store call and returns its results.
func (f *frame) access(a access, in *invocation) *model.Value {
	if a.Action != model.Get {
		f.emit(a.Op)
		return f.opaque(model.Call, in.display, nil, in.results)
	}
	t := model.NoType
	if len(in.results) > 0 && in.results[0].Class != model.ErrorClass && (len(in.results) > 1 || !isBool(in.results[0])) {
		t = in.results[0]
	}
	get := a.Op
	get.Value = nil
	if t.Has(model.Handle) { // a reply or an item, whose accessor gives the value
		hit := f.lookUp(get, model.NoType).Typed(t)
		return f.fill(a, hit, in)
	}
	return f.fill(a, f.lookUp(get, t), in)
}

// fill does what follows a Get's miss within the same call, and returns the call's results.
func (f *frame) fill(a access, hit *model.Value, in *invocation) *model.Value {
	found := model.FoundAt(hit.Site)
	if a.into != nil {
		f.decode(a.Codec, hit, a.into)
	}
	if a.Has(model.Consumes) {
		evict := a.Op
		evict.Action, evict.Flags = model.Evict, a.Flags&^model.Consumes
		f.emit(evict)
	}
	if a.loader == nil && a.Value == nil {
		if a.Has(model.Loads) {
			found = model.True
		}
		return f.answer(hit, found, in.results, false)
	}
	set, loaded, failure := a.Op, a.Value, model.Zero
	set.Action, set.When = model.Set, model.Guard{model.Negate(found)}
	if a.loader != nil {
		f.under(set.When, 0, func() { loaded, failure = f.runLoader(a) })
		set.When = conjoin(set.When, model.Equal(failure, model.Zero))
	}
	set.Value = f.snapshot(loaded)
	f.emit(set)

	value := model.Choose(found, hit, loaded)
	if a.Has(model.Flight) {
		value = loaded // what another caller's loader returned is what this one's would have
	}
	if a.into != nil {
		f.store(a.into, model.Choose(found, decoded(a.Codec, hit, a.into.Type), f.reveal(set.Value, a.into.Type)))
	}
	results := make([]*model.Value, len(in.results))
	for i, t := range in.results {
		switch {
		case t.Class == model.ErrorClass:
			results[i] = model.Choose(found, model.Zero, failure)
		case i == 0:
			results[i] = value
		default:
			results[i] = f.derive("", t)
		}
	}
	return tuple(results...)
}

// runLoader calls a loader, passing the key and the destination to the parameters that can take them.
func (f *frame) runLoader(a access) (loaded, failure *model.Value) {
	loader := f.contents(a.loader)
	var args []*model.Value
	results := []*model.Type{model.NoType, {Class: model.ErrorClass}}
	if t, ok := f.goTypes[loader.Type]; ok {
		if signature, ok := t.Underlying().(*types.Signature); ok {
			results = f.resultTypes(signature)
			for param := range signature.Params().Variables() {
				switch class := classOf(param.Type()); {
				case class == model.ContextClass || f.typeOf(param.Type()).Has(model.Handle):
					args = append(args, model.Zero)
				case class == model.Any && a.into != nil:
					args = append(args, a.into)
				default:
					args = append(args, a.Key)
				}
			}
		}
	}
	if loader.Type.Class != model.Func && loader.Kind != model.Closure && loader.Type != model.NoType {
		return f.readState(cmp.Or(model.ShortName(loader.Type.Name), "loader"), nil, a.Key), model.Zero
	}
	filled := a.into != nil && len(results) == 1
	if filled {
		f.store(a.into, model.Zero)
	}
	returned := f.callValue(loader, args, results)
	loaded, failure = result(returned, 0), model.Zero
	if last := len(results) - 1; last >= 0 && results[last].Class == model.ErrorClass {
		failure = result(returned, last)
	}
	if filled {
		loaded = f.load(a.into)
	}
	return loaded, failure
}
