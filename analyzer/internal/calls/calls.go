// Package calls models the calls whose code is not read: those in the catalog, and all others by their shape.
package calls

import (
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// Machine is what a model needs of the evaluator.
type Machine interface {
	Space() *term.Space
	Program() *wiring.Wiring
	// Bind returns what a term may be.
	Bind(t *term.Term) []*wiring.Object
	// Serial returns a new number, and Epoch one that changes with each write to a source.
	Serial() int
	Epoch() int

	// New returns a pointer of the type to new memory.
	New(content *term.Term, t *ir.Type) *term.Term
	// Content returns what t points to now, or t if it is no pointer.
	Content(t *term.Term) *term.Term
	// Freeze returns t with every pointer in it replaced by its present content.
	Freeze(t *term.Term) *term.Term
	Store(pointer, content *term.Term)

	// Invoke calls a function value.
	Invoke(function *term.Term, args ...*term.Term) *term.Term
	// Method calls a method of the receiver's own type. It returns nil if none is in view.
	Method(receiver *term.Term, name string, args ...*term.Term) *term.Term
	// Under runs code only where a condition holds, and Later as if after the work in hand.
	Under(c logic.Cond, run func())
	Later(run func())
	// Path is the condition that control reaches the call.
	Path() logic.Cond
	// Halt ends the present path.
	Halt()
	// Lock counts an exclusive lock as taken, or with false as released.
	Lock(held bool)

	// Emit records an event, and reports whether it belongs to the trace.
	Emit(e trace.Event) bool
	// Order is the number of events so far.
	Order() int
	// NoteMutation records a write through a reference, in case it is a part of a hit.
	NoteMutation(target *term.Term, how string)
}

// A Call is one call of a function whose code is not read.
type Call struct {
	Callee *ir.Symbol
	// Signature has any type arguments applied.
	Signature *ir.Type
	// Args start with a method's receiver.
	Args []*term.Term
	At   term.Place
}

// Models are those of the catalog and of the user's configuration. They are not safe for concurrent use.
type Models struct {
	wiring *wiring.Wiring
	custom []catalog.Custom
	kinds  map[string]*model
	maps   map[string]bool
}

// A model is what is known of a function before any call of it.
type model struct {
	store     *catalog.StoreCall
	intrinsic *catalog.Intrinsic
	database  *catalog.Database
}

// NewModels returns the models for a program.
func NewModels(w *wiring.Wiring, custom []catalog.Custom) *Models {
	return &Models{wiring: w, custom: custom, kinds: map[string]*model{}, maps: map[string]bool{}}
}

func (ms *Models) of(callee *ir.Symbol) *model {
	known := ms.kinds[callee.ID]
	if known == nil {
		known = &model{store: catalog.FindCustom(ms.custom, callee), intrinsic: catalog.KnownCall(callee), database: catalog.DatabaseOf(callee.Pkg)}
		if known.store == nil {
			known.store = catalog.LibraryCall(callee)
		}
		if ms.wiring.Func(callee) == nil {
			if ms.isEnt(callee) {
				known.database = catalog.Ent
			} else if ms.wiring.Owner(callee).Method("ProtoMessage") != nil {
				known.intrinsic = catalog.WireMethod(callee.Name)
			}
		}
		ms.kinds[callee.ID] = known
	}
	return known
}

// Knows reports whether a table has the function, which then counts for more than any code in view.
func (ms *Models) Knows(callee *ir.Symbol) bool {
	return *ms.of(callee) != model{} || isRuntime(callee)
}

// A call is a Call on a Machine.
type call struct {
	Machine
	*Call
	space  *term.Space
	models *Models
}

// Apply does what the call does, and returns its results.
func (ms *Models) Apply(m Machine, made *Call) *term.Term {
	c := &call{m, made, m.Space(), ms}
	var results *term.Term
	switch known := ms.of(c.Callee); {
	case known.store != nil:
		results = c.storeCall(known.store)
	case known.intrinsic != nil:
		results = c.intrinsic(known.intrinsic)
	case known.database != nil:
		results = c.builderCall(known.database)
	case catalog.OnlyReports(c.Callee.Pkg):
		results = c.results(c.passContext)
	case catalog.IsLibrary(c.Callee.Pkg), catalog.IsCommandBuilder(c.Callee.Pkg):
		results = c.libraryHelper()
	case isRuntime(c.Callee):
		results = c.runtimeCall()
	}
	for _, try := range []func() *term.Term{c.sqlCall, c.requestAccessor, c.storeByShape, c.unread} {
		if results == nil {
			results = try()
		}
	}
	return results
}

// Skip returns the results of one of the program's own functions that is not inlined. gap says why, if they are wanted.
func Skip(m Machine, made *Call, loads bool, gap string) *term.Term {
	c := &call{Machine: m, Call: made, space: m.Space()}
	c.noteUses()
	if !loads && gap == "" {
		return c.pure(c.inputs(c.Args))
	}
	load, inputs := &term.Load{Gap: gap}, c.inputs(c.Args)
	if gap != "" {
		c.fillPointers(c.source(load, 0, nil, inputs))
	}
	return c.load(load, inputs)
}

// operands returns the arguments after any receiver, and their declared types. A context is left out.
func (c *call) operands() (args []*term.Term, types []*ir.Type) {
	first := len(c.Args) - len(c.Signature.Params)
	for i, t := range c.Signature.Params {
		if !t.IsContext() && first+i >= 0 {
			args, types = append(args, c.Args[first+i]), append(types, t)
		}
	}
	return args, types
}

// arg returns an argument, counting the receiver; or nil, the term, if there are fewer.
func (c *call) arg(i int) *term.Term {
	if i < 0 || i >= len(c.Args) {
		return term.Nil
	}
	return c.Args[i]
}

// results returns a term for each of the call's results.
func (c *call) results(each func(i int, t *ir.Type) *term.Term) *term.Term {
	results := make([]*term.Term, len(c.Signature.Results))
	for i, t := range c.Signature.Results {
		results[i] = each(i, t)
	}
	return term.Results(results...)
}

// gives returns the results of a call whose first is value, and whose error is nil.
func (c *call) gives(value *term.Term) *term.Term {
	return c.results(func(i int, t *ir.Type) *term.Term {
		switch {
		case t.IsError():
			return term.Nil
		case i == 0 && t.IsConcrete():
			return value.Typed(t)
		case i == 0:
			return value
		}
		return c.arbitrary(t)
	})
}

// arbitrary returns a value that depends on nothing in view.
func (c *call) arbitrary(t *ir.Type) *term.Term {
	return term.New(term.Term{Kind: term.Call, Text: c.Callee.String(), Serial: c.Serial(), Type: t})
}

// passContext gives a result that is a context the values of the one that came in.
func (c *call) passContext(_ int, t *ir.Type) *term.Term {
	for _, arg := range c.Args {
		if t.IsContext() && arg.Type.IsContext() {
			return arg
		}
	}
	return c.arbitrary(t)
}

func (c *call) isNil(t *term.Term) logic.Cond { return c.space.Equal(t, term.Nil) }

// elements returns those of a variadic argument, or the argument alone if it is no known list.
func elements(t *term.Term) []*term.Term {
	if t.Kind != term.List {
		return []*term.Term{t}
	}
	return t.Args
}
