package flow

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// An access is a store call with its arguments sorted by role.
type access struct {
	model.Op
	into, loader *model.Value
}

// storeCall evaluates a call that a table describes.
func (f *frame) storeCall(in *invocation, call *catalog.StoreCall) *model.Value {
	operands := in.operands()
	store := model.New(model.Value{Kind: model.Global, Text: in.object.Pkg().Name()})
	if in.isMethod {
		store = clientOf(place(in.args[0]))
	} else if i := slices.IndexFunc(operands, func(v *model.Value) bool { return v.Type.Has(model.Wrapper) }); i >= 0 {
		store = place(operands[i])
	}
	// The oldest go-redis takes no context.
	if len(call.Arguments) > 1 && call.Library == "go-redis" && len(operands) > 0 && in.params.Len() > 0 && classOf(in.params.At(0).Type()) != model.ContextClass {
		operands = slices.Insert(slices.Clone(operands), 0, model.Zero)
	}
	accesses := f.accesses(call, store, operands)
	if len(accesses) == 0 {
		return f.external(in)
	}
	var results *model.Value
	for _, a := range accesses {
		results = f.access(a, in)
	}
	return results
}

// clientOf leads from a library's embedded type, or from a pipeline, back to the client.
func clientOf(store *model.Value) *model.Value {
	if store.Kind == model.Field && store.Owner.Has(model.Library) || store.Marked(model.Method) && store.Args[0].Type.Has(model.Library) {
		return clientOf(place(store.Args[0]))
	}
	return store
}

func (f *frame) accesses(call *catalog.StoreCall, store *model.Value, operands []*model.Value) []access {
	if call == nil {
		return nil
	}
	a := access{Op: model.Op{Action: call.Action, Flags: call.Flags, Library: call.Library, Codec: call.Codec, Store: store}}
	for _, argument := range call.Arguments {
		if argument.Role == catalog.Ignored || argument.Position >= len(operands) {
			continue
		}
		v, rest := operands[argument.Position], operands[argument.Position:]
		if argument.Field != "" {
			v = model.Select(f.contents(v), &model.Value{Text: argument.Field, Marks: f.words.Marks(argument.Field)})
		}
		switch argument.Role {
		case catalog.Store:
			a.Store, store = place(v), place(v)
		case catalog.Key:
			a.Key = f.anyElement(f.snapshot(v))
		case catalog.Keys:
			a.Key = model.Nothing
			for _, key := range slices.Backward(f.spread(rest)) {
				a.Key = model.Bound(model.Choose(model.Either, f.anyElement(key), a.Key))
			}
		case catalog.Subkey:
			a.Key = withSubkey(a.Key, f.snapshot(v))
		case catalog.Value:
			a.Value = f.snapshot(v)
		case catalog.Into:
			a.into = v
		case catalog.Loader:
			a.loader = v
		case catalog.Pairs:
			return pairs(a, f.spread(rest))
		case catalog.Fields:
			return f.hashFields(a, f.spread(rest))
		case catalog.Members:
			a.Value = model.Make(model.List, nil, f.spread(rest)...)
		case catalog.Command:
			return f.command(call, store, f.spread(rest))
		case catalog.Built:
			return f.builtCommands(call, store, f.snapshot(v))
		}
	}
	if a.Action.Keyed() && (a.Key == nil || a.Key.Kind == model.Void) || a.Action == model.Set && a.Value == nil {
		return nil
	}
	return []access{a}
}

// anyElement returns a key, or any one of a list of keys.
func (f *frame) anyElement(keys *model.Value) *model.Value {
	isVariadic := keys.Type.Class == model.Array && keys.Kind == model.List && strings.HasSuffix(keys.Type.Name, "]string")
	if keys.Type.Class != model.Slice && !isVariadic {
		return keys
	}
	return model.Index(keys, model.New(model.Value{Kind: model.Counter, Site: f.newSite()}), model.TextType)
}

// spread returns a call's last arguments one by one, whether it took them singly or in a variadic list.
// A list whose elements are not known stays whole.
func (f *frame) spread(operands []*model.Value) []*model.Value {
	var items []*model.Value
	for _, operand := range operands {
		switch list := f.snapshot(operand); {
		case list.Kind == model.List && list.Type.Class != model.Text:
			for _, item := range list.Args {
				if item.Kind == model.Splice {
					item = item.Args[0]
				}
				items = append(items, item)
			}
		case list.Kind != model.Nil || len(operands) > 1:
			items = append(items, list)
		}
	}
	return items
}

func withSubkey(key, subkey *model.Value) *model.Value {
	return model.Concatenate(key, model.Spell(subkey, model.Subkey))
}
