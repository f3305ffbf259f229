package protocol

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// MaxLevel is the most functions in a row that leave an operation to their callers.
const MaxLevel = 24

func summarise(w *wiring.Wiring, f *Function) {
	s := &f.Summary
	for _, e := range f.All(trace.Write) {
		s.Writes, s.Picks = true, s.Picks|paramsIn(e.Key)
	}
	gets := f.All(trace.Get)
	s.LooksUp = len(gets) > 0
	for _, op := range f.Ops {
		s.Keys |= keyParams(op)
		if root := op.Store.Term.Root(); root.Kind == term.Param && dependsOnInstance(w, op, root) {
			s.Picks = s.Picks.With(root.Index)
		}
		if op.Kind == trace.Set && op.Miss == nil {
			s.AddFill(op.Store)
		}
		s.Open = s.Open || isOpen(w, op, gets)
	}
	for i, index := range f.Func.Params {
		if len(f.Ops) > 0 && f.Func.Vars[index].Type.Kind == ir.Function {
			s.Picks = s.Picks.With(i)
		}
	}
	opensTransaction := (len(f.All(trace.Begin)) > 0) != (len(f.All(trace.Commit)) > 0) && !s.Writes
	s.Open = (s.Open || opensTransaction) && s.Level < MaxLevel
	s.Shares = shares(f)
}

// paramsIn returns the parameters that a term is made of, without those that only a source was asked with.
func paramsIn(t *term.Term) (params wiring.ParamSet) {
	if t != nil {
		t.Walk(func(part *term.Term) bool {
			if part.Kind == term.Param {
				params = params.With(part.Index)
			}
			return part.Kind != term.Source && part.Holds(term.Param)
		})
	}
	return params
}

func keyParams(op *Op) (params wiring.ParamSet) {
	for _, hole := range op.Shape.Holes() {
		if hole.Type.Kind != ir.Number {
			params |= paramsIn(hole)
		}
	}
	return params
}

// dependsOnInstance reports whether a caller can tell which store, or which prefix, an operation has.
func dependsOnInstance(w *wiring.Wiring, op *Op, root *term.Term) bool {
	if root.Index > 0 || !op.Trace.Func.Symbol.Method {
		return true
	}
	if w.Instances(root.Type) < 2 && !root.Type.Generic || isSettled(w, op) {
		return false
	}
	return len(op.Store.Objects) > 1 || paramsIn(op.Key).Has(0) || slices.ContainsFunc(op.Store.Objects, func(o *wiring.Object) bool {
		for ; o.Holder != nil; o = o.Holder {
			if o.Holder.Type.Pointee().Decl == root.Type.Pointee().Decl {
				return true
			}
		}
		return o.Func != nil && w.Allocates(o.Func, root.Type)
	})
}

// isSettled reports whether an operation is past the wrappers of its store, in code that is for one kind of entry.
func isSettled(w *wiring.Wiring, op *Op) bool {
	owners := map[string]bool{}
	for frame := op.At.Frame; frame != nil; frame = frame.Caller.Frame {
		if receiver := frame.Func.Receiver(); receiver != nil && !IsGeneral(w, frame.Func) {
			owners[receiver.Pointee().Decl] = true
		}
	}
	return len(owners) > 1 || op.At.Frame.Depth > 0 && op.Shape.IsWorded() && !IsGeneral(w, op.Trace.Func)
}

func isOpen(w *wiring.Wiring, op *Op, gets []*trace.Event) bool {
	t := op.Trace
	switch {
	case op.Store.IsLocal():
		return false
	case IsForwarded(w, op):
		return true
	case op.Kind == trace.Get:
		return len(op.Fills) == 0 && !op.FallsBack && tellsCaller(op)
	case t.Summary.Writes:
		return false
	case op.Kind == trace.Set:
		return op.Miss == nil && paramsIn(op.Value) != 0 || op.Miss != nil && op.Miss.Served == logic.False && paramsIn(op.Value) != 0
	}
	hasLookup := slices.ContainsFunc(gets, func(e *trace.Event) bool { return e.At.Meet(op.At) == 0 })
	return !hasLookup && t.Summary.Level < maxEvictorLevel && (paramsIn(op.Key) != 0 || op.Kind == trace.Flush)
}

// maxEvictorLevel is the most helpers through which an eviction is brought beside the write that it is for.
const maxEvictorLevel = 5

// IsForwarded reports whether an operation is a general wrapper's own: its key is whatever the caller gives.
func IsForwarded(w *wiring.Wiring, op *Op) bool {
	if op.Kind == trace.Flush {
		return IsGeneral(w, op.Trace.Func) || op.Trace.Func.Receiver() != nil && w.IsGeneral(op.Trace.Func.Receiver()) && op.Store.Term.Root().Kind == term.Param
	}
	return IsGeneral(w, op.Trace.Func) && (!op.Shape.IsWorded() || op.Trace.Func.Symbol.Type.Generic) && (paramsIn(op.Key) != 0 || op.Shape.Gap() != "")
}

// tellsCaller reports whether a lookup's hit is among the results, or whether it found one is.
func tellsCaller(get *Op) bool {
	space := get.Trace.Space
	found := space.Atoms(get.Found)[0]
	return slices.ContainsFunc(get.Trace.Results, func(result *term.Term) bool {
		if result.Kind == term.Bool {
			return get.Trace.Summary.Level < 3 && slices.Contains(space.Atoms(result.Conds[0]), found)
		}
		return Holds(space, result, get.Lookup) != logic.False && !result.Type.IsError()
	})
}

func shares(f *Function) []*term.Lookup {
	lookups, isAny := make([]*term.Lookup, len(f.Func.Results)), false
	for i := range lookups {
		for _, alternative := range f.Results[i].Alternatives() {
			for alternative.Kind == term.Record {
				alternative = alternative.Args[0]
			}
			if alternative.Kind == term.Copy && alternative.Type.Kind != ir.Struct {
				continue
			}
			if root := alternative.Root(); root.Kind == term.Hit && root.Lookup.Shared && mayShare(alternative) {
				lookups[i], isAny = root.Lookup, true
			}
		}
	}
	if !isAny {
		return nil
	}
	return lookups
}

func mayShare(t *term.Term) bool {
	return t.Kind != term.Copy && t.Type.IsReference() && !t.Type.IsError()
}
