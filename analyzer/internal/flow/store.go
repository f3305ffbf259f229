package flow

import (
	"cmp"
	"go/types"
	"slices"
	"strconv"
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

// hashFields reads a write to a hash. Constant fields make up one record; any other is a part of the key.
func (f *frame) hashFields(set access, items []*model.Value) []access {
	if len(items) == 1 {
		if set.Value = items[0]; set.Value.Type.Class == model.Slice { // the pairs that a wrapper is given
			set.Value = model.Make(model.List, hashType, set.Value)
		}
		return []access{set}
	}
	var accesses []access
	record := model.Zero
	for pair := range slices.Chunk(items, 2) {
		field, value := pair[0], pair[len(pair)-1]
		if field.Kind == model.Const {
			record = model.Bound(model.Replace(record, f.mapEntry(field, value), value))
			continue
		}
		one := set
		one.Key, one.Value = withSubkey(set.Key, field), value
		accesses = append(accesses, one)
	}
	if record != model.Zero {
		set.Value = record.Typed(hashType)
		accesses = append(accesses, set)
	}
	return accesses
}

var hashType = &model.Type{Name: "hash", Class: model.Map}

func pairs(set access, items []*model.Value) []access {
	var accesses []access
	for pair := range slices.Chunk(items, 2) {
		set.Key, set.Value = pair[0], pair[len(pair)-1]
		if len(pair) == 1 { // a map or list of pairs
			set.Key = model.New(model.Value{Kind: model.Unknown, Text: "it is one of many in a map", Args: model.Inputs(pair[0])})
		}
		accesses = append(accesses, set)
	}
	return accesses
}

// command reads a call such as Do("SET", key, value).
func (f *frame) command(client *catalog.StoreCall, store *model.Value, items []*model.Value) []access {
	if len(items) == 0 || items[0].Kind != model.Const {
		return nil
	}
	accesses := f.accesses(catalog.RedisCommand(client, items[0].Text), store, items[1:])
	for i := range accesses {
		if slices.ContainsFunc(items[1:], func(v *model.Value) bool { return v.Kind == model.Const && strings.EqualFold(v.Text, "nx") }) {
			accesses[i].Flags |= model.IfAbsent
		}
	}
	return accesses
}

// builtCommands reads commands such as B().Set().Key(key).Value(value).Build(), which libraryHelper records
// as one numbered entry for each step, with the list of its arguments.
func (f *frame) builtCommands(client *catalog.StoreCall, store, built *model.Value) []access {
	var accesses []access
	for _, command := range f.anyElementOf(built).Alternatives() {
		if command.Kind != model.Record {
			continue
		}
		var words []*model.Value
		for i, step := range command.Args[1:] {
			if name := strings.TrimRight(step.Text, "0123456789"); i == 0 || name == "Nx" {
				words = append(words, model.Literal(name))
			}
			words = append(words, step.Args[0].Args...)
		}
		accesses = append(accesses, f.command(client, store, words)...)
	}
	return accesses
}

func (f *frame) anyElementOf(v *model.Value) *model.Value {
	if v.Kind != model.List {
		return v
	}
	return model.Index(v, model.Either, nil)
}

// libraryHelper evaluates what a library offers around its store calls: the steps of a command builder, and
// the accessors of a reply. It returns nil for any other call.
func (f *frame) libraryHelper(in *invocation) *model.Value {
	if catalog.IsCommandBuilder(in.Package) && in.isMethod && len(in.results) == 1 {
		command := in.args[0]
		if command.Kind != model.Record {
			command = model.Zero
		}
		step := &model.Value{Text: in.Name + strconv.Itoa(len(command.Args)), Owner: in.results[0]}
		return model.Replace(command, step, model.Make(model.List, nil, f.spread(in.operands())...))
	}
	if !catalog.IsLibrary(in.Package) || len(in.args) == 0 {
		return nil
	}
	switch first := in.args[0]; {
	case !in.isMethod && catalog.ArgumentWrappers[in.Name]:
		return first
	case !in.isMethod && in.Name == "JSON":
		return f.encode("json", first)
	case !slices.ContainsFunc(first.Alternatives(), isReply):
		return nil
	case catalog.ReplyDetails[in.Name]:
		return f.opaque(model.Call, in.display, nil, in.results)
	}
	return f.readReply(in.args[0], in)
}

func isReply(v *model.Value) bool {
	return v.Root().Kind == model.Hit && (!v.Type.Concrete() || v.Type.Has(model.Handle))
}

// readReply evaluates an accessor. After a fill, the reply is either the hit or what was loaded in its place.
func (f *frame) readReply(reply *model.Value, in *invocation) *model.Value {
	if reply.Kind == model.If {
		return chooseResults(reply.Args[0], f.readReply(reply.Args[1], in), f.readReply(reply.Args[2], in), len(in.results))
	}
	if !isReply(reply) {
		return f.answer(reply, model.True, in.results, false)
	}
	hit := reply.Root()
	if in.Name == "IsNil" {
		return model.Negate(model.FoundAt(hit.Site))
	}
	if last := in.args[len(in.args)-1]; len(in.args) > 1 && last.Type.Class != model.ErrorClass && catalog.ReadVerbs.Starts(in.words) {
		f.decode("", hit, last)
	}
	return f.answer(hit, model.FoundAt(hit.Site), in.results, true)
}

// answer spreads a lookup's outcome over a call's results: the value, whether it was found, and an error.
func (f *frame) answer(value, found *model.Value, types []*model.Type, retype bool) *model.Value {
	results := make([]*model.Value, len(types))
	for i, t := range types {
		switch {
		case t.Class == model.ErrorClass && slices.ContainsFunc(types[1:], isBool):
			results[i] = f.derive("error", t)
		case t.Class == model.ErrorClass:
			results[i] = model.Choose(found, model.Zero, model.Error)
		case t.Class == model.Bool && (i > 0 || len(types) == 1):
			results[i] = found
		case i == 0 && retype:
			if results[i] = value.Typed(t); t.Concrete() && !value.Marked(model.Serialised) {
				f.noteReadAs(value, t)
			}
		case i == 0:
			results[i] = value
		default:
			results[i] = f.derive("", t, value)
		}
	}
	return tuple(results...)
}

func isBool(t *model.Type) bool { return t.Class == model.Bool }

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
		f.store(a.into, model.Choose(found, f.decoded(a, hit), f.reveal(set.Value, a.into.Type)))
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

func (f *frame) decoded(a access, hit *model.Value) *model.Value {
	return model.New(model.Value{Kind: model.Decoded, Text: a.Codec, Type: a.into.Type, Args: []*model.Value{hit}})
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

// runtimeCall evaluates a call into cachevet's own cache. That keeps the contract by itself, but for what
// the user's projection copies.
func (f *frame) runtimeCall(in *invocation) *model.Value {
	if in.Name == "New" && len(in.args) == 1 {
		options := f.contents(in.args[0])
		project, name := model.Select(options, &model.Value{Text: "Project"}), model.Select(options, &model.Value{Text: "Name"})
		key := model.Concatenate(f.snapshot(name), model.Literal(":"), runtimePart("scope", model.Scope), model.Literal(":"), runtimePart("id", model.Identity))
		f.emit(model.Op{
			Action: model.Set, Library: "cachevet/cache", Flags: model.Runtime, Key: key,
			Store: model.New(model.Value{Kind: model.Global, Text: f.Package.Name() + "." + f.name}),
			Value: f.snapshot(result(f.callValue(project, nil, []*model.Type{model.NoType}), 0)),
		})
	}
	f.impure = true
	return f.opaque(model.Source, in.display, model.Inputs(f.snapshots(in.operands())...), in.results)
}

func runtimePart(name string, marks model.Marks) *model.Value {
	return model.New(model.Value{Kind: model.Global, Text: name, Marks: marks})
}
