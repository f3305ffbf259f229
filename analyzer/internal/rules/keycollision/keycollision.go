// Package keycollision reports two different things that can spell the same key.
package keycollision

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Check gives one finding for each kind of collision in each family.
func Check(p *rules.Pass) {
	for _, f := range p.All {
		if isFlight := f.First.Store.Library.Flight && !f.Declared.NotCache; !isFlight && !f.Is(family.Presumed) {
			continue
		}
		for _, set := range f.Sets {
			if !isFromKeyAlone(set) && !guardsCache(set) && checkSpelling(p, f, set, set.Shape) {
				break
			}
		}
		if f.Is(family.Presumed) && !checkTypes(p, f) {
			checkLoaders(p, f)
		}
		checkKeyTypes(p, f)
	}
}

// guardsCache reports whether a shared call has the key of a cache's lookup, which then gets the finding.
func guardsCache(set *protocol.Op) bool {
	return set.Store.Library.Flight && slices.ContainsFunc(set.Trace.All(trace.Get), func(get *trace.Event) bool {
		return !get.Store.Library.Flight && get.Key.Is(set.Key)
	})
}

// isFromKeyAlone reports whether a value is computed from the finished key, so that equal keys give equal values.
func isFromKeyAlone(set *protocol.Op) bool {
	alone := true
	set.Value.Walk(func(t *term.Term) bool {
		alone = alone && (t.Is(set.Key) || t.Kind != term.Param && t.Kind != term.Context || t.Type.Record() != nil || !t.Type.IsConcrete())
		return !t.Is(set.Key)
	})
	return alone && set.Value.Find(set.Key.Kind, set.Key.Is) != nil
}

func checkSpelling(p *rules.Pass, f *family.Family, set *protocol.Op, shape keyshape.Shape) bool {
	op := set
	if set.Miss != nil {
		op = set.Miss
	}
	for i, part := range shape {
		var finding *rules.Finding
		switch key := rules.Quoted(op); {
		case i > 0 && runTogether(set.Shape, shape[i-1], part):
			finding = p.Report(report.Defect, f, op, op.Site, "key %s runs %s and %s together; put a separator between them", key, shape[i-1].Term, part.Term)
			finding.RunsTogether = true
		case i > 1 && p.Strict && shape[i-1].Kind == keyshape.Literal && isFree(shape[i-2]) && isFree(part):
			finding = p.Report(report.Contract, f, op, op.Site, "key %s has %s and %s, either of which can hold its separator; quote them", key, shape[i-2].Term, part.Term)
		case part.Kind == keyshape.List && joinsFreeText(p, part):
			finding = p.Report(report.Contract, f, op, op.Site, "key %s joins the elements of %s without escaping them; quote each", key, part.Term)
		case part.Cut && part.Kind == keyshape.Hole && isCutShort(part.Term, set.Value):
			finding = p.Report(report.Defect, f, op, op.Site, "key %s keeps only the start of %s; hash all of it", key, part.Term)
		case part.Kind == keyshape.Hash && part.Bits > 0 && part.Bits <= narrowHash:
			finding = p.Report(report.Contract, f, op, op.Site, "key %s has a hash of only %d bits, which soon collides; use at least 64", key, part.Bits)
		case slices.ContainsFunc(part.Inner, func(inner keyshape.Shape) bool { return checkSpelling(p, f, set, inner) }):
			return true
		default:
			continue
		}
		finding.StepTo(op, "the key is used here")
		return true
	}
	return false
}

const narrowHash = 32

// isCutShort reports whether a part of a key is the start of an input, of which the value uses more.
func isCutShort(part, value *term.Term) bool {
	input := part.Root()
	return input.Kind == term.Param && value.Find(term.Param, input.Is) != nil && !value.Holds(term.Cut)
}

func isFree(part keyshape.Part) bool {
	return part.Kind == keyshape.Hole && part.Width == term.Free && !keyshape.IsPrefix(part.Term) && !naming.IsIdentifier(part.Term.String())
}

// runTogether reports whether the border between two neighbours can move.
func runTogether(key keyshape.Shape, a, b keyshape.Part) bool {
	isNumber := func(part keyshape.Part) bool { return part.Kind == keyshape.Hole && part.Width == term.Digits }
	isGiven := func(part keyshape.Part) bool { return part.Term.Kind != term.Call && part.Term.Kind != term.Choice }
	hasLength := slices.ContainsFunc(key.Holes(), func(hole *term.Term) bool { return hole.Kind == term.Call && hole.Text == "len" })
	isPath := b.Term.Kind == term.Field && b.Term.Args[0].Kind == term.Field && b.Term.Args[0].Text == "URL" || b.Term.Type.Is("net/url", "URL")
	return (isNumber(a) || isFree(a)) && (isNumber(b) || isFree(b)) && isGiven(a) && isGiven(b) && !hasLength && !isPath
}

func joinsFreeText(p *rules.Pass, list keyshape.Part) bool {
	if len(list.Inner) == 0 || list.Term.Kind != term.Joined || naming.IsIdentifier(list.Term.Args[0].String()) || list.Term.Args[0].Root().Kind != term.Param {
		return false
	}
	separator := list.Term.Args[1].Text
	isControl := len(separator) == 1 && separator[0] < ' ' && separator != "\n" && separator != "\t"
	return list.Inner[0][0].Width == term.Free && (!isControl || p.Strict)
}
