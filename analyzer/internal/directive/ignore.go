package directive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
)

// Silencer is an ignore directive in a form that can travel to the package where its finding comes to light.
type Silencer struct {
	Rule report.Rule
	// Subject, if it is set, is the only one that the directive silences.
	Subject string
	// At is the comment, and From and To span the code that it annotates.
	At, From, To report.Position
	// Package and Function hold the comment.
	Package, Function string
}

// Silence lets each ignore remove one finding of its rule from the code that it annotates. The findings must be in the
// order of the source. It returns those that remain, and a finding for each ignore that removed none.
func Silence(ignores []Silencer, findings []report.Finding) (kept, idle []report.Finding) {
	// Those with a subject choose first, and then narrow ones, or an ignore on a function could take the finding of one inside it.
	ignores = slices.SortedStableFunc(slices.Values(ignores), func(a, b Silencer) int {
		return cmp.Or(
			cmp.Compare(len(b.Subject), len(a.Subject)),
			cmp.Compare(a.To.Line-a.From.Line, b.To.Line-b.From.Line), cmp.Compare(b.From.Column, a.From.Column),
		)
	})
	kept = slices.Clone(findings)
	for i, s := range ignores {
		chosen := s.choose(kept)
		if chosen < 0 {
			idle = append(idle, s.finding(fmt.Sprintf("ignore silences no %s finding; remove it", s.spelling())))
			continue
		}
		// Of several leaks in one value, silencing any one could hide the new one and show the accepted one.
		if subjects := s.subjectsAt(kept, kept[chosen].Position); len(subjects) > s.peers(ignores[i:]) {
			idle = append(idle, s.finding(fmt.Sprintf("ignore could mean %s; write one for each that you accept, as in //cachevet:ignore %s:%s REASON",
				strings.Join(subjects, " or "), s.Rule, subjects[0])))
			continue
		}
		kept = slices.Delete(kept, chosen, chosen+1)
	}
	return kept, idle
}

// choose returns the index of the first finding in reach on or below the comment's line,
// or else of the last one above it, or -1.
func (s Silencer) choose(findings []report.Finding) int {
	chosen := -1
	for i, finding := range findings {
		if s.reaches(finding) {
			if chosen = i; finding.Position.Line >= s.At.Line {
				break
			}
		}
	}
	return chosen
}

// reaches lets the subject "Margin" stand for "Product.Margin" too.
func (s Silencer) reaches(f report.Finding) bool {
	return f.Rule == s.Rule && s.From.Compare(f.Position) <= 0 && f.Position.Compare(s.To) < 0 &&
		(s.Subject == "" || strings.HasSuffix("."+f.Subject, "."+s.Subject))
}

func (s Silencer) subjectsAt(findings []report.Finding, at report.Position) []string {
	var subjects []string
	for _, f := range findings {
		if f.Position == at && f.Subject != "" && s.reaches(f) && !slices.Contains(subjects, f.Subject) {
			subjects = append(subjects, f.Subject)
		}
	}
	return subjects
}

// peers counts the ignores that say the same of the same code as s.
func (s Silencer) peers(ignores []Silencer) int {
	n := 0
	for _, other := range ignores {
		if other.Rule == s.Rule && other.Subject == s.Subject && other.From == s.From && other.To == s.To {
			n++
		}
	}
	return n
}

func (s Silencer) spelling() string { return strings.TrimSuffix(string(s.Rule)+":"+s.Subject, ":") }

func (s Silencer) finding(message string) report.Finding {
	return report.Finding{
		Rule: report.Directive, Level: report.Contract, Position: s.At, Package: s.Package, Function: s.Function, Message: message,
	}
}
