// Package keydeps reports a cached value that depends on an input which its key leaves out.
package keydeps

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/inventory"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// A cause is one input that one function leaves out of the keys that it builds.
type cause struct {
	builder *ir.Func
	family  *family.Family
	input   string
}

// Check gives one finding for each input of each family, and one for all that take their keys from one helper.
func Check(p *rules.Pass) {
	reported := map[cause]*rules.Finding{}
	for _, f := range p.All {
		for _, set := range f.Sets {
			if set.Trace.Crowded || !isJudged(p, f, set) {
				continue
			}
			for _, in := range omitted(p, set) {
				c := causeOf(f, set, in)
				if first := reported[c]; first != nil {
					first.Step(set.Site, "%s omits it too", rules.Quoted(set))
				} else if isConfirmed(p, set, in.Term, maxCallers) {
					reported[c] = reportInput(p, f, set, in)
				}
			}
			checkRefusals(p, f, set)
			if p.Strict {
				checkIdleParts(p, f, set)
			}
		}
	}
}

func isJudged(p *rules.Pass, f *family.Family, set *protocol.Op) bool {
	if set.Store.Library.Flight { // its twin in the cache behind it has the finding
		return !slices.ContainsFunc(p.Program.Of(set.Trace.Func).Ops, func(other *protocol.Op) bool {
			return other.Kind == trace.Set && !other.Store.Library.Flight
		}) && !f.Declared.NotCache && set.Shape.Gap() == "" && !set.Value.IsZero()
	}
	isLoaded := set.Miss != nil || len(family.Loads(set)) > 0 && !p.WritesThrough(set) && !slices.ContainsFunc(f.Sets, func(other *protocol.Op) bool { return other.Miss != nil })
	return f.Is(family.Warmed) && isLoaded && set.Store.Library != catalog.Runtime && lookupOf(set).Shape.Gap() == "" && !p.WritesThrough(set) &&
		!slices.ContainsFunc(set.Trace.Events[lookupOf(set).Order:set.Order], p.IsWrite)
}

// lookupOf returns the operation whose key decides who gets the entry.
func lookupOf(set *protocol.Op) *protocol.Op {
	if set.Miss != nil {
		return set.Miss
	}
	return set
}

func newSearch(p *rules.Pass, set, keyed *protocol.Op) *search {
	space := set.Trace.Space
	c := newCover(space)
	c.add(keyed.Key, "")
	if keyed.Subkey != nil {
		c.add(keyed.Subkey, "")
	}
	for t := keyed.Store.Term; t.IsStep(); t = t.Args[0] {
		if t.Kind == term.Elem || t.Kind == term.ElemAddr { // it picks one store among several
			c.add(t.Args[1], "")
		}
	}
	when := set.Missed()
	if get := set.Miss; get != nil {
		when = space.And(when, get.When)
		for _, test := range space.AllTests() {
			if test.Find(term.Hit, func(hit *term.Term) bool { return hit.Lookup == get.Lookup }) != nil { // it is checked again on the hit
				c.add(test, "")
			}
		}
	}
	c.addFixed(when)
	return &search{Pass: p, set: set, cover: c, when: when}
}

// omitted returns the inputs that the lookup's key lacks, or that the stored key lacks if it has fewer parts.
func omitted(p *rules.Pass, set *protocol.Op) []input {
	missing := newSearch(p, set, lookupOf(set)).find(set.Value)
	if set.Miss != nil && len(missing) == 0 && len(set.Shape.Holes()) < len(set.Miss.Shape.Holes()) && set.Shape.Gap() == "" {
		return newSearch(p, set, set).find(set.Value)
	}
	return missing
}

func causeOf(f *family.Family, set *protocol.Op, in input) cause {
	if in.Root().Kind == term.Context {
		for _, piece := range set.Key.All(term.Const) {
			if frame := piece.At.Frame; frame != nil && !keyshape.SpellsWord(piece.Text) && set.At.Meet(piece.At) < frame.Depth {
				return cause{builder: frame.Func, input: in.Root().Text + lastName(in.Term)}
			}
		}
	}
	return cause{family: f, input: in.String()}
}

func subject(t *term.Term) string {
	return strings.Join(strings.FieldsFunc(t.String(), func(r rune) bool { return r == ' ' || r == '"' }), "")
}

// placeOf returns the call that fills, in the function that also has the lookup.
func placeOf(set *protocol.Op) term.Place {
	if set.Miss == nil {
		return set.Site.In(0)
	}
	return rules.Outside(set, set.Miss.At)
}

func reportInput(p *rules.Pass, f *family.Family, set *protocol.Op, in input) *rules.Finding {
	via := ""
	if in.via != nil {
		via = " (via " + inventory.Loader(set, in.via) + ")"
	}
	keyed := lookupOf(set)
	if len(set.Shape.Holes()) < len(keyed.Shape.Holes()) {
		keyed = set
	}
	finding := p.Report(report.Defect, f, set, placeOf(set), "value depends on %s%s but key %s omits it; add it to the key", in.Term, via, rules.Quoted(keyed))
	finding.About(subject(in.Term)).Step(in.At, "%s enters here", in.Term).StepTo(keyed, "the key is used here").Missing = in.Term
	if in.via != nil {
		finding.Step(in.via.At, "the source is asked with it here")
	}
	return finding.StepTo(set, "the value is stored here")
}

// maxCallers is the most levels of callers that are asked whether a parameter varies, and maxCalls the most calls at each.
const maxCallers, maxCalls = 3, 8

// isConfirmed reports whether a parameter can vary under one key, given what the callers pass for it.
func isConfirmed(p *rules.Pass, set *protocol.Op, in *term.Term, levels int) bool {
	f := set.Trace.Func
	calls := p.Program.Calls(f)
	if in.Root().Kind != term.Param || len(calls) == 0 || p.Program.IsEntry(f) || levels == 0 || len(calls) > maxCalls*maxCalls {
		return true
	}
	constants := map[string]string{}
	for _, call := range calls {
		for _, outer := range p.Program.Within(call.Trace.Func, &protocol.Function{Trace: set.Trace}).Ops {
			arg := argumentFor(outer, set, in)
			if arg == nil || outer.Trace.Crowded || lookupOf(outer).Shape.Gap() != "" || outer.Miss == nil && set.Miss != nil {
				continue
			}
			if key := outer.Shape.Pattern(); arg.IsConstant() {
				if other, ok := constants[key]; ok && other != arg.Text {
					return true
				}
				constants[key] = arg.Text
			}
			if slices.ContainsFunc(newSearch(p, outer, lookupOf(outer)).find(arg), func(more input) bool { return isConfirmed(p, outer, more.Term, levels-1) }) {
				return true
			}
		}
	}
	return false
}

// argumentFor returns what a caller passes for an input, if outer is the caller's view of the same Set; or nil.
func argumentFor(outer, set *protocol.Op, in *term.Term) *term.Term {
	if outer.Kind != trace.Set || outer.At.Node != set.At.Node || outer.At.Frame.Depth <= set.At.Frame.Depth {
		return nil
	}
	at := outer.At.In(outer.At.Frame.Depth - set.At.Frame.Depth)
	if at.Frame.Func != set.Trace.Func || at.Node != set.At.In(0).Node || in.Root().Index >= len(at.Frame.Args) {
		return nil
	}
	space := outer.Trace.Space
	var follow func(t *term.Term) *term.Term
	follow = func(t *term.Term) *term.Term {
		var value *term.Term
		switch {
		case t.Kind == term.Param:
			value = at.Frame.Args[t.Index]
		case t.Kind == term.Field && t.Symbol != nil:
			value = space.Select(follow(t.Args[0]), t.Symbol, t.Type, t.At)
		case t.Kind == term.Field:
			value = term.Part(follow(t.Args[0]), t.Text, t.Type)
		case t.Kind == term.Elem:
			value = space.Index(follow(t.Args[0]), term.Make(term.Turn, nil), t.Type)
		default:
			value = follow(t.Args[0])
		}
		return space.Distribute(space.Given(value, outer.When), func(t *term.Term) *term.Term {
			if t.Kind == term.Object {
				return space.Given(t.Cell.Value, outer.When)
			}
			return t
		})
	}
	return follow(in)
}

// checkRefusals reports an input for which only a miss is refused.
func checkRefusals(p *rules.Pass, f *family.Family, set *protocol.Op) {
	get, t := set.Miss, set.Trace
	if get == nil || len(t.Results) == 0 || set.Store.Library.Flight {
		return
	}
	failed := logic.False
	for _, result := range t.Results {
		if result.Type.IsError() {
			failed = t.Space.And(t.Returns, t.Space.And(get.Found.Not(), t.Space.Equal(result, term.Nil).Not()))
		}
	}
	s := newSearch(p, set, get)
	inValue := s.find(set.Value)
	for _, atom := range t.Space.Atoms(set.When) {
		test := t.Space.Term(atom)
		loads := protocol.Loads(t.Space, test, logic.True)
		if len(loads) == 0 || loads[0].Load.Order <= get.Order || loads[0].Type.IsError() || slices.Contains(t.Space.Atoms(get.Served), atom) || !t.Space.Decides(atom, set.When, failed) {
			continue
		}
		for _, in := range s.find(test) {
			isNew := !slices.ContainsFunc(inValue, func(other input) bool { return other.Is(in.Term) })
			if in.via == nil && isNew && isConfirmed(p, set, in.Term, maxCallers) {
				for in.Kind == term.Elem {
					in.Term = in.Args[0]
				}
				p.Report(report.Defect, f, set, placeOf(set), "value depends on %s, for which only a miss is refused, but key %s omits it; check it on a hit too", in.Term, rules.Quoted(get)).
					About(subject(in.Term)).StepTo(get, "a hit is served from here").StepTo(set, "the value is stored here")
			}
		}
	}
}

// checkIdleParts reports a part of a key that only splits the cache.
func checkIdleParts(p *rules.Pass, f *family.Family, set *protocol.Op) {
	for _, hole := range set.Shape.Holes() {
		isMeant := slices.ContainsFunc(p.Names(set, hole), func(name string) bool { return p.Words.Scope(name) != "" || naming.TellsVersion(name) })
		if hole.Kind == term.Param && !isMeant && set.Value.Find(term.Param, hole.Is) == nil && !set.Value.Holds(term.Choice, term.Unknown) {
			p.Report(report.Contract, f, set, placeOf(set), "key %s has %s, which cannot change the value; leave it out", rules.Quoted(set), hole).About(subject(hole))
		}
	}
}
