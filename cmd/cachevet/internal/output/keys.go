package output

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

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
		for _, sites := range []*[]report.Site{&f.Reads, &f.Writes, &f.Evictions} {
			*sites = slices.Clone(*sites)
			for i := range *sites {
				(*sites)[i].File = p.Path((*sites)[i].File)
			}
		}
		families = append(families, family{f, faults[f.ID]})
	}
	return families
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
		names = append(names, fmt.Sprintf("%s:%d", site.File, site.Line))
	}
	return slices.Compact(names)
}

func (p *Printer) keysJSON(w io.Writer, o *check.Outcome) error {
	return writeJSON(w, struct {
		Families   []family        `json:"families"`
		NotChecked []check.Failure `json:"notChecked"`
		Summary    check.Summary   `json:"summary"`
	}{p.families(o), p.failures(o), o.Summary()})
}

func (p *Printer) keyTable(w io.Writer, o *check.Outcome) error {
	first := func(sites []report.Site) string {
		all := places(sites)
		if len(all) > 1 {
			return fmt.Sprintf("%s +%d", all[0], len(all)-1)
		}
		return strings.Join(all, "")
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "STORE\tKEY\tSCOPE\tTYPE\tOWNER\tVERSION CHECK\tWRITTEN\tEVICTED\tSTATUS")
	for _, f := range p.families(o) {
		cells := []string{f.store(), f.Key, f.Scope, f.Type, f.Owner, f.VersionCheck, first(f.Writes), first(f.Evictions), f.status()}
		for i, cell := range cells {
			cells[i] = cmp.Or(Printable(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// keyMarkdown prints the five parts of the contract for each family.
func (p *Printer) keyMarkdown(w io.Writer, o *check.Outcome) error {
	fmt.Fprintln(w, "| Store | Owner | Key | Scope | Projection | Written | Evicted | Version check | Status |")
	fmt.Fprintln(w, strings.Repeat("|---", 9)+"|")
	for _, f := range p.families(o) {
		cells := []string{
			codeSpans(f.store()), codeSpans(f.Owner), codeSpans(f.Key), codeSpans(f.Scope), codeSpans(f.Type),
			codeSpans(places(f.Writes)...), codeSpans(places(f.Evictions)...), codeSpans(f.VersionCheck), codeSpans(f.status()),
		}
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
	for _, failure := range o.Failures {
		fmt.Fprintf(w, "\n**Not checked:** %s\n", codeSpans(failure.Package))
	}
	return nil
}

// codeSpans fills a table cell. In a code span, text can be no link, mention or HTML.
func codeSpans(texts ...string) string {
	var spans []string
	for _, text := range texts {
		if text == "" {
			continue
		}
		text = strings.ReplaceAll(Printable(text), "|", `\|`)
		fence := "`"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		if fence != "`" {
			text = " " + text + " "
		}
		spans = append(spans, fence+text+fence)
	}
	return cmp.Or(strings.Join(spans, "<br>"), "-")
}
