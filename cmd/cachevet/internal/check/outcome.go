package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// Outcome is all that a run learned. Its lists are in a stable order.
type Outcome struct {
	analyzer.Result
	// Unread is the code that was left out for want of C's types.
	Unread   []report.Gap
	Failures []Failure
	// Unmatched says which entries of the configuration name nothing.
	Unmatched []string
	// Obsolete counts the baseline's findings that are gone.
	Obsolete baseline.Baseline
	Warnings []string
	// Packages counts the named packages that were checked or excluded.
	Packages int
	Overlay  load.Overlay
}

// Summary counts an outcome. Look-alikes, such as locks and counters, are not among the families.
type Summary struct {
	Packages   int `json:"packages"`
	NotChecked int `json:"packagesNotChecked"`
	Findings   int `json:"findings"`
	Defects    int `json:"defects"`
	Accepted   int `json:"findingsInBaseline"`
	Families   int `json:"families"`
	Unresolved int `json:"familiesUnresolved"`
	AtFault    int `json:"familiesAtFault"`
	Gaps       int `json:"gaps"`
}

// Add joins other outcomes to o.
func (o *Outcome) Add(others ...Outcome) {
	for _, other := range others {
		o.Findings = append(o.Findings, other.Findings...)
		o.Accepted = append(o.Accepted, other.Accepted...)
		o.Families = append(o.Families, other.Families...)
		o.Gaps = append(o.Gaps, other.Gaps...)
		o.Unread = append(o.Unread, other.Unread...)
		o.Failures = append(o.Failures, other.Failures...)
		o.Unmatched = append(o.Unmatched, other.Unmatched...)
		o.Warnings = append(o.Warnings, other.Warnings...)
		o.Packages += other.Packages
		o.Used, o.Obsolete, o.Overlay = join(o.Used, other.Used), join(o.Obsolete, other.Obsolete), join(o.Overlay, other.Overlay)
	}
	byPosition := func(a, b report.Finding) int { return a.Position.Compare(b.Position) }
	slices.SortStableFunc(o.Findings, byPosition)
	slices.SortStableFunc(o.Accepted, byPosition)
	slices.SortStableFunc(o.Failures, func(a, b Failure) int { return cmp.Compare(a.Package, b.Package) })
	slices.SortStableFunc(o.Families, func(a, b report.Family) int { return cmp.Or(cmp.Compare(a.Store, b.Store), cmp.Compare(a.Key, b.Key)) })
	slices.Sort(o.Unmatched)
	o.Unmatched = slices.Compact(o.Unmatched)
}

func join[M ~map[K]V, K comparable, V any](into, other M) M {
	if into == nil {
		return maps.Clone(other)
	}
	maps.Copy(into, other)
	return into
}

// Faults returns the rules that each family breaks, by the family's ID. A baseline makes no family sound.
func (o *Outcome) Faults() map[string][]report.Rule {
	faults := map[string][]report.Rule{}
	for _, f := range slices.Concat(o.Findings, o.Accepted) {
		if f.Family != "" && !slices.Contains(faults[f.Family], f.Rule) {
			faults[f.Family] = append(faults[f.Family], f.Rule)
		}
	}
	return faults
}

// Summary counts the outcome. A gap that several families share counts once.
func (o *Outcome) Summary() Summary {
	s := Summary{Packages: o.Packages, NotChecked: len(o.Failures), Findings: len(o.Findings), Accepted: len(o.Accepted)}
	for _, f := range o.Findings {
		if f.Level == report.Defect {
			s.Defects++
		}
	}
	faults := o.Faults()
	gaps := slices.Concat(o.Gaps, o.Unread)
	for _, family := range o.Families {
		if family.NotCache != "" && faults[family.ID] == nil {
			continue
		}
		s.Families++
		gaps = append(gaps, family.Gaps...)
		if family.Unresolved != "" {
			s.Unresolved++
		}
		if faults[family.ID] != nil {
			s.AtFault++
		}
	}
	slices.SortFunc(gaps, func(a, b report.Gap) int { return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Reason, b.Reason)) })
	s.Gaps = len(slices.Compact(gaps))
	return s
}
