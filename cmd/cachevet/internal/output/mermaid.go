package output

import (
	"fmt"
	"io"
	"path"
	"strings"
	"unicode"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

// keyMermaid draws each cache with the tables that it reads, the functions that change those, and those that evict it.
func (p *Printer) keyMermaid(w io.Writer, o *check.Outcome) error {
	chart := flowchart{w: w, nodes: map[string]string{}, drawn: map[string]bool{}}
	fmt.Fprintln(w, "flowchart LR")
	fmt.Fprintln(w, "  classDef fault stroke:#d00,stroke-width:3px")
	for i, f := range p.families(o) {
		if f.NotCache != "" {
			continue
		}
		cache := chart.node(fmt.Sprint("family ", i), `["%s"]`, f.store(), f.Key, f.status())
		if len(f.Faults) > 0 {
			fmt.Fprintf(w, "  class %s fault\n", cache)
		}
		var tables []string
		for _, name := range f.Tables {
			tables = append(tables, chart.node("table "+name, `[("%s")]`, name))
			chart.edge(tables[len(tables)-1], "-->|cached in|", cache)
		}
		for _, writer := range f.Writers {
			if len(tables) == 1 {
				chart.edge(chart.function(writer), "-->|writes|", tables[0])
			} else {
				chart.edge(chart.function(writer), "-->|changes the source of|", cache)
			}
		}
		for _, eviction := range f.Evictions {
			chart.edge(chart.function(eviction), "-.->|evicts|", cache)
		}
	}
	for _, failure := range o.Failures {
		chart.node("failure "+failure.Package, `>"%s"]`, "NOT CHECKED", failure.Package)
	}
	return nil
}

// flowchart prints each node and edge once. Node IDs are numbers, so that users' text stands only in labels.
type flowchart struct {
	w     io.Writer
	nodes map[string]string
	drawn map[string]bool
}

func (c flowchart) node(identity, shape string, lines ...string) string {
	if c.nodes[identity] == "" {
		c.nodes[identity] = fmt.Sprint("n", len(c.nodes)+1)
		for i, line := range lines {
			lines[i] = mermaidText(line)
		}
		fmt.Fprintf(c.w, "  %s"+shape+"\n", c.nodes[identity], strings.Join(lines, "<br>"))
	}
	return c.nodes[identity]
}

func (c flowchart) function(site report.Site) string {
	dir := path.Dir(site.File)
	return c.node("function "+dir+" "+site.Function, `(["%s"])`, site.Function, dir)
}

func (c flowchart) edge(from, arrow, to string) {
	if line := from + " " + arrow + " " + to; !c.drawn[line] {
		c.drawn[line] = true
		fmt.Fprintln(c.w, "  "+line)
	}
}

// mermaidText writes as an entity code each character that could end the label, or start HTML, Markdown, an icon,
// a formula or a directive.
func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range Printable(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,/(){}", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
