package output

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

const (
	tableWidth = 80
	labelWidth = 14
	// shownPlaces bounds each list of places. Markdown and JSON have them all.
	shownPlaces = 3
)

// keyTable prints a few short lines for each family, since its columns side by side would fit no terminal.
func (p *Printer) keyTable(w io.Writer, o *check.Outcome) error {
	for i, f := range p.families(o) {
		if i > 0 {
			fmt.Fprintln(w)
		}
		for _, line := range wrap(Printable(f.Key), tableWidth) {
			fmt.Fprintln(w, p.paint(bold, line))
		}
		printField(w, "store", f.store())
		printField(w, "status", f.status())
		printField(w, "holds", f.Type)
		printField(w, "loaded by", f.Owner)
		printField(w, "scope", f.Scope)
		printField(w, "version", f.VersionCheck)
		printField(w, "TTL", f.TTL)
		printField(w, "tables", strings.Join(f.Tables, ", "))
		printField(w, "changed by", firstFew(places(f.Writers))...)
		printField(w, "written", firstFew(places(f.Writes))...)
		printField(w, "evicted", firstFew(places(f.Evictions))...)
		printField(w, "gaps", firstFew(reasons(f.Gaps))...)
	}
	if gaps := p.gaps(o.Gaps, o.Unread); len(gaps) > 0 {
		fmt.Fprintln(w, "\n"+p.paint(bold, "In no family"))
		printField(w, "gaps", reasons(gaps)...)
	}
	return nil
}

func firstFew(items []string) []string {
	if len(items) <= shownPlaces+1 {
		return items
	}
	return append(slices.Clone(items[:shownPlaces]), fmt.Sprintf("and %d more", len(items)-shownPlaces))
}

// printField prints each value on lines of its own, and nothing for an empty one.
func printField(w io.Writer, label string, values ...string) {
	for _, value := range values {
		for _, line := range wrap(Printable(value), tableWidth-labelWidth) {
			fmt.Fprintf(w, "  %-*s%s\n", labelWidth-2, label, line)
			label = ""
		}
	}
}

// wrap breaks text at spaces, or anywhere in a word that is longer than a line.
func wrap(text string, width int) []string {
	var lines []string
	for rest := []rune(text); len(rest) > 0; {
		end, next := len(rest), len(rest)
		if end > width {
			end, next = width, width
			for i, r := range rest[:width+1] {
				if r == ' ' && i > 0 {
					end, next = i, i+1
				}
			}
		}
		lines, rest = append(lines, string(rest[:end])), rest[next:]
	}
	return lines
}
