package calls

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// unread models a call of which only the name and the signature are known.
func (c *call) unread() *term.Term {
	if results := c.getter(); results != nil {
		return results
	}
	if naming.Announces(c.Callee.Name) || c.Callee.ID == "" {
		c.Emit(trace.Event{Kind: trace.Announce})
	}
	c.noteHooks()
	inputs, answer := c.inputs(c.Args), (*term.Term)(nil)
	c.transact(c.isRepository() && naming.RunsTransaction(c.Callee.Name), func() {
		for _, returned := range c.runCallbacks() {
			if inputs = append(inputs, c.Freeze(returned)); answer == nil {
				answer = c.fitted(returned)
			}
		}
	})
	if answer != nil {
		return answer
	}
	c.noteUses()
	if c.Callee.Method && !c.Callee.Abstract && c.returnsNoData() && isMadeHere(c.Args[0]) {
		// What is given to a value made here, such as a request's header, becomes a part of it.
		made := c.Args[0].Root()
		c.Store(made, term.Apply(made.Text, made.Type, append(c.inputs([]*term.Term{made}), c.inputs(c.Args[1:])...)...))
	}
	if !c.mayLoad() {
		c.fillPointers(term.Apply(c.Callee.String(), nil, inputs...))
		return c.pure(inputs)
	}
	load := &term.Load{}
	if c.isRepository() {
		load.Accesses = c.guessAccesses(inputs)
	}
	results := c.load(load, inputs)
	if !slices.ContainsFunc(load.Accesses, func(a term.Access) bool { return a.Verb != sqltext.Read }) {
		c.fillPointers(c.source(load, 0, nil, inputs))
	}
	return results
}

func isMadeHere(t *term.Term) bool {
	root := t.Root()
	return root.Kind == term.Object || root.Kind == term.Call || root.Kind == term.Source && root.Type.Kind == ir.Pointer
}

func (c *call) returnsNoData() bool {
	return !slices.ContainsFunc(c.Signature.Results, func(t *ir.Type) bool { return !t.IsError() })
}

// mayLoad reports whether the call may reach outside the process, or read state that changes.
func (c *call) mayLoad() bool {
	fails := slices.ContainsFunc(c.Signature.Results, (*ir.Type).IsError)
	switch callee := c.Callee; {
	case catalog.DoesIO(callee.Pkg):
		return !c.returnsRequest() && (fails || !callee.Method || !catalog.IsStandard(callee.Pkg) || catalog.IsDatabase(callee.Pkg))
	case catalog.IsStandard(callee.Pkg) && callee.Pkg != "" && !c.isRepository():
		return false
	}
	return c.Callee.Abstract || c.Callee.ID == "" || c.Callee.Method && fails || slices.ContainsFunc(c.Signature.Params, (*ir.Type).IsContext)
}

func (c *call) returnsRequest() bool {
	return slices.ContainsFunc(c.Signature.Results, catalog.IsRequest)
}

// isRepository reports whether the call is of one of the program's own interfaces, with no implementation in view.
func (c *call) isRepository() bool {
	return c.Callee.Abstract && c.Program().Owner(c.Callee) != nil && c.Program().Owns(c.Program().Owner(c.Callee).Type)
}

// getter takes a method that is given nothing, and cannot fail, for a field of a value that is data.
func (c *call) getter() *term.Term {
	if len(c.Signature.Results) != 1 || c.Signature.Results[0].IsError() {
		return nil
	}
	result := c.Signature.Results[0]
	if len(c.Args) == 1 && len(c.Signature.Params) == 1 && c.Signature.Params[0].IsContext() && !catalog.IsLive(result) && !result.IsContext() {
		return term.New(term.Term{Kind: term.Context, Text: c.Callee.String() + "(ctx)", Type: result, At: c.At})
	}
	if !c.Callee.Abstract || len(c.Signature.Params) > 0 || naming.Copies(c.Callee.Name) {
		return nil
	}
	root := c.Args[0].Root()
	isScalar := result.Kind == ir.String || result.Kind == ir.Number || result.Kind == ir.Bool || result.Is("time", "Time")
	switch {
	case result.Is("time", "Time") && c.Callee.Name == "Now":
		return c.now(result)
	case root.Kind == term.Hit, root.Kind == term.Source, root.Kind == term.Param && isScalar, catalog.IsRequestPart(result):
		return term.Part(c.Args[0], c.Callee.Name+"()", result).With(func(t *term.Term) { t.At = c.At })
	}
	return nil
}

// inputs returns the present values of the arguments that can bear on a result.
func (c *call) inputs(args []*term.Term) []*term.Term {
	var inputs []*term.Term
	for _, arg := range args {
		if !arg.Type.IsContext() && arg.Kind != term.Closure {
			inputs = append(inputs, c.Freeze(arg))
		}
	}
	return inputs
}

func (c *call) pure(inputs []*term.Term) *term.Term {
	return c.results(func(i int, t *ir.Type) *term.Term {
		if t.IsContext() {
			return c.passContext(i, t)
		}
		result := term.New(term.Term{Kind: term.Call, Text: c.Callee.String(), Index: i, Type: t, Args: inputs, Symbol: c.Callee, At: c.At})
		if wrapped := slices.IndexFunc(inputs, func(input *term.Term) bool { return input.Type.IsError() }); wrapped >= 0 && t.IsError() {
			return c.space.Choose(c.isNil(inputs[wrapped]), result, term.Error)
		}
		return result
	})
}

// source is equal for two calls that ask the same with no write between them.
func (c *call) source(load *term.Load, index int, t *ir.Type, inputs []*term.Term) *term.Term {
	return term.New(term.Term{
		Kind: term.Source, Text: c.Callee.String(), Index: index, Serial: c.Epoch(), Type: t, Args: inputs,
		Symbol: c.Callee, Load: load, At: c.At,
	})
}

// errorIndex is the Index of the Source that is a load's error.
const errorIndex = -1

func (c *call) load(load *term.Load, inputs []*term.Term) *term.Term {
	load.Order, load.When = c.Order(), c.Path()
	return c.results(func(i int, t *ir.Type) *term.Term {
		switch {
		case t.IsContext():
			return c.passContext(i, t)
		case t.IsError():
			err := *c.source(load, errorIndex, t, inputs)
			err.Serial = -c.Serial() // a second try can end otherwise
			load.Err = term.New(err)
			return load.Err
		}
		return c.source(load, i, t, inputs)
	})
}

// fillPointers takes an empty variable whose address is passed for a destination.
func (c *call) fillPointers(answer *term.Term) {
	args, types := c.operands()
	for i, arg := range args {
		if types[i].Is("net/http", "ResponseWriter") && isMadeHere(arg) && c.Method(arg, "Write", answer.Typed(ir.StringType)) == nil {
			c.Store(arg, answer.Typed(arg.Type))
		}
		for _, pointer := range elements(arg) {
			if isPointer(pointer) && c.Freeze(pointer).IsZero() {
				c.Store(pointer, answer.Typed(pointer.Type.Element()))
			}
		}
	}
}

func isPointer(t *term.Term) bool {
	return t.Kind == term.Object || t.Kind == term.Addr || t.Kind == term.ElemAddr
}

// noteUses takes a call for one that sends its arguments on, unless it asks a source for data by them.
func (c *call) noteUses() {
	if c.Callee.Method && !c.returnsNoData() && (c.Signature.Results[0].Kind != ir.Number || c.isRepository()) {
		return
	}
	for _, arg := range c.Args {
		if frozen := c.Freeze(arg); frozen.Holds(term.Hit) {
			c.Emit(trace.Event{Kind: trace.Use, Value: frozen})
		}
	}
}

// runCallbacks calls the functions among the arguments, but for those that are kept to serve requests.
func (c *call) runCallbacks() (returned []*term.Term) {
	args, _ := c.operands()
	offered := slices.DeleteFunc(slices.Clone(args), func(arg *term.Term) bool { return arg.Type.Kind <= ir.Bool })
	for _, arg := range args {
		for _, callback := range elements(arg) {
			isRun := callback.Kind == term.Closure && !slices.ContainsFunc(callback.Type.Params, catalog.IsRequest) &&
				(callback.Env != nil || !c.returnsNoData() && c.fitted(placeholders(callback.Type.Results)) != nil)
			if isRun {
				returned = append(returned, c.Invoke(callback, c.callbackArguments(callback.Type, offered)...))
			}
		}
	}
	return returned
}

func placeholders(types []*ir.Type) *term.Term {
	results := make([]*term.Term, len(types))
	for i, t := range types {
		results[i] = term.Make(term.Unknown, t)
	}
	return term.Results(results...)
}

// callbackArguments finds for each parameter an argument of its type, or an element of one.
func (c *call) callbackArguments(signature *ir.Type, offered []*term.Term) []*term.Term {
	args := make([]*term.Term, len(signature.Params))
	for i, t := range signature.Params {
		args[i] = c.passContext(i, t)
		if !t.IsContext() {
			args[i] = c.source(&term.Load{Order: c.Order()}, i, t, c.inputs(c.Args))
		}
		for _, arg := range slices.Backward(offered) {
			if arg.Type.ID == t.ID || isPointer(arg) && t.IsAny() {
				args[i] = arg
			} else if arg.Type.Kind == ir.Slice && arg.Type.Elem.ID == t.ID {
				args[i] = c.space.Index(c.Content(arg), term.Make(term.Turn, ir.IntType), t)
			}
		}
	}
	return args
}

// fitted returns a callback's results as the call's own if their types say that they are, as for a retry or a map.
func (c *call) fitted(returned *term.Term) *term.Term {
	want := c.Signature.Results
	if len(want) == 0 || returned.Kind == term.Tuple && len(returned.Args) != len(want) || returned.Kind != term.Tuple && len(want) > 1 {
		return nil
	}
	switch first := returned.Result(0); {
	case first.Type.ID == want[0].ID, first.Kind == term.Zero, want[0].IsAny():
		return returned
	case len(want) == 1 && want[0].Kind == ir.Slice && want[0].Elem.ID == first.Type.ID:
		return term.Append(want[0], term.Make(term.Repeat, want[0], term.Make(term.List, want[0], first)))
	}
	return nil
}

// guessAccesses lets a repository's method stand for its table: the one that it names, else the type of its record,
// else the interface itself.
func (c *call) guessAccesses(inputs []*term.Term) []term.Access {
	verb, writes := naming.WriteVerb(c.Callee.Name)
	args, _ := c.operands()
	if slices.ContainsFunc(args, func(arg *term.Term) bool {
		return slices.ContainsFunc(elements(arg), func(t *term.Term) bool { return isPointer(t) && c.Freeze(t).IsZero() })
	}) {
		verb, writes = sqltext.Read, false
	}
	access := term.Access{Access: sqltext.Access{Table: sqltext.Snake(c.Callee.Owner), Verb: verb}, Guessed: true}
	for i, name := range c.Callee.Params {
		if arg := c.arg(i + 1); name != "" && !arg.Type.IsContext() && !arg.IsConstant() && arg.Type.Record() == nil {
			access.Filters = append(access.Filters, term.Binding{Column: sqltext.Snake(name), Value: c.Freeze(arg)})
		}
	}
	accesses := []term.Access{access}
	if len(args) > 0 && args[0].Kind == term.Const && args[0].Type.IsText() {
		accesses[0].Table = args[0].Text
	} else if record := c.recordType(inputs[min(1, len(inputs)):]); record != nil {
		accesses[0].Table = sqltext.Snake(record.Name)
		if !writes {
			accesses = append(accesses, access) // a write that is given only an id names no record
		}
	} else if words := naming.Split(c.Callee.Name); writes && len(words) > 1 {
		access.Table = strings.Join(words[1:], "_")
		accesses = append(accesses, access)
	}
	if writes {
		untyped := slices.DeleteFunc(args, func(arg *term.Term) bool { return !arg.Type.IsAny() })
		c.Emit(trace.Event{Kind: trace.Write, Key: term.Make(term.Tuple, nil, untyped...), Accesses: accesses, Reason: c.Callee.String(), Value: term.Make(term.Tuple, nil, inputs...)})
	}
	return accesses
}

// recordType returns the program's own struct that the call returns or is given, or nil.
func (c *call) recordType(args []*term.Term) *ir.Type {
	types := slices.Clone(c.Signature.Results)
	for _, arg := range args {
		types = append(types, arg.Type)
	}
	for _, t := range types {
		if record := t.Record(); record != nil && record.Name != "" && c.Program().Owns(record) {
			return record
		}
	}
	return nil
}

// requestAccessor takes any method of a request for a part of it. Those that are given the same name, such as
// Get("user") and MustGet("user"), give the same part.
func (c *call) requestAccessor() *term.Term {
	if !c.Callee.Method || !catalog.IsRequest(c.Args[0].Type) || c.returnsNoData() || c.Args[0].Root().Kind == term.Call {
		return nil
	}
	name := c.Callee.Name + "()"
	if key := c.Freeze(c.arg(1)); len(c.Args) > 1 && key.Kind == term.Const {
		name = "[" + key.String() + "]"
	} else if len(c.Args) > 1 {
		return nil
	}
	return c.requestPart(c.Args[0], name)
}

// requestPart returns the results of a call that gives a part of a request, and perhaps whether it was there.
func (c *call) requestPart(whole *term.Term, name string) *term.Term {
	part := term.Part(whole, name, nil).With(func(t *term.Term) { t.At = c.At })
	return c.results(func(i int, t *ir.Type) *term.Term {
		if i == 0 {
			return part.Typed(t)
		}
		return term.New(term.Term{Kind: term.Call, Text: c.Callee.String(), Index: i, Type: t, Args: []*term.Term{part}})
	})
}

func isRuntime(callee *ir.Symbol) bool { return callee.Pkg == catalog.RuntimePackage }

// runtimeCall shows the projection that cachevet's own cache is made with, as a fill.
func (c *call) runtimeCall() *term.Term {
	if project := c.Content(c.arg(0)).Entry("Project"); project != nil && project.Args[0].Kind == term.Closure && !c.Callee.Method {
		name := term.Gap("the runtime builds it", ir.StringType)
		if entry := c.Content(c.arg(0)).Entry("Name"); entry != nil {
			name = term.Concatenate(entry.Args[0], term.Literal(":"), name)
		}
		view := c.Freeze(c.Invoke(project.Args[0], c.callbackArguments(project.Args[0].Type, nil)...))
		store := &trace.Store{Library: catalog.Runtime, Term: term.Make(term.Unknown, c.Signature.Results[0]), Named: true}
		store.Objects = c.Program().Expr(c.At.Frame.Func, c.At.Node, 0)
		c.Emit(trace.Event{Kind: trace.Set, Store: store, Key: name, Value: view})
	}
	return c.load(&term.Load{}, c.inputs(c.Args))
}
