package wiring

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// Callees returns the functions that f may call, or that it makes a value of.
func (w *Wiring) Callees(f *ir.Func) []*ir.Func { return w.callees[f] }

// Callers is the reverse of Callees.
func (w *Wiring) Callers(f *ir.Func) []*ir.Func { return w.callers[f] }

// Ancestors returns the functions, and those that reach one of them by at most so many calls.
func (w *Wiring) Ancestors(level []*ir.Func, calls int) map[*ir.Func]bool {
	reached := map[*ir.Func]bool{}
	for ; len(level) > 0 && calls >= 0; calls-- {
		var next []*ir.Func
		for _, f := range level {
			if !reached[f] {
				reached[f], next = true, append(next, w.callers[f]...)
			}
		}
		level = next
	}
	return reached
}

// connectAll adds the calls of function values last, since binding those needs the other edges.
func (w *Wiring) connectAll() {
	edges := map[[2]*ir.Func]bool{}
	connect := func(f *ir.Func, callees []*ir.Func) {
		for _, callee := range callees {
			if edge := [2]*ir.Func{f, callee}; !edges[edge] {
				edges[edge] = true
				w.callees[f], w.callers[callee] = append(w.callees[f], callee), append(w.callers[callee], f)
			}
		}
	}
	var dynamic []site
	for _, f := range w.Funcs {
		for n := range f.Body.All() {
			if n.Op == ir.Closure || n.Op == ir.FuncRef {
				connect(f, w.Functions(n))
			} else if n.Op == ir.Call && n.Callee() == nil && (n.Kids[0].Op != ir.Local || isWrapped(f, n.Kids[0])) {
				dynamic = append(dynamic, site{fn: f, node: n})
			}
		}
	}
	for _, call := range dynamic {
		connect(call.fn, w.targets(call.fn, call.node))
	}
}

// isWrapped reports whether a variable is the parameter of a function that returns f in its place, as middleware does.
func isWrapped(f *ir.Func, local *ir.Node) bool {
	return f.Parent != nil && slices.Contains(f.Parent.Params, int(local.Index)) &&
		slices.ContainsFunc(f.Parent.Symbol.Type.Results, func(t *ir.Type) bool { return t.ID == local.Type.ID })
}

// targets returns the functions in view that a call may run.
func (w *Wiring) targets(f *ir.Func, call *ir.Node) []*ir.Func {
	if call.Callee() != nil {
		return w.Functions(call.Kids[0])
	}
	var targets []*ir.Func
	for _, o := range w.Expr(f, call.Kids[0], 0) {
		if o.Node != nil && (o.Node.Op == ir.Closure || o.Node.Op == ir.FuncRef) {
			targets = append(targets, w.Functions(o.Node)...)
		}
	}
	return targets
}

// Functions returns those in view that a FuncRef or a Closure may be.
func (w *Wiring) Functions(n *ir.Node) []*ir.Func {
	if f := w.Func(n.Symbol); f != nil {
		return []*ir.Func{f}
	}
	if !n.Symbol.Abstract || len(n.Kids) == 0 {
		return nil
	}
	iface := w.Constraint(n.Kids[0].Type, n.Symbol)
	if !w.Owns(iface) {
		return nil
	}
	return w.implementations(iface, n.Symbol, nil)
}

func (w *Wiring) implementations(iface *ir.Type, method *ir.Symbol, within []string) []*ir.Func {
	if slices.Contains(within, iface.ID) {
		return nil
	}
	var found []*ir.Func
	for _, t := range w.Implementers(iface) {
		switch target, ok := w.Method(t, method.Name); {
		case !ok:
		case target.Symbol.Abstract:
			found = append(found, w.implementations(target.Receiver, method, append(within, iface.ID))...)
		case w.Func(target.Symbol) != nil:
			found = append(found, w.Func(target.Symbol))
		}
	}
	return found
}

// ParamSet is a set of a function's parameters, the receiver first. It cannot hold those past the 64th.
type ParamSet uint64

// Has reports whether the i-th parameter is in the set.
func (s ParamSet) Has(i int) bool { return s>>i&1 == 1 }

// With returns the set with the i-th parameter.
func (s ParamSet) With(i int) ParamSet { return s | 1<<i }

// Mutated returns the parameters through which f, or what it calls, may write.
func (w *Wiring) Mutated(f *ir.Func) ParamSet {
	mutated, ok := w.mutations[f]
	if ok {
		return mutated
	}
	w.mutations[f] = 0
	for _, inner := range append([]*ir.Func{f}, w.Literals(f)...) {
		for n := range inner.Body.All() {
			for _, target := range w.writtenBy(inner, n) {
				mutated |= w.origins(f, target, 0)
			}
		}
	}
	w.mutations[f] = mutated
	return mutated
}

// writtenBy returns the references that a node may write through.
func (w *Wiring) writtenBy(f *ir.Func, n *ir.Node) []*ir.Node {
	var written []*ir.Node
	switch n.Op {
	case ir.Assign:
		targets, _ := n.Sides()
		for _, target := range targets {
			written = append(written, target.Kids[:min(1, len(target.Kids))]...)
		}
	case ir.Builtin:
		if n.Text() == "delete" {
			written = n.Kids[:1]
		}
	case ir.Call:
		if callee := n.Callee(); callee != nil && (callee.Pkg == "sort" || callee.Pkg == "slices" || callee.Pkg == "maps") {
			return n.Kids[1:]
		}
		for _, target := range w.targets(f, n) {
			for i := range target.Params {
				if argument := n.Argument(i); argument != nil && w.Mutated(target).Has(i) {
					written = append(written, argument)
				}
			}
		}
	}
	return written
}

// maxAliasDepth is the most local variables through which a reference is traced to a parameter.
const maxAliasDepth = 3

// origins returns the parameters of f that an expression may be a part of.
func (w *Wiring) origins(f *ir.Func, n *ir.Node, depth int) ParamSet {
	for n.Op != ir.Local {
		switch {
		case n.Receiver() != nil:
			n = n.Receiver()
		case n.Op != ir.Call && len(n.Kids) > 0:
			n = n.Kids[0]
		default:
			return 0
		}
	}
	var params ParamSet
	if i := slices.Index(f.Params, int(n.Index)); i >= 0 {
		return params.With(i)
	}
	for _, source := range w.sources(f, int(n.Index)) {
		if depth < maxAliasDepth {
			params |= w.origins(f, source.node, depth+1)
		}
	}
	return params
}

// RunsFromMain reports whether a main function reaches f.
func (w *Wiring) RunsFromMain(f *ir.Func) bool {
	if w.fromMain == nil {
		w.fromMain = map[*ir.Func]bool{}
		var reach func(f *ir.Func)
		reach = func(f *ir.Func) {
			if !w.fromMain[f] {
				w.fromMain[f] = true
				for _, callee := range w.callees[f] {
					reach(callee)
				}
			}
		}
		for _, f := range w.Funcs {
			if f.Name == "main" && f.Parent == nil {
				reach(f)
			}
		}
	}
	return w.fromMain[f]
}
