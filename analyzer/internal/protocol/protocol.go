// Package protocol reads a trace as the steps of caching: it pairs a miss with its fill, finds where a hit is served,
// and tells whether the function completes its operations or leaves that to its callers.
package protocol

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// An Op is an event on a store.
type Op struct {
	*trace.Event
	Shape     keyshape.Shape
	Spellings []keyshape.Spelling
	// Site is the call that the user would call the operation: the innermost one outside any general wrapper,
	// in a function that knows the whole key.
	Site term.Place
	// Miss is the Get whose miss a Set fills, and Fills are the Sets that follow a Get's miss.
	Miss  *Op
	Fills []*Op
	// Served is the condition that a Get's hit reaches a reader.
	Served logic.Cond
	// FallsBack is set for a Get whose miss is answered from a source.
	FallsBack bool

	words []string
}

// Words returns those that the key spells, each in the form in which names of tables are compared.
func (op *Op) Words() []string {
	if op.words == nil {
		for _, word := range naming.Split(op.Shape.Words()) {
			op.words = append(op.words, sqltext.TableID(word))
		}
	}
	return op.words
}

// A Function is a trace with its operations.
type Function struct {
	*trace.Trace
	Ops []*Op
}

// maxDistance is the most operations between a lookup and its fill.
const maxDistance = 400

// Read finds the operations of a trace, and completes its summary.
func Read(w *wiring.Wiring, t *trace.Trace) *Function {
	f := &Function{Trace: t}
	uses := t.All(trace.Use)
	for _, e := range t.Events {
		if !e.OnStore() {
			continue
		}
		op := &Op{Event: e}
		if e.Key != nil {
			op.Shape = keyshape.Of(e.Key)
			op.Spellings = op.Shape.Spellings()
		}
		op.Site = site(w, op)
		switch e.Kind {
		case trace.Get:
			op.Served = served(op, uses)
			op.FallsBack = fallsBack(op)
			readsAgain(op, f.Ops[max(0, len(f.Ops)-maxDistance):])
		case trace.Set:
			pair(op, f.Ops[max(0, len(f.Ops)-maxDistance):])
			if op.Miss == nil && e.Value.Kind == term.Zero && e.Value.Type.Kind == ir.Pointer {
				e.Kind = trace.Evict // with no lookup before it, nil does not stand for a missing row
			}
		}
		f.Ops = append(f.Ops, op)
	}
	summarise(w, f)
	return f
}

// IsGeneral reports whether a function serves callers with values of any type, or runs their code.
func IsGeneral(w *wiring.Wiring, f *ir.Func) bool {
	f = f.Top()
	isOpen := func(t *ir.Type) bool { return t.IsAny() || t.Generic }
	signature := f.Symbol.Type
	return f.Receiver() != nil && w.IsGeneral(f.Receiver()) && len(signature.Params) > 0 && !slices.ContainsFunc(signature.Results, isRecord) ||
		f.Receiver() != nil && f.Receiver().Generic || slices.ContainsFunc(signature.Params, isOpen) || slices.ContainsFunc(signature.Results, isOpen) ||
		slices.ContainsFunc(signature.Params, func(t *ir.Type) bool { return t.Kind == ir.Function && len(t.Results) > 0 })
}

func isRecord(t *ir.Type) bool { return t.Record() != nil }

func site(w *wiring.Wiring, op *Op) term.Place {
	at := op.At
	for _, part := range op.Shape.All() {
		if made := part.Term.At; part.Kind == keyshape.Literal && made.Frame != nil && keyshape.SpellsWord(part.Text) {
			at = at.In(at.Meet(made))
		}
	}
	for _, piece := range literals(op.Key) {
		at = at.In(at.Meet(piece.At))
	}
	for at.Frame.Depth > 0 && IsGeneral(w, at.Frame.Func) && !buildsKey(op, at.Frame) {
		at = at.Frame.Caller
	}
	return at
}

// literals returns the constants that spell a word of a key.
func literals(key *term.Term) []*term.Term {
	var found []*term.Term
	if key != nil {
		key.Walk(func(t *term.Term) bool {
			if t.Kind == term.Const && t.At.Frame != nil && keyshape.SpellsWord(t.Text) {
				found = append(found, t)
			}
			return t.Kind == term.Concat || t.Kind == term.Choice || t.Kind == term.Spelled
		})
	}
	return found
}

// buildsKey reports whether a frame makes the key from more than text that it was given.
func buildsKey(op *Op, frame *term.Frame) bool {
	pieces := literals(op.Key)
	return len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece *term.Term) bool { return piece.At.Frame.Depth < frame.Depth }) &&
		!slices.ContainsFunc(frame.Args, func(arg *term.Term) bool { return arg.Kind == term.Concat || arg.Kind == term.Closure })
}

// served returns the condition that a hit is a part of the results, or is handed to code that is not in view.
func served(get *Op, uses []*trace.Event) logic.Cond {
	t := get.Trace
	flow := hitFlow{t.Space, get.Lookup, map[*term.Term]logic.Cond{}}
	c := logic.False
	for _, result := range t.Results {
		if !result.Type.IsError() {
			c = t.Space.Or(c, t.Space.And(t.Returns, flow.within(result)))
		}
	}
	for _, use := range uses {
		if use.Order > get.Order && use.Order < get.Order+maxDistance {
			c = t.Space.Or(c, t.Space.And(use.When, flow.within(use.Value)))
		}
	}
	return t.Space.And(c, t.Space.And(get.When, get.Found))
}

// Holds returns the condition that a term is made of a lookup's hit, and not only loaded by it.
func Holds(space *term.Space, t *term.Term, lookup *term.Lookup) logic.Cond {
	return hitFlow{space, lookup, map[*term.Term]logic.Cond{}}.within(t)
}

type hitFlow struct {
	space  *term.Space
	lookup *term.Lookup
	done   map[*term.Term]logic.Cond
}

func (h hitFlow) within(t *term.Term) logic.Cond {
	if t.Kind == term.Bool {
		return h.decides(t.Conds[0])
	}
	if !t.Holds(term.Hit, term.Bool) || t.Kind == term.Source {
		return logic.False
	}
	c, ok := h.done[t]
	if ok {
		return c
	}
	if t.Kind == term.Hit && t.Lookup == h.lookup {
		c = logic.True
	}
	for i, arg := range t.Args {
		here := h.within(arg)
		if t.Kind == term.Choice {
			here = h.space.And(here, t.Conds[i])
		}
		c = h.space.Or(c, here)
	}
	h.done[t] = c
	return c
}

// decides returns the condition that the hit's own value, such as a cached verdict, decides a boolean.
func (h hitFlow) decides(c logic.Cond) logic.Cond {
	decides := logic.False
	for _, atom := range h.space.Atoms(c) {
		t := h.space.Term(atom)
		if t.Kind == term.Equal && t.Args[1].Kind == term.Const {
			t = t.Args[0]
		}
		for t.IsStep() || t.Kind == term.Decoded {
			t = t.Args[0]
		}
		if t.Kind == term.Hit && t.Lookup == h.lookup {
			yes, no := h.space.Assume(c, atom, true), h.space.Assume(c, atom, false)
			decides = h.space.Or(decides, h.space.Or(h.space.And(yes, no.Not()), h.space.And(yes.Not(), no)))
		}
	}
	return decides
}

// readsAgain lets a lookup that only asked whether there is an entry stand for the one that then serves it.
func readsAgain(get *Op, earlier []*Op) {
	for _, first := range earlier {
		if first.Kind == trace.Get && first.Served == logic.False && first.Key.Is(get.Key) && first.Store.MayBe(get.Store) {
			first.Served = get.Trace.Space.And(get.Served, first.Found)
		}
	}
}

func fallsBack(get *Op) bool {
	t := get.Trace
	missed := t.Space.And(t.Returns, t.Space.And(get.When, get.Found.Not()))
	return get.Served != logic.False && slices.ContainsFunc(t.Results, func(result *term.Term) bool {
		return !result.Type.IsError() && slices.ContainsFunc(Loads(t.Space, result, missed), func(source *term.Term) bool {
			return source.Load.Order > get.Order && source.Text != trace.Channel && source.Load.When != logic.False &&
				!t.Space.Possible(source.Load.When, get.Served)
		})
	})
}

// Loads returns the Sources that a value is made of where a condition holds, without those that they were asked with.
func Loads(space *term.Space, value *term.Term, when logic.Cond) []*term.Term {
	var sources []*term.Term
	Visit(space, value, when, func(t *term.Term) bool {
		if t.Kind == term.Source {
			sources = append(sources, t)
		}
		return t.Kind != term.Source
	})
	return sources
}

// Visit walks the parts that a value can have where a condition holds. A boolean's parts are the tests that decide it.
func Visit(space *term.Space, value *term.Term, when logic.Cond, visit func(*term.Term) bool) {
	seen := map[*term.Term]bool{}
	var walk func(t *term.Term)
	walk = func(t *term.Term) {
		if seen[t] {
			return
		}
		if seen[t] = true; !visit(t) {
			return
		}
		if t.Kind == term.Bool {
			for _, atom := range space.Atoms(space.Simplify(t.Conds[0], when)) {
				walk(space.Term(atom))
			}
		}
		for i, arg := range t.Args {
			if t.Kind != term.Choice || space.Possible(t.Conds[i], when) {
				walk(arg)
			}
		}
	}
	walk(value)
}

// Missed returns the condition that a Set runs after its lookup found nothing.
func (op *Op) Missed() logic.Cond {
	if op.Miss == nil {
		return op.When
	}
	return op.Trace.Space.And(op.When, op.Miss.Found.Not())
}

// pair finds the lookups whose miss leads to a Set.
func pair(set *Op, earlier []*Op) {
	space := set.Trace.Space
	for _, get := range slices.Backward(earlier) {
		if get.Kind != trace.Get || !get.Store.MayBe(set.Store) || !sameKey(get, set) {
			continue
		}
		missed := space.And(set.When, get.Found.Not())
		if missed == logic.False || space.Possible(missed, Holds(space, set.Value, get.Lookup)) || !dependsOnLookup(set, get) {
			continue
		}
		if get.Fills = append(get.Fills, set); set.Miss == nil || set.Miss.Served == logic.False {
			set.Miss = get
		}
	}
}

func sameKey(get, set *Op) bool {
	if get.Key.Kind == term.Param && set.Key.Kind == term.Param {
		return get.Key.Is(set.Key)
	}
	return get.Store.Library.Indexed || keyshape.Any(get.Spellings, set.Spellings, keyshape.Spelling.Same) ||
		keyshape.Any(get.Spellings, set.Spellings, keyshape.Spelling.MayEqual) && len(get.Shape.Holes())+len(set.Shape.Holes()) > 0
}

// dependsOnLookup reports whether a miss decides that the Set runs, or which records it loads.
func dependsOnLookup(set, get *Op) bool {
	space := set.Trace.Space
	found := space.Atoms(get.Found)[0]
	if space.Possible(space.Assume(set.When, found, false), space.Assume(set.When, found, true).Not()) {
		return true
	}
	tested := map[logic.Cond]bool{}
	tests := func(c logic.Cond) bool {
		if tested[c|1] || space.Oldest(c) > found || space.Newest(c) < found {
			return false
		}
		tested[c|1] = true
		return slices.Contains(space.Atoms(c), found)
	}
	return !set.Trace.Crowded && Holds(space, set.Value, get.Lookup) == logic.False &&
		set.Value.Find(term.Choice, func(choice *term.Term) bool { return slices.ContainsFunc(choice.Conds, tests) }) != nil
}
