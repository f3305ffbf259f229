// Package wiring tells which allocation flows into which variable, field, parameter or result. That gives both
// the target of a dynamic call and the identity of a store.
//
// Bindings are found on demand, backwards from a use and without regard to order. A constructor is entered once
// for each call of it, so two caches from one constructor are two objects.
package wiring

import (
	"slices"

	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/program"
)

// A site is an expression in a function. Where it gives several values, result picks one.
type site struct {
	fn     *ir.Func
	node   *ir.Node
	result int
}

func (s site) id() string {
	return s.fn.Symbol.ID + ":" + strconv.Itoa(int(s.node.Line)) + ":" + strconv.Itoa(int(s.node.Column)) + "/"
}

// Wiring is not safe for concurrent use.
type Wiring struct {
	*program.Program

	// These are keyed by a symbol's ID, or for allocations and holders by a type's Decl.
	entries     map[string][]site // of struct literals
	assignments map[string][]site // to fields and globals
	calls       map[string][]site
	allocations map[string][]site
	holders     map[string][]*ir.Symbol // the fields and globals of a type
	referenced  map[string]bool         // functions that are used as values
	addressed   map[string]bool         // fields and globals whose address is taken
	read        map[string]bool         // fields

	invocations map[string][]site     // calls of interfaces' methods, by name
	providers   map[string][]site     // the results of functions that nothing calls, by the ID of their type
	locals      map[*ir.Func][][]site // by top-level function, then by variable
	maps        map[string]*mapUses

	objects      map[string]*Object
	contexts     map[string]*context
	bindings     map[query][]*Object
	servers      map[string]bool
	depth, steps int
	callees      map[*ir.Func][]*ir.Func
	callers      map[*ir.Func][]*ir.Func
	mutations    map[*ir.Func]ParamSet
	instances    map[string]int
	fromMain     map[*ir.Func]bool
}

// New indexes a program.
func New(p *program.Program) *Wiring {
	w := &Wiring{
		Program: p, entries: map[string][]site{}, assignments: map[string][]site{}, calls: map[string][]site{},
		allocations: map[string][]site{}, holders: map[string][]*ir.Symbol{}, referenced: map[string]bool{},
		addressed: map[string]bool{}, read: map[string]bool{}, invocations: map[string][]site{},
		providers: map[string][]site{}, locals: map[*ir.Func][][]site{}, maps: map[string]*mapUses{},
		objects: map[string]*Object{}, contexts: map[string]*context{}, bindings: map[query][]*Object{},
		callees: map[*ir.Func][]*ir.Func{}, callers: map[*ir.Func][]*ir.Func{}, mutations: map[*ir.Func]ParamSet{},
		instances: map[string]int{},
	}
	globals := map[string]bool{}
	for _, f := range p.Funcs {
		w.index(f, f.Body, globals)
	}
	for _, u := range p.Units {
		for _, d := range u.Decls {
			for _, field := range d.Fields {
				w.noteHolder(field)
			}
		}
	}
	for _, f := range p.Funcs {
		if f.Parent == nil && !f.Symbol.Method && w.referenced[f.Symbol.ID] {
			for i, t := range f.Symbol.Type.Results {
				w.providers[t.ID] = append(w.providers[t.ID], site{f, f.Body, i})
			}
		}
	}
	w.connectAll()
	return w
}

func (w *Wiring) noteHolder(s *ir.Symbol) {
	if t := s.Type.Record(); t != nil {
		w.holders[t.Decl] = append(w.holders[t.Decl], s)
	}
}

func (w *Wiring) index(f *ir.Func, n *ir.Node, globals map[string]bool) {
	kids := n.Kids
	switch n.Op {
	case ir.Call:
		if callee := n.Callee(); callee != nil {
			if callee.Abstract {
				w.invocations[callee.Name] = append(w.invocations[callee.Name], site{fn: f, node: n})
			} else {
				w.calls[callee.ID] = append(w.calls[callee.ID], site{fn: f, node: n})
			}
			if receiver := n.Receiver(); receiver != nil {
				w.index(f, receiver, globals)
			}
			kids = kids[1:]
		}
	case ir.FuncRef:
		w.referenced[n.Symbol.ID] = true
	case ir.Entry:
		w.entries[n.Symbol.ID] = append(w.entries[n.Symbol.ID], site{fn: f, node: n.Kids[0]})
	case ir.Field:
		w.read[n.Symbol.ID] = true
	case ir.Addr:
		if x := n.Kids[0]; x.Op == ir.Field || x.Op == ir.Global {
			w.addressed[x.Symbol.ID] = true
		}
	case ir.Global:
		if !globals[n.Symbol.ID] {
			globals[n.Symbol.ID] = true
			w.noteHolder(n.Symbol)
		}
	case ir.Assign:
		kids = w.indexAssignment(f, n)
	case ir.Index:
		w.noteMapUse(f, n, false)
	}
	if t := n.Type.Pointee(); t.Kind == ir.Struct && (n.Op == ir.Record || n.Op == ir.Zero || n.Op == ir.Builtin && n.Text() == "new") {
		w.allocations[t.Decl] = append(w.allocations[t.Decl], site{fn: f, node: n})
	}
	for _, kid := range kids {
		w.index(f, kid, globals)
	}
}

// indexAssignment returns the nodes that the assignment reads.
func (w *Wiring) indexAssignment(f *ir.Func, n *ir.Node) []*ir.Node {
	targets, values := n.Sides()
	read := append([]*ir.Node(nil), values...)
	for i, target := range targets {
		switch target.Op {
		case ir.Field, ir.Global:
			w.assignments[target.Symbol.ID] = append(w.assignments[target.Symbol.ID], assigned(f, n, i))
		case ir.Index:
			w.noteMapUse(f, target, true)
		}
		read = append(read, target.Kids...)
	}
	return read
}

// assigned returns the value that an Assign gives its i-th target.
func assigned(f *ir.Func, n *ir.Node, i int) site {
	targets, values := n.Sides()
	if len(values) == len(targets) {
		return site{fn: f, node: values[i]}
	}
	return site{f, values[0], i}
}

// sources returns what is assigned to a local variable, or ranged over for it.
func (w *Wiring) sources(f *ir.Func, index int) []site {
	top := f.Top()
	if w.locals[top] == nil {
		sources := make([][]site, len(top.Vars))
		for _, inner := range append([]*ir.Func{top}, w.Literals(top)...) {
			for n := range inner.Body.All() {
				if n.Op == ir.Range && n.Kids[1].Op == ir.Local {
					sources[n.Kids[1].Index] = append(sources[n.Kids[1].Index], site{fn: inner, node: n.Kids[2]})
				}
				for i := 0; n.Op == ir.Assign && i < int(n.Index); i++ {
					if target := n.Kids[i]; target.Op == ir.Local {
						sources[target.Index] = append(sources[target.Index], assigned(inner, n, i))
					}
				}
			}
		}
		w.locals[top] = sources
	}
	return w.locals[top][index]
}

// IsRead reports whether any code reads the field by name.
func (w *Wiring) IsRead(field *ir.Symbol) bool { return w.read[field.ID] }

// IsAssigned reports whether a field or global is set anywhere but in a struct literal.
func (w *Wiring) IsAssigned(s *ir.Symbol) bool { return len(w.assignments[s.ID]) > 0 }

// IsReassigned reports whether a global is set by a function, and not only by its declaration.
func (w *Wiring) IsReassigned(s *ir.Symbol) bool {
	return slices.ContainsFunc(w.assignments[s.ID], func(at site) bool { return at.fn.Parent != nil || at.fn.Symbol.Name != "init" })
}

// IsReferenced reports whether a function is used as a value, so that code out of view may call it.
func (w *Wiring) IsReferenced(f *ir.Func) bool { return f.Parent != nil || w.referenced[f.Symbol.ID] }

// IsInvoked reports whether a method is of a type that is given to a dependency as an interface, so that code out of
// view may call it.
func (w *Wiring) IsInvoked(f *ir.Func) bool {
	return f.Receiver() != nil && w.IsExposed(f.Receiver())
}

// Receives reports whether a function takes values from a channel.
func (*Wiring) Receives(f *ir.Func) bool {
	for n := range f.Body.All() {
		if n.Op == ir.Receive || n.Op == ir.Range && n.Kids[2].Type.Kind == ir.Chan {
			return true
		}
	}
	return false
}
