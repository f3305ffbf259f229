package check

import (
	"cmp"
	"go/token"
	"maps"
	"slices"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// Outcome is all that a run learned. Its lists are in a stable order.
type Outcome struct {
	Findings []Finding
	// Accepted are the findings that the baseline held back.
	Accepted []Finding
	Families []report.Family
	// Unread is the code that was left out for want of C's types.
	Unread   []report.Gap
	Failures []Failure
	// Obsolete counts the baseline's findings that are gone.
	Obsolete baseline.Baseline
	Warnings []string
	// Packages counts the named packages that were checked or excluded.
	Packages int
	Overlay  load.Overlay
}

// Finding is a fault, with its positions resolved.
type Finding struct {
	baseline.ID
	Position token.Position
	Message  string
	Family   string
	// Fix is empty if there is no safe one.
	Fix []report.Edit
}

// Summary counts an outcome. Look-alikes, such as locks and counters, are not among the families.
type Summary struct {
	Packages   int `json:"packages"`
	NotChecked int `json:"packagesNotChecked"`
	Findings   int `json:"findings"`
	Accepted   int `json:"findingsInBaseline"`
	Families   int `json:"families"`
	Unresolved int `json:"familiesUnresolved"`
	AtFault    int `json:"familiesAtFault"`
}

// Add joins other outcomes to o.
func (o *Outcome) Add(others ...Outcome) {
	if o.Obsolete == nil {
		o.Obsolete = baseline.Baseline{}
	}
	if o.Overlay == nil {
		o.Overlay = load.Overlay{}
	}
	for _, other := range others {
		o.Findings = append(o.Findings, other.Findings...)
		o.Accepted = append(o.Accepted, other.Accepted...)
		o.Families = append(o.Families, other.Families...)
		o.Unread = append(o.Unread, other.Unread...)
		o.Failures = append(o.Failures, other.Failures...)
		o.Warnings = append(o.Warnings, other.Warnings...)
		o.Packages += other.Packages
		maps.Copy(o.Obsolete, other.Obsolete)
		maps.Copy(o.Overlay, other.Overlay)
	}
	slices.SortStableFunc(o.Findings, compareFindings)
	slices.SortStableFunc(o.Accepted, compareFindings)
	slices.SortStableFunc(o.Failures, func(a, b Failure) int { return cmp.Compare(a.Package, b.Package) })
	o.Families = report.Merge(o.Families)
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Position.Filename, b.Position.Filename),
		cmp.Compare(a.Position.Line, b.Position.Line),
		cmp.Compare(a.Position.Column, b.Position.Column),
	)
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

// Summary counts the outcome.
func (o *Outcome) Summary() Summary {
	s := Summary{Packages: o.Packages, NotChecked: len(o.Failures), Findings: len(o.Findings), Accepted: len(o.Accepted)}
	faults := o.Faults()
	for _, family := range o.Families {
		if family.NotCache != "" && faults[family.ID] == nil {
			continue
		}
		s.Families++
		if family.Unresolved != "" {
			s.Unresolved++
		}
		if faults[family.ID] != nil {
			s.AtFault++
		}
	}
	return s
}
