package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

// family is a row of the inventory with the rules that it breaks.
type family struct {
	report.Family
	Faults []report.Rule `json:"faults,omitempty"`
}

// families returns the inventory with short paths. It is never nil.
func (p *Printer) families(o *check.Outcome) []family {
	faults := o.Faults()
	families := []family{}
	for _, f := range o.Families {
		for _, sites := range []*[]report.Site{&f.Reads, &f.Writes, &f.Evictions, &f.Writers} {
			*sites = slices.Clone(*sites)
			for i := range *sites {
				(*sites)[i].File = p.Path((*sites)[i].File)
			}
		}
		f.Gaps = p.gaps(f.Gaps)
		if faults[f.ID] != nil {
			f.NotCache = "" // a rule has judged it as one
		}
		families = append(families, family{f, faults[f.ID]})
	}
	return families
}

// gaps joins lists of gaps, with short paths. It is never nil.
func (p *Printer) gaps(lists ...[]report.Gap) []report.Gap {
	gaps := append([]report.Gap{}, slices.Concat(lists...)...)
	for i := range gaps {
		gaps[i].File = p.Path(gaps[i].File)
	}
	return gaps
}

func (f family) status() string {
	var notes []string
	for _, rule := range f.Faults {
		notes = append(notes, "breaks "+string(rule))
	}
	if f.NotCache != "" {
		notes = append(notes, "not a cache: "+f.NotCache)
	}
	if f.Unresolved != "" {
		notes = append(notes, "unresolved: "+f.Unresolved)
	}
	if len(f.Gaps) > 0 {
		notes = append(notes, Count(len(f.Gaps), "gap"))
	}
	return cmp.Or(strings.Join(notes, "; "), "ok")
}

func (f family) store() string {
	if f.Library == "" {
		return f.Store
	}
	return f.Store + " (" + f.Library + ")"
}

func places(sites []report.Site) []string {
	var names []string
	for _, site := range sites {
		name := fmt.Sprintf("%s:%d", site.File, site.Line)
		if site.Function != "" {
			name += " " + site.Function
		}
		names = append(names, name)
	}
	return slices.Compact(names)
}

func reasons(gaps []report.Gap) []string {
	var lines []string
	for _, gap := range gaps {
		lines = append(lines, fmt.Sprintf("%s:%d %s", gap.File, gap.Line, gap.Reason))
	}
	return lines
}

func (p *Printer) keysJSON(w io.Writer, o *check.Outcome) error {
	return writeJSON(w, struct {
		Families []family `json:"families"`
		jsonLimits
	}{p.families(o), p.limits(o)})
}
