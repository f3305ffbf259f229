// Package keyscope reports a key that does not say which kind of reader its entry is for.
package keyscope

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Check gives one finding for each family.
func Check(p *rules.Pass) {
	for _, f := range p.Families(family.Presumed) {
		op := f.First
		isExempt := func(op *protocol.Op) bool {
			return p.Scope(op) != "" || p.OneAudience(op.Site.Frame.Func.Pkg) || mayHideScope(op) || isCredential(p, op)
		}
		if f.Memo || op.Store.Library == catalog.Runtime || slices.ContainsFunc(f.Ops(), isExempt) || !p.Strict && !namesRecord(op) {
			continue
		}
		remedy := "add the reader's role or tenant, or a word such as public if anybody may see it"
		if slices.ContainsFunc(f.Sets, isShownPublic) && len(op.Shape) > 1 && op.Shape[0].Kind == keyshape.Literal {
			lead := op.Shape[0].Text
			remedy = "add one, as in " + strings.Replace(rules.Quoted(op), lead, lead+"public"+separatorOf(lead), 1)
		}
		p.Report(report.Contract, f, op, op.Site, "key %s names no reader scope; %s", rules.Quoted(op), remedy).StepTo(op, "the key is used here")
	}
}

func separatorOf(lead string) string {
	if last := lead[len(lead)-1:]; !keyshape.SpellsWord(last) {
		return last
	}
	return ":"
}

// namesRecord reports whether a key is a word and an id, as against a constant, a bare id, a digest or a setting.
func namesRecord(op *protocol.Op) bool {
	hasID := slices.ContainsFunc(op.Shape, func(part keyshape.Part) bool {
		return part.Kind != keyshape.Literal && part.Kind != keyshape.Hash && len((keyshape.Shape{part}).Holes()) > 0
	})
	return hasID && op.Shape.IsWorded() && !naming.IsSiteWide(op.Shape.Words())
}

// mayHideScope reports whether a part of the key is not known, or is set up at run time.
func mayHideScope(op *protocol.Op) bool {
	return op.Shape.Gap() != "" || slices.ContainsFunc(op.Shape, func(part keyshape.Part) bool {
		return part.Kind == keyshape.Hole && keyshape.IsPrefix(part.Term)
	})
}

// isCredential reports whether the key is something that only its reader knows.
func isCredential(p *rules.Pass, op *protocol.Op) bool {
	return naming.MentionsCredential(op.Shape.Words()) || slices.ContainsFunc(op.Shape.Holes(), func(hole *term.Term) bool {
		return slices.ContainsFunc(p.Names(op, hole), naming.IsCredential)
	})
}

// isShownPublic reports whether a fill only runs for a record that is public.
func isShownPublic(set *protocol.Op) bool {
	return slices.ContainsFunc(set.Trace.Space.Tests(set.When), func(test *term.Term) bool {
		return test.Find(term.Field, func(field *term.Term) bool { return naming.IsVisibility(field.Text) }) != nil
	})
}
