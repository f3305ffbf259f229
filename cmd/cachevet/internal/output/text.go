package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

const (
	bold   = "1"
	red    = "1;31"
	yellow = "33"
)

func (p *Printer) paint(style, text string) string {
	if !p.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (p *Printer) text(w io.Writer, o *check.Outcome) error {
	for _, f := range o.Findings {
		style := red
		if f.Level == report.Contract {
			style = yellow
		}
		rule, rest, _ := strings.Cut(Printable(f.Text()), ":")
		fmt.Fprintf(w, "%s: %s:%s\n", p.paint(bold, Printable(p.place(f.Position))), p.paint(style, rule), rest)
		if p.Terminal {
			p.evidence(w, f)
		}
	}
	return nil
}

func (p *Printer) evidence(w io.Writer, f report.Finding) {
	margin := fmt.Sprintf("%5d", f.Position.Line)
	if line, before := p.sourceLine(f.Position); line != "" {
		fmt.Fprintf(w, "%s | %s\n", margin, expandTabs(line))
		fmt.Fprintf(w, "%*s | %*s%s\n", len(margin), "", len([]rune(expandTabs(before))), "", p.paint(yellow, "^"))
	}
	for i, step := range f.Steps {
		fmt.Fprintf(w, "%*d. %s: %s\n", len(margin)+1, i+1, Printable(p.place(step.Position)), Printable(step.Note))
	}
}

func expandTabs(line string) string { return Printable(strings.ReplaceAll(line, "\t", "    ")) }
