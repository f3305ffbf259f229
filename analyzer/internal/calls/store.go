package calls

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// An operation is a store call with its arguments sorted by role. An absent one is nil.
type operation struct {
	*catalog.StoreCall
	store                                      *trace.Store
	key, subkey, value, into, ttl              *term.Term
	loader, filler, writer, pairs, hashEntries *term.Term
}

// NewStore describes the store that a term stands for.
func NewStore(m Machine, library *catalog.Library, t *term.Term) *trace.Store {
	declared := t.Type
	if t = storeTerm(m, t); t.Type.IsAny() {
		t = t.Typed(declared)
	}
	store := &trace.Store{Library: library, Term: t, Objects: m.Bind(t), Named: !library.General, Remote: library.Remote}
	if slices.ContainsFunc(store.Objects, func(o *wiring.Object) bool { return o.Path == "" }) || len(store.Objects) == 0 {
		store.Objects = m.Program().Unknown(t.Type)
	}
	for step := t; ; step = step.Args[0] {
		for _, name := range namesOf(step) {
			store.Named = store.Named || naming.NamesCache(name)
			store.Remote = store.Remote || library == catalog.Abstract && naming.NamesRemote(name)
		}
		// A service's other maps are not caches because its own name has the word.
		if !step.IsStep() || step.Kind == term.Field && library != catalog.Abstract && !m.Program().IsGeneral(step.Args[0].Type) {
			return store
		}
	}
}

func namesOf(t *term.Term) []string {
	names := []string{t.Type.Pointee().Name}
	switch t.Kind {
	case term.Global:
		return append(names, t.Symbol.Name)
	case term.Field, term.Param, term.Captured:
		return append(names, t.Text)
	}
	return names
}

// storeTerm returns the path by which a store is reached. Of one that is made on first use, that is where it is kept.
func storeTerm(m Machine, t *term.Term) *term.Term {
	switch t.Kind {
	case term.Choice:
		for _, alternative := range t.Args {
			if kept := storeTerm(m, alternative); !(&trace.Store{Term: kept}).IsLocal() {
				return kept
			}
		}
		return storeTerm(m, t.Args[0])
	case term.Object, term.Addr, term.ElemAddr:
		if content := m.Content(t); content.Kind != term.Zero && content.Kind != term.Record && content != t {
			return storeTerm(m, content)
		}
	case term.Copy, term.Builder:
		return storeTerm(m, t.Args[0])
	case term.Call, term.Source:
		// A pipeline, or a connection from a pool, stands for the client that gave it.
		if t.Symbol != nil && t.Symbol.Method && catalog.IsLibrary(t.Symbol.Pkg) && len(t.Args) > 0 && t.Args[0].Root().Kind != term.Call {
			return storeTerm(m, t.Args[0])
		}
	}
	return t
}

func (c *call) storeCall(known *catalog.StoreCall) *term.Term {
	args, types := c.operands()
	op := operation{StoreCall: known}
	store := term.New(term.Term{Kind: term.Global, Text: c.Callee.Pkg, Symbol: &ir.Symbol{ID: c.Callee.Pkg, Name: ir.PackageName(c.Callee.Pkg), Type: ir.NoType}})
	if c.Callee.Method {
		store = c.Args[0]
	}
	for i, t := range types {
		if t.IsDuration() {
			op.ttl = args[i]
		}
	}
	for _, a := range known.Arguments {
		switch {
		case a.Position >= len(args):
		case a.Role == catalog.Store:
			store = args[a.Position]
		case a.Role == catalog.Command:
			op = c.spelledCommand(known.Library, args[a.Position:])
		case a.Role == catalog.Built:
			return c.builtCommands(known.Library, store, args[a.Position])
		default:
			c.assign(&op, a, args[a.Position])
		}
	}
	op.store = NewStore(c, known.Library, store)
	return c.run(op)
}

// assign gives an argument, or one of its fields, its role.
func (c *call) assign(op *operation, a catalog.Argument, arg *term.Term) {
	if a.Field != "" {
		if arg = c.option(arg, a.Field); arg == nil {
			return
		}
	}
	roles := map[catalog.Role]**term.Term{
		catalog.Key: &op.key, catalog.Subkey: &op.subkey, catalog.Value: &op.value, catalog.Into: &op.into, catalog.Lifetime: &op.ttl,
		catalog.Loader: &op.loader, catalog.Filler: &op.filler, catalog.Writer: &op.writer, catalog.Pairs: &op.pairs, catalog.Fields: &op.hashEntries,
	}
	switch a.Role {
	case catalog.Ignored:
	case catalog.Seconds:
		op.ttl = term.Apply("*", arg.Type, arg)
		if seconds, ok := arg.Int(); ok {
			op.ttl = term.Integer(seconds * 1e9)
		}
	case catalog.Values:
		op.value = c.space.Index(c.Content(arg), term.Make(term.Turn, ir.IntType), arg.Type.Element())
	default:
		*roles[a.Role] = arg
	}
}

// option returns a field of a struct, or the argument of the functional option of that name; nil if it is not set.
func (c *call) option(arg *term.Term, name string) *term.Term {
	if arg.Kind == term.List {
		for _, option := range arg.Args {
			if option.Kind == term.Step && option.Text == name && len(option.Args) > 0 {
				return option.Args[0]
			}
		}
		return nil
	}
	field := c.Program().Decl(arg.Type).Field(name)
	if field == nil {
		return nil
	}
	if value := c.space.Select(c.Content(arg), field, field.Type, c.At); value.Kind != term.Zero {
		return value
	}
	return nil
}

func (c *call) run(op operation) *term.Term {
	if op.writer != nil {
		written := c.Invoke(op.writer, c.callbackArguments(op.writer.Type, nil)...)
		c.Under(c.succeeded(written), func() { c.run(operation{StoreCall: op.StoreCall, store: op.store, key: op.key, value: op.value}) })
		return written
	}
	switch op.Action {
	case catalog.Get:
		return c.get(op)
	case catalog.Set:
		return c.set(op)
	case catalog.Evict:
		c.emitEach(trace.Evict, op)
	case catalog.Touch:
		c.emitEach(trace.Touch, op)
	case catalog.Expire:
		if op.ttl != nil && op.ttl.IsZero() {
			c.emitEach(trace.Evict, op)
		} else {
			c.emitEach(trace.Expire, op)
		}
	case catalog.Flush:
		c.Emit(trace.Event{Kind: trace.Flush, Store: op.store})
	case catalog.Publish:
		c.Emit(trace.Event{Kind: trace.Announce})
	case catalog.Match:
		key := term.Apply(term.Matching, ir.StringType, c.Freeze(op.key))
		return c.reply(term.Append(ir.NoType, term.Make(term.Repeat, nil, term.Make(term.List, nil, key))), c.space.Cond(c.arbitrary(ir.BoolType)), term.Nil)
	case catalog.Inspect:
		return c.pure(c.inputs(c.Args[1:]))
	}
	return c.results(func(_ int, t *ir.Type) *term.Term { return c.arbitrary(t) })
}

// succeeded returns the condition that the error among some results, if there is one, is nil.
func (c *call) succeeded(results *term.Term) logic.Cond {
	if err := errorOf(results); err != nil {
		return c.isNil(err)
	}
	return logic.True
}

func errorOf(results *term.Term) *term.Term {
	last := results
	if results.Kind == term.Tuple && len(results.Args) > 0 {
		last = results.Args[len(results.Args)-1]
	}
	if last.Type.IsError() {
		return last
	}
	return nil
}

// eachKey runs code for each key that an argument is, or lists.
func (c *call) eachKey(op operation, run func(key *term.Term)) {
	var each func(t *term.Term)
	each = func(t *term.Term) {
		isList := t.Type.Kind == ir.Slice && !t.Type.IsText()
		switch {
		case t.Kind == term.Choice && (isList || t.Holds(term.Concat, term.List)):
			for i, alternative := range t.Args {
				if !alternative.IsZero() {
					c.Under(t.Conds[i], func() { each(alternative) })
				}
			}
		case t.Kind == term.List && t.Type.Kind != ir.Array, t.Kind == term.Splice, t.Kind == term.Repeat && t.Type.Kind != ir.String:
			for _, item := range t.Args {
				each(item)
			}
		case isList && t.Kind == term.Zero:
		case isList:
			run(term.EachTurn(t))
		default:
			run(t)
		}
	}
	if op.key == nil {
		run(term.Gap("the store takes it from the value", ir.StringType))
	} else {
		each(c.Freeze(op.key))
	}
}

func (c *call) event(kind trace.Kind, op operation, key *term.Term) trace.Event {
	e := trace.Event{Kind: kind, Store: op.store, Variant: op.Variant, Key: key, Reason: c.Callee.String()}
	if op.subkey != nil {
		e.Subkey = c.Freeze(op.subkey)
	}
	if op.ttl != nil {
		e.TTL = c.Freeze(op.ttl)
	}
	return e
}

func (c *call) emitEach(kind trace.Kind, op operation) {
	c.eachKey(op, func(key *term.Term) { c.Emit(c.event(kind, op, key)) })
}

func (c *call) set(op operation) *term.Term {
	results := c.results(func(_ int, t *ir.Type) *term.Term { return c.arbitrary(t) })
	switch {
	case op.loader != nil:
		loaded := c.callLoader(op)
		c.Under(c.succeeded(loaded), func() { c.fill(op, loaded.Result(0)) })
		if fitted := c.fitted(loaded); fitted != nil {
			return fitted
		}
	case op.pairs != nil:
		c.eachPair(op.pairs, func(key, value *term.Term) {
			op.key = key
			c.fill(op, value)
		})
	case op.hashEntries != nil:
		c.setHash(op)
	case op.value != nil:
		c.fill(op, op.value)
	}
	return results
}

func (c *call) fill(op operation, value *term.Term) {
	if op.Codec != "" && !value.Type.IsText() && value.Type.Kind != ir.Number && value.Type.Kind != ir.Bool {
		value = c.encode(value, op.Codec)
	}
	value = c.Freeze(value)
	c.eachKey(op, func(key *term.Term) {
		e := c.event(trace.Set, op, key)
		e.Value = value
		c.Emit(e)
	})
}

// eachPair runs code for each key and value of a map, or of a list that has them in turn.
func (c *call) eachPair(pairs *term.Term, run func(key, value *term.Term)) {
	switch pairs = c.Freeze(pairs); {
	case pairs.Kind == term.Record && pairs.Type.Kind == ir.Map:
		for _, entry := range pairs.Args[1:] {
			run(entry.Args[1], entry.Args[0])
		}
	case pairs.Kind == term.Choice, pairs.Kind == term.Splice, pairs.Kind == term.Repeat, pairs.Kind == term.List && len(pairs.Args) == 1:
		for _, inner := range pairs.Args {
			c.eachPair(inner, run)
		}
	case pairs.Kind == term.List:
		for pair := range slices.Chunk(pairs.Args, 2) {
			run(pair[0], pair[len(pair)-1])
		}
	case !pairs.IsZero():
		run(term.Apply("key", ir.StringType, pairs), term.EachTurn(pairs))
	}
}

// setHash stores fields with constant names as one record, and any other under its own subkey.
func (c *call) setHash(op operation) {
	if whole := elements(c.Freeze(op.hashEntries)); len(whole) == 1 && whole[0].Type.Pointee().Kind == ir.Struct {
		c.fill(op, term.New(term.Term{Kind: term.Encoded, Text: "redis", Type: ir.StringType, Args: whole}))
		return
	}
	record := term.Nil
	c.eachPair(op.hashEntries, func(field, value *term.Term) {
		if field.IsConstant() {
			record = term.Replace(record, term.MapEntry(field, value))
			return
		}
		op.subkey = field
		c.fill(op, value)
	})
	if op.subkey, op.Codec = nil, ""; record != term.Nil {
		c.fill(op, record)
	}
}

// Lookup records a lookup, and returns its hit and the condition that there is one.
func Lookup(m Machine, e trace.Event, t *ir.Type) (*term.Term, logic.Cond) {
	serial := m.Serial()
	// A store that is not in view is in the process if it hands out the program's own pointers.
	handsOut := e.Store.Library == catalog.Abstract && !e.Store.Remote && t.Kind == ir.Pointer
	e.Lookup = &term.Lookup{Shared: handsOut || e.Store.Library.Sharing == catalog.Shares && !e.Store.Library.Flight}
	e.Found = m.Space().Cond(term.New(term.Term{Kind: term.Found, Serial: serial, Lookup: e.Lookup, Type: ir.BoolType}))
	if !m.Emit(e) {
		return term.New(term.Term{Kind: term.Call, Text: "lookup", Serial: serial, Type: t, Args: []*term.Term{e.Key}}), e.Found
	}
	return term.New(term.Term{Kind: term.Hit, Serial: serial, Lookup: e.Lookup, Type: t}), e.Found
}

func (c *call) get(op operation) *term.Term {
	hit, found := term.Nil, logic.False
	c.eachKey(op, func(key *term.Term) {
		one, ok := Lookup(c, c.event(trace.Get, op, key), c.valueType())
		hit, found = c.space.Choose(ok, one, hit), c.space.Or(found, ok)
	})
	if op.Variant == catalog.Loads {
		found = logic.True
	}
	c.Under(found, func() {
		if op.into != nil {
			c.decode(c.space.Given(hit, found), op.into, op.Codec)
		}
	})
	loaded, err := term.Nil, term.Error
	if op.loader == nil && op.filler == nil && op.value == nil {
		return c.reply(hit, found, err)
	}
	c.Under(found.Not(), func() {
		results := c.callLoader(op)
		if loaded, err = results.Result(0), errorOf(results); err == nil {
			err = term.Nil
		}
		if op.filler != nil {
			loaded = c.Content(op.into)
		}
		c.Under(c.isNil(err), func() {
			op.Variant = catalog.Ordinary
			if c.fill(op, loaded); op.into != nil && op.filler == nil {
				c.Store(op.into, c.Content(loaded))
			}
		})
	})
	if op.Library.Flight { // a caller that joins gets what the leader would
		return c.results(func(i int, _ *ir.Type) *term.Term {
			return c.space.Choose(found, c.reply(hit, found, err).Result(i), c.reply(loaded, logic.False, err).Result(i))
		})
	}
	return c.reply(c.space.Choose(found, c.space.Given(hit, found), loaded), found, err)
}

// valueType returns the type of the result that a hit is.
func (c *call) valueType() *ir.Type {
	if len(c.Signature.Results) > 0 && !c.Signature.Results[0].IsError() && !c.isReply(c.Signature.Results[0]) {
		return c.Signature.Results[0]
	}
	return ir.NoType
}

// isReply reports whether a type is a library's wrapper of a command's value and error.
func (c *call) isReply(t *ir.Type) bool {
	t = t.Pointee()
	return t.Kind == ir.Struct && catalog.IsLibrary(ir.Unversioned(t.Pkg)) && len(t.Args) == 0 && t.Name != "Item"
}

// callLoader returns what a miss loads, and perhaps an error.
func (c *call) callLoader(op operation) *term.Term {
	function := op.loader
	switch {
	case op.filler != nil:
		return c.Invoke(op.filler, c.callbackArguments(op.filler.Type, []*term.Term{op.into})...)
	case function == nil:
		return op.value
	}
	offered := []*term.Term{op.key}
	if function.Type.Kind != ir.Function {
		for _, method := range []string{"Load", "BulkLoad"} {
			if results := c.Method(function, method, c.arbitrary(ir.NoType), op.key); results != nil {
				return results
			}
		}
		return c.source(&term.Load{Order: c.Order()}, 0, nil, c.inputs([]*term.Term{function, op.key}))
	}
	args := c.callbackArguments(function.Type, offered)
	for i, t := range function.Type.Params {
		if args[i].Kind == term.Source { // the keys that were missing, in some form of the library's
			args[i] = term.Apply("missing", t, c.Freeze(op.key))
		}
	}
	return c.Invoke(function, args...)
}

// reply sorts a value, whether it was found, and the error of a miss, into the call's results.
func (c *call) reply(value *term.Term, found logic.Cond, miss *term.Term) *term.Term {
	err := c.space.Choose(found, term.Nil, miss).Typed(ir.ErrorType)
	return c.results(func(i int, t *ir.Type) *term.Term {
		switch {
		case t.IsError():
			return err
		case t.Kind == ir.Bool && (i > 0 || len(c.Signature.Results) == 1):
			return c.space.Boolean(found)
		case i > 0:
			return c.arbitrary(t)
		case c.isReply(t) && len(c.Signature.Results) == 1:
			return term.Make(term.Reply, t, value, err)
		}
		return value
	})
}
