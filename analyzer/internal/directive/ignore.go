package directive

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/cachevet/cachevet/analyzer/report"
)

// Silence lets each ignore directive remove one finding of its rule from the code that it annotates.
// It returns the remaining findings, in their order, and the ignores that found none.
func Silence(fset *token.FileSet, directives []Directive, findings []report.Finding) (kept []report.Finding, unused []Directive) {
	ignores := slices.DeleteFunc(slices.Clone(directives), func(d Directive) bool { return d.Kind != Ignore })
	// Narrow ones choose first, or an ignore on a function could take the finding of one inside it.
	slices.SortStableFunc(ignores, func(a, b Directive) int { return cmp.Compare(a.To-a.From, b.To-b.From) })

	kept = slices.Clone(findings)
	for _, d := range ignores {
		if i := d.choose(fset, kept); i >= 0 {
			kept = slices.Delete(kept, i, i+1)
		} else {
			unused = append(unused, d)
		}
	}
	return kept, unused
}

// choose returns the index of the first finding in reach on or below the comment's line,
// or else of the last one above it, or -1.
func (d Directive) choose(fset *token.FileSet, findings []report.Finding) int {
	chosen := -1
	for i, finding := range findings {
		if string(finding.Rule) != d.Argument || finding.Pos < d.From || finding.Pos >= d.To {
			continue
		}
		chosen = i
		if fset.PositionFor(finding.Pos, false).Line >= fset.PositionFor(d.Pos, false).Line {
			break
		}
	}
	return chosen
}
