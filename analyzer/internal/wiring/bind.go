package wiring

import (
	"go/token"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// An Object is something that a variable may hold: an allocation, a constant, a function, or a store that lies
// within another object.
type Object struct {
	// Path identifies it, from the allocation outwards through the calls and fields that own it. A path that is
	// the start of another stands for that object among others.
	Path string
	Type *ir.Type
	// Node, in Func, made it. It is nil if that is not in view.
	Node *ir.Node
	Func *ir.Func
	// Holder is the object in whose field it lies.
	Holder *Object

	context *context
	// contents are the values that are copied into such a field.
	contents []*Object
}

// IsUnknown reports whether nothing in view makes the object.
func (o *Object) IsUnknown() bool { return o.Node == nil && o.Holder == nil }

// A context is a chain of calls that were entered to find their results.
type context struct {
	site
	callee *ir.Func
	parent *context
	path   string
	depth  int
}

type query struct {
	site
	context *context
}

// Past these limits a binding is unknown.
const (
	maxContextDepth = 6
	maxObjects      = 48
	maxBindingDepth = 100
	// maxBindingSteps is the most new expressions that one question may lead to.
	maxBindingSteps = 3000
)

func (w *Wiring) intern(o Object) *Object {
	key := o.Path + o.Type.ID
	if w.objects[key] == nil {
		w.objects[key] = &o
	}
	return w.objects[key]
}

// Unknown returns the object that stands for the values of a type that nothing in view makes.
func (w *Wiring) Unknown(t *ir.Type) []*Object {
	return []*Object{w.intern(Object{Path: "type " + t.Pointee().ID + "/", Type: t})}
}

// Any returns the object that stands for every instance of a type.
func (w *Wiring) Any(t *ir.Type) []*Object { return []*Object{w.intern(Object{Type: t})} }

func (w *Wiring) allocate(s site, t *ir.Type, c *context) []*Object {
	o := Object{Path: s.id(), Type: t, Node: s.node, Func: s.fn, context: c}
	if s.node.Op == ir.Const {
		o.Path, o.context = "constant "+s.node.Text(), nil
	} else if c != nil {
		o.Path += c.path
	}
	return []*Object{w.intern(o)}
}

// Union returns the objects of both sets, each once.
func Union(a, b []*Object) []*Object {
	for _, o := range b {
		if !slices.Contains(a, o) {
			a = append(slices.Clip(a), o)
		}
	}
	return a
}

// Expr returns what an expression may be. Where it gives several values, result picks one.
func (w *Wiring) Expr(f *ir.Func, n *ir.Node, result int) []*Object {
	return w.bind(site{f, n, result}, nil)
}

// Argument returns what an expression within the allocation of o may be.
func (w *Wiring) Argument(o *Object, n *ir.Node) []*Object {
	return w.bind(site{fn: o.Func, node: n}, o.context)
}

// Local returns what a parameter or local variable may hold.
func (w *Wiring) Local(f *ir.Func, index int) []*Object { return w.local(f, index, nil) }

func (w *Wiring) bindAll(sites []site, c *context) []*Object {
	var objects []*Object
	for _, s := range sites {
		if objects = Union(objects, w.bind(s, c)); len(objects) > maxObjects {
			return w.Unknown(s.node.Type)
		}
	}
	return objects
}

func (w *Wiring) bind(s site, c *context) []*Object {
	q := query{s, c}
	objects, ok := w.bindings[q]
	if ok {
		return objects
	}
	if w.steps++; w.depth == 0 {
		w.steps = 0
	}
	if w.depth == maxBindingDepth || w.steps > maxBindingSteps {
		return w.Unknown(s.node.Type)
	}
	w.bindings[q] = nil // a cycle adds nothing
	w.depth++
	objects = w.compute(s, c)
	w.depth--
	w.bindings[q] = objects
	return objects
}

// compute takes a list for its elements, so that a list of shards or hooks binds to them all.
func (w *Wiring) compute(s site, c *context) []*Object {
	n := s.node
	kid := func(i int) site { return site{fn: s.fn, node: n.Kids[i]} }
	switch {
	case n.Op == ir.Local:
		return w.local(s.fn, int(n.Index), c)
	case n.Op == ir.Global:
		return w.Global(n.Symbol)
	case n.Op == ir.Field:
		return w.Field(w.bind(kid(0), c), n.Symbol)
	case n.Op == ir.Call:
		return w.result(s, c)
	case n.Op == ir.Zero && (n.Type.Kind == ir.Invalid || n.Type.IsReference() || n.Type.Kind == ir.Function):
		return nil
	case n.Op == ir.Addr, n.Op == ir.Deref, n.Op == ir.Convert, n.Op == ir.Assert, n.Op == ir.Index, n.Op == ir.Reslice:
		return w.bind(kid(0), c)
	case n.Op == ir.List && len(n.Kids) > 0, n.Op == ir.Builtin && n.Text() == "append":
		elements := make([]site, len(n.Kids))
		for i := range elements {
			elements[i] = kid(i)
		}
		return w.bindAll(elements, c)
	case n.Op == ir.Unknown, n.Op == ir.Receive:
		return w.Unknown(n.Type)
	}
	return w.allocate(s, n.Type, c)
}

func (w *Wiring) local(f *ir.Func, index int, c *context) []*Object {
	objects := w.bindAll(w.sources(f, index), c)
	for ; f != nil; f = f.Parent {
		if i := slices.Index(f.Params, index); i >= 0 {
			return Union(w.parameter(f, i, c), objects)
		}
	}
	return objects
}

func (w *Wiring) parameter(f *ir.Func, i int, c *context) []*Object {
	t := f.Vars[f.Params[i]].Type
	if f.Parent != nil {
		return w.Unknown(t)
	}
	var calls []site
	switch {
	case c != nil && c.callee == f:
		calls, c = []site{c.site}, c.parent
	case i == 0 && f.Symbol.Method:
		return w.Any(t)
	default:
		calls, c = w.callSites(f), nil
	}
	var arguments []site
	for _, call := range calls {
		if argument := call.node.Argument(i); argument != nil && argument.Type.Kind != ir.Tuple {
			arguments = append(arguments, site{fn: call.fn, node: argument})
		}
	}
	objects := w.bindAll(arguments, c)
	if len(calls) > 0 && len(arguments) == len(calls) && (c != nil || !w.referenced[f.Symbol.ID]) {
		return objects
	}
	return Union(objects, w.provided(t))
}

// provided returns what a dependency injector passes for a type: the result of the functions registered with it.
func (w *Wiring) provided(t *ir.Type) []*Object {
	var objects []*Object
	if t.Pointee().Pkg != "" {
		for _, provider := range w.providers[t.ID] {
			objects = Union(objects, w.returned(provider.fn, provider.result, nil))
		}
	}
	if len(objects) == 0 {
		return w.Unknown(t)
	}
	return objects
}

// callSites returns the calls that may run f, directly or through an interface.
func (w *Wiring) callSites(f *ir.Func) []site {
	calls := slices.Clip(w.calls[f.Symbol.ID])
	if f.Symbol.Method {
		for _, call := range w.invocations[f.Symbol.Name] {
			if slices.Contains(w.callers[f], call.fn) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

func (w *Wiring) result(call site, c *context) []*Object {
	t := call.node.Type
	if t.Kind == ir.Tuple && call.result < len(t.Args) {
		t = t.Args[call.result]
	}
	targets := w.targets(call.fn, call.node)
	if len(targets) == 0 {
		if callee := call.node.Callee(); callee == nil || callee.Abstract {
			return w.Unknown(t)
		}
		return w.allocate(call, t, c)
	}
	var objects []*Object
	for _, callee := range targets {
		if objects = Union(objects, w.returned(callee, call.result, w.enter(call, callee, c))); len(objects) > maxObjects {
			return w.Unknown(t)
		}
	}
	return objects
}

func (w *Wiring) enter(call site, callee *ir.Func, parent *context) *context {
	c := context{site: site{fn: call.fn, node: call.node}, callee: callee, parent: parent, path: call.id(), depth: 1}
	if parent != nil {
		c.path, c.depth = c.path+parent.path, parent.depth+1
	}
	if c.depth > maxContextDepth {
		return nil
	}
	key := callee.Symbol.ID + " " + c.path
	if w.contexts[key] == nil {
		w.contexts[key] = &c
	}
	return w.contexts[key]
}

func (w *Wiring) returned(f *ir.Func, result int, c *context) []*Object {
	if result >= len(f.Results) {
		return nil
	}
	values := slices.Clip(w.sources(f, f.Results[result]))
	for n := range f.Body.All() {
		switch {
		case n.Op != ir.Return || len(n.Kids) == 0:
		case len(n.Kids) == len(f.Results):
			values = append(values, site{fn: f, node: n.Kids[result]})
		default:
			values = append(values, site{f, n.Kids[0], result})
		}
	}
	return w.bindAll(values, c)
}

// liesWithin reports whether a variable of the type is itself the store, and no reference to a shared one.
func liesWithin(t *ir.Type) bool {
	return t.Kind == ir.Struct || t.Kind == ir.Map || t.Kind == ir.Array
}

// Global returns what a package-level variable may hold.
func (w *Wiring) Global(s *ir.Symbol) []*Object {
	return w.locate(w.Any(ir.NoType)[0], s, w.bindAll(w.assignments[s.ID], nil))
}

// Field returns what a field of the holders may hold.
func (w *Wiring) Field(holders []*Object, field *ir.Symbol) []*Object {
	var objects []*Object
	owner := field.OwnerID()
	for _, holder := range holders {
		if holder.Type.Pointee().Decl == owner {
			objects = Union(objects, w.locate(holder, field, w.fieldValues(holder, field)))
		}
	}
	if len(objects) == 0 || len(objects) > maxObjects {
		holder := w.Any(ir.NoType)[0]
		return w.locate(holder, field, w.fieldValues(holder, field))
	}
	return objects
}

// locate returns the values of a field or global, or the place itself if that is what identifies them.
func (w *Wiring) locate(holder *Object, s *ir.Symbol, values []*Object) []*Object {
	place := Object{Path: s.ID + "/", Type: s.Type}
	if !holder.IsUnknown() {
		place.Path += holder.Path
	}
	switch {
	case liesWithin(s.Type):
		place.Holder = holder
		o := w.intern(place)
		o.contents = Union(o.contents, values)
		return []*Object{o}
	case len(values) == 0, w.addressed[s.ID] && s.Type.Kind != ir.Pointer:
		return Union(values, []*Object{w.intern(place)})
	}
	return values
}

func (w *Wiring) fieldValues(holder *Object, field *ir.Symbol) []*Object {
	var values []*Object
	switch {
	case len(holder.contents) > 0:
		for _, content := range holder.contents {
			if content.Holder == nil { // a place may be copied into itself
				values = Union(values, w.fieldValues(content, field))
			}
		}
		if len(values) > 0 {
			return values
		}
		fallthrough
	case holder.Node == nil, holder.Node.Op == ir.Call:
		values = w.bindAll(w.entries[field.ID], nil)
	case holder.Node.Op == ir.Record:
		for _, entry := range holder.Node.Kids {
			if entry.Symbol.Name == field.Name {
				values = w.Argument(holder, entry.Kids[0])
			}
		}
	}
	for _, s := range w.assignments[field.ID] {
		values = Union(values, w.assignedValues(holder, field, s))
	}
	return values
}

// assignedValues makes what a method allocates for its receiver's field, as on first use, each holder's own.
func (w *Wiring) assignedValues(holder *Object, field *ir.Symbol, s site) []*Object {
	if holder.Func != nil && holder.Func.Top() == s.fn.Top() {
		return w.bind(s, holder.context)
	}
	values := w.bind(s, nil)
	isMade := s.node.Op == ir.Call || s.node.Op == ir.Addr
	if receiver := s.fn.Top().Receiver(); !isMade || receiver == nil || receiver.Pointee().Decl != field.OwnerID() {
		return values
	}
	own := make([]*Object, len(values))
	for i, value := range values {
		if own[i] = value; value.Func == s.fn {
			moved := *value
			moved.Holder = holder
			if moved.Path = field.ID + "/"; !holder.IsUnknown() {
				moved.Path += holder.Path
			}
			own[i] = w.intern(moved)
		}
	}
	return own
}

// Made returns the allocations that o is, or that are copied into it.
func (o *Object) Made() []*Object {
	return slices.DeleteFunc(append([]*Object{o}, o.contents...), func(o *Object) bool { return o.Node == nil })
}

// Constant returns the one constant that all the objects are, if they are.
func Constant(objects []*Object) (string, bool) {
	if len(objects) == 0 || slices.ContainsFunc(objects, func(o *Object) bool {
		return o.Node == nil || o.Node.Op != ir.Const || o.Path != objects[0].Path
	}) {
		return "", false
	}
	return objects[0].Node.Text(), true
}

// IsGivenByCaller reports whether the object is an argument from a caller that is not in view.
func (o *Object) IsGivenByCaller() bool { return o.IsUnknown() && strings.HasPrefix(o.Path, "type ") }

// IsLeftEmpty reports whether all the holders are made without a private field, which nothing sets afterwards.
func (w *Wiring) IsLeftEmpty(holders []*Object, field *ir.Symbol) bool {
	maySet := func(o *Object) bool {
		return o.Node == nil || o.Node.Op != ir.Record || slices.ContainsFunc(o.Node.Kids, func(entry *ir.Node) bool { return entry.Symbol.ID == field.ID })
	}
	return len(holders) > 0 && !token.IsExported(field.Name) && !w.IsAssigned(field) && !w.addressed[field.ID] && !slices.ContainsFunc(holders, maySet)
}
