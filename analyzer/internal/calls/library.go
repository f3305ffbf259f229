package calls

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// libraryHelper models what a cache library offers around its store calls: replies, items and command builders.
func (c *call) libraryHelper() *term.Term {
	args, _ := c.operands()
	receiver := c.space.Distribute(c.arg(0), c.Content)
	switch {
	case catalog.IsCommandBuilder(c.Callee.Pkg):
		return c.gives(c.extend(receiver))
	case catalog.ArgumentWrappers[c.Callee.Name] && len(args) > 0:
		return c.wrapped(args[0])
	case !c.Callee.Method && len(args) == 2 && args[1].Type.IsError(): // as in redis.String(conn.Do(...))
		return c.unpack(args[0], args[1])
	case !c.Callee.Method && len(c.Signature.Results) == 1 && c.Signature.Results[0].Kind == ir.Function:
		return term.New(term.Term{Kind: term.Step, Text: c.Callee.Name, Type: c.Signature.Results[0], Args: args})
	case !c.Callee.Method:
		return nil
	case receiver.Kind == term.Reply:
		return c.unpack(receiver.Args[0], receiver.Args[1])
	case slices.ContainsFunc(receiver.Alternatives(), func(t *term.Term) bool { return t.Root().Kind == term.Hit }):
		return c.unpack(receiver, term.Nil)
	}
	return nil
}

func (c *call) wrapped(arg *term.Term) *term.Term {
	result := c.Signature.Results[0]
	if arg.Kind == term.List && result.Kind != ir.Slice { // the parts of one key
		return term.Make(term.Tuple, result, c.Freeze(arg).Args...)
	}
	return arg
}

// unpack models a method of a reply.
func (c *call) unpack(value, err *term.Term) *term.Term {
	if catalog.ReplyDetails[c.Callee.Name] {
		return c.results(func(_ int, t *ir.Type) *term.Term { return c.arbitrary(t) })
	}
	if c.Callee.Name == "IsNil" && err == term.Nil { // GoFrame's way to tell of a miss
		return c.space.Boolean(c.isNil(value))
	}
	if args, _ := c.operands(); c.Callee.Method && c.returnsNoData() && (len(args) == 1 || len(args) > 1 && isPointer(args[0])) {
		c.Under(c.isNil(err), func() { c.decode(c.Freeze(value), args[0], "") })
	}
	return c.results(func(i int, t *ir.Type) *term.Term {
		switch {
		case t.IsError():
			return err
		case i > 0:
			return c.arbitrary(t)
		case c.isReply(t):
			return term.Make(term.Reply, t, value, err)
		case value.Kind == term.List && t.IsText():
			return c.space.Index(value, term.Make(term.Turn, ir.IntType), t)
		}
		return c.space.Distribute(value, func(alternative *term.Term) *term.Term { return alternative.Typed(t) })
	})
}

// extend returns a builder with this call as one more step.
func (c *call) extend(builder *term.Term) *term.Term {
	args, _ := c.operands()
	step := term.New(term.Term{Kind: term.Step, Text: c.Callee.Name, Symbol: c.Callee, Args: args})
	if builder.Kind != term.Builder {
		return term.Make(term.Builder, builder.Type, builder, step)
	}
	return builder.WithArgs(append(slices.Clip(builder.Args), step)...)
}

// steps returns all that a builder may have taken.
func steps(builder *term.Term) []*term.Term {
	var all []*term.Term
	builder.Walk(func(t *term.Term) bool {
		if t.Kind == term.Step {
			all = append(all, t)
		}
		return t.Kind == term.Builder || t.Kind == term.Choice || t.Kind == term.List
	})
	return all
}

// spelledCommand reads a Redis command that is given as its name and its arguments.
func (c *call) spelledCommand(library *catalog.Library, args []*term.Term) operation {
	var words []*term.Term
	for _, arg := range args {
		words = append(words, elements(c.Content(arg))...)
	}
	if len(words) == 0 || words[0].Kind != term.Const {
		return operation{StoreCall: catalog.Unlisted(library), key: term.Gap("the command is not a constant", ir.StringType)}
	}
	return c.command(catalog.RedisCommand(library, words[0].Text), words[1:])
}

func (c *call) command(known *catalog.StoreCall, words []*term.Term) operation {
	op := operation{StoreCall: known}
	for i, a := range known.Arguments {
		takesRest := i == len(known.Arguments)-1 && (a.Role != catalog.Value && a.Role != catalog.Key || a.Role == catalog.Key && known.Action == catalog.Evict)
		switch {
		case a.Position >= len(words):
		case takesRest && a.Field == "":
			c.assign(&op, a, term.Make(term.List, nil, words[a.Position:]...))
		default:
			c.assign(&op, a, words[a.Position])
		}
	}
	if op.key == nil && op.pairs == nil && known.Action == catalog.Touch {
		op.StoreCall = &catalog.StoreCall{Library: known.Library, Action: catalog.Inspect}
	}
	return op
}

// builtCommands runs the commands that rueidis's builder made. Their steps after the name give the arguments in order.
func (c *call) builtCommands(library *catalog.Library, store, commands *term.Term) *term.Term {
	var results *term.Term
	for _, built := range elements(c.Content(commands)) {
		op := operation{StoreCall: catalog.Unlisted(library), key: term.Gap("the command is built elsewhere", ir.StringType)}
		if taken := steps(built); len(taken) > 0 {
			var words []*term.Term
			for _, step := range taken[1:] {
				for _, arg := range step.Args {
					words = append(words, elements(arg)...)
				}
			}
			op = c.command(catalog.RedisCommand(library, taken[0].Text), words)
		}
		op.store = NewStore(c, library, store)
		results = c.run(op)
	}
	return results
}

// noteHooks records the functions that a store is set up with. It may call them when an entry goes.
func (c *call) noteHooks() {
	if !c.Callee.Method || !catalog.IsStoreType(c.Args[0].Type) {
		return
	}
	for _, arg := range c.Args[1:] {
		for _, hook := range c.Freeze(arg).All(term.Closure) {
			if f := c.Program().Func(hook.Symbol); f != nil {
				c.Emit(trace.Event{Kind: trace.Hook, Store: NewStore(c, catalog.Abstract, c.Args[0]), Callee: f})
			}
		}
	}
}

// StoreVerb returns what a method that no table lists does to its receiver, if that looks like a store: it is named
// as a cache, or is one of the program's interfaces with a get and a set that suit any value.
func (ms *Models) StoreVerb(callee *ir.Symbol, holderName string, field *ir.Symbol) naming.Verb {
	if !callee.Method || catalog.IsMirror(callee.Pkg) || catalog.IsDatabase(callee.Pkg) || catalog.IsLibrary(callee.Pkg) {
		return naming.Verb{}
	}
	verb, owner := naming.StoreVerb(callee.Name), ms.wiring.Owner(callee)
	isOwn := owner != nil && ms.wiring.Owns(owner.Type)
	switch {
	case verb.Action == 0, !isOwn && catalog.IsStandard(callee.Pkg), isOwn && !callee.Abstract:
	case naming.NamesCache(callee.Owner), naming.NamesCache(ir.PackageName(callee.Pkg)), naming.NamesCache(holderName):
		return verb
	case field != nil && field.Type.Generic && naming.NamesCache(field.Owner), isOwn && hasGeneral(owner, catalog.Get) && hasGeneral(owner, catalog.Set):
		return verb
	}
	return naming.Verb{}
}

// hasGeneral reports whether an interface has a method for the action whose key is text, and that is for no one type.
func hasGeneral(iface *ir.Decl, action catalog.Action) bool {
	return slices.ContainsFunc(iface.Methods, func(method *ir.Symbol) bool {
		params := slices.DeleteFunc(slices.Clone(method.Type.Params), (*ir.Type).IsContext)
		verb := naming.StoreVerb(method.Name)
		return verb.Action == action && verb.Noun == "" && len(params) > 0 && (params[0].IsText() || params[0].IsAny()) &&
			(action == catalog.Get || len(params) > 1 && (params[1].IsText() || params[1].IsAny()))
	})
}

// storeByShape models a call on a store whose code is not in view, by the types of its parameters.
func (c *call) storeByShape() *term.Term {
	if !c.Callee.Method {
		return nil
	}
	verb := c.models.StoreVerb(c.Callee, storeTerm(c, c.Args[0]).Text, storeTerm(c, c.Args[0]).Symbol)
	if verb.Action == 0 {
		return nil
	}
	op := operation{StoreCall: &catalog.StoreCall{Library: catalog.Abstract, Action: verb.Action, Variant: verb.Variant}}
	var data []*term.Term
	var types []*ir.Type
	args, declared := c.operands()
	for i, t := range declared {
		switch {
		case t.IsDuration():
			op.ttl = args[i]
		case t.Kind == ir.Function && len(t.Results) > 0 && op.loader == nil && op.filler == nil:
			if op.loader = args[i]; t.Results[0].IsError() {
				op.loader, op.filler = nil, args[i]
			}
		case t.Kind != ir.Function && t.Element().Kind != ir.Function && !args[i].IsZero() || t.IsAny() || t.IsText() || t.Kind == ir.Pointer && verb.Action == catalog.Set && len(data) == 1:
			data, types = append(data, args[i]), append(types, t)
		}
	}
	data = c.takeValue(&op, data, types)
	if verb.Action != catalog.Flush && len(data) == 0 && verb.Noun == "" && op.value == nil || op.filler != nil && op.into == nil {
		return nil
	}
	if op.key = shapedKey(verb.Noun, data); len(data) == 0 && op.value != nil && verb.Noun == "" {
		op.key = nil
	}
	store := c.Args[0]
	if owner := c.Program().Owner(c.Callee); owner != nil && store.Type.IsAny() { // it was asserted to the interface
		store = store.Typed(owner.Type)
	}
	op.store = NewStore(c, catalog.Abstract, store)
	op.store.Named = op.store.Named || naming.NamesCache(ir.PackageName(c.Callee.Pkg))
	return c.run(op)
}

// takeValue picks the argument that is stored or filled, and returns those that make the key.
func (c *call) takeValue(op *operation, data []*term.Term, types []*ir.Type) []*term.Term {
	holdsAnything := func(t *ir.Type) bool {
		return t.IsAny() || t.Record() != nil || t.Kind == ir.Map || t.Kind == ir.Pointer
	}
	switch {
	case op.Action == catalog.Get:
		if i := slices.IndexFunc(data, isPointer); i >= 0 && (i > 0 || len(data) > 1) && c.valueType().Kind <= ir.Bool && !c.valueType().IsText() {
			op.into = data[i]
			return slices.Delete(data, i, i+1)
		}
	case op.Action == catalog.Set && len(data) > 0:
		i := len(data) - 1
		for j := len(data) - 1; j > 0; j-- {
			if holdsAnything(types[j]) || types[j].IsText() && !types[i].IsText() && !holdsAnything(types[i]) {
				i = j
			}
		}
		op.value = data[i]
		return data[:i]
	}
	return data
}

func shapedKey(noun string, parts []*term.Term) *term.Term {
	if noun == "" && len(parts) == 1 {
		return parts[0]
	}
	return term.New(term.Term{Kind: term.Tuple, Text: noun, Args: parts})
}
