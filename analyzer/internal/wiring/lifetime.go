package wiring

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// maxConstructors is the longest chain of constructors that is followed to its callers.
const maxConstructors = 4

// Instances counts the places that make a value of a struct type, or that hold one by value.
func (w *Wiring) Instances(t *ir.Type) int {
	t = t.Pointee()
	count, ok := w.instances[t.Decl]
	if !ok {
		for _, s := range w.allocations[t.Decl] {
			count += w.uses(s.fn, t, maxConstructors)
		}
		for _, holder := range w.holders[t.Decl] {
			if holder.Type.Kind != ir.Pointer {
				count++
			}
		}
		w.instances[t.Decl] = count
	}
	return count
}

// uses counts the calls of a constructor, or gives one for any other function.
func (w *Wiring) uses(f *ir.Func, t *ir.Type, depth int) int {
	made := w.constructs(f, t)
	if made == nil || depth == 0 {
		return 1
	}
	count := 0
	for _, call := range w.calls[f.Symbol.ID] {
		count += w.uses(call.fn, made, depth-1)
	}
	return max(count, 1)
}

// constructs returns the result of f that is a t or can hold one, or nil.
func (w *Wiring) constructs(f *ir.Func, t *ir.Type) *ir.Type {
	for _, result := range f.Symbol.Type.Results {
		isIt := func(other *ir.Type) bool {
			return other.Pointee().Decl == t.Decl || other.Kind == ir.Interface &&
				slices.ContainsFunc(w.Implementers(other), func(impl *ir.Type) bool { return impl.Pointee().Decl == t.Decl })
		}
		if isIt(result) {
			return t
		}
		if result.Kind == ir.Function || slices.ContainsFunc(w.Fields(result), func(field *ir.Symbol) bool { return isIt(field.Type) }) {
			return result.Pointee()
		}
	}
	return nil
}

// IsShortLived reports whether every value of a struct type is made for one request or one call.
func (w *Wiring) IsShortLived(t *ir.Type) bool {
	allocations := w.allocations[t.Pointee().Decl]
	return len(allocations) > 0 && !w.hasHandler(t) &&
		!slices.ContainsFunc(allocations, func(s site) bool { return w.outlivesCall(s.fn, t.Pointee(), maxConstructors) })
}

// hasHandler reports whether a method of the type is registered as a handler, which keeps its receiver alive.
func (w *Wiring) hasHandler(t *ir.Type) bool {
	if w.servers == nil {
		w.servers = map[string]bool{}
		for _, f := range w.Funcs {
			if f.Parent == nil && f.Receiver() != nil && w.referenced[f.Symbol.ID] && TakesRequest(f) {
				w.servers[f.Receiver().Pointee().Decl] = true
			}
		}
	}
	return w.servers[t.Pointee().Decl]
}

// outlivesCall reports whether a t that f makes may serve more than one request.
func (w *Wiring) outlivesCall(f *ir.Func, t *ir.Type, depth int) bool {
	isGlobal := func(holder *ir.Symbol) bool { return w.Owner(holder) == nil }
	isAssigned := func(holder *ir.Symbol) bool { return w.IsAssigned(holder) }
	switch made := w.constructs(f, t); {
	case slices.ContainsFunc(w.holders[t.Decl], isGlobal), depth == 0:
		return true
	case TakesRequest(f):
		return slices.ContainsFunc(w.holders[t.Decl], isAssigned)
	case made != nil:
		calls := w.calls[f.Symbol.ID]
		return len(calls) == 0 || w.referenced[f.Symbol.ID] ||
			slices.ContainsFunc(calls, func(call site) bool { return w.outlivesCall(call.fn, made, depth-1) })
	}
	// A function that answers with data is done with what it made. One that only runs may be the server's main loop.
	answers := slices.ContainsFunc(f.Symbol.Type.Results, func(result *ir.Type) bool {
		return !result.IsError() && result.Kind != ir.Interface
	})
	return len(w.holders[t.Decl]) > 0 || !answers && (!f.Symbol.Method || w.serves(t))
}

// serves reports whether a type has a method that handles requests.
func (w *Wiring) serves(t *ir.Type) bool {
	decl := w.Decl(t)
	return decl == nil || slices.ContainsFunc(decl.Methods, func(method *ir.Symbol) bool {
		return slices.ContainsFunc(method.Type.Params, catalog.IsRequest)
	})
}

// TakesRequest reports whether a function is given an HTTP request, or a framework's context for one.
func TakesRequest(f *ir.Func) bool {
	return slices.ContainsFunc(f.Symbol.Type.Params, catalog.IsRequest)
}

// Allocates reports whether f makes a value of a struct type.
func (w *Wiring) Allocates(f *ir.Func, t *ir.Type) bool {
	return slices.ContainsFunc(w.allocations[t.Pointee().Decl], func(s site) bool { return s.fn == f })
}

// MadeWith reports whether an object is made by, or on behalf of, a function that makes a value of a struct type.
func (w *Wiring) MadeWith(o *Object, t *ir.Type) bool {
	for c := o.context; c != nil; c = c.parent {
		if w.Allocates(c.fn, t) {
			return true
		}
	}
	return w.Allocates(o.Func, t)
}
