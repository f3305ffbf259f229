package output

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

// keyMarkdown prints the parts of the contract for each family.
func (p *Printer) keyMarkdown(w io.Writer, o *check.Outcome) error {
	const header = "| Store | Owner | Key | Scope | Projection | Written | Evicted | Version check | Status | TTL | Tables | Changed by | Gaps |"
	fmt.Fprintln(w, header)
	fmt.Fprintln(w, strings.Repeat("|---", strings.Count(header, "|")-1)+"|")
	for _, f := range p.families(o) {
		cells := []string{
			codeSpans(f.store()), codeSpans(f.Owner), codeSpans(f.Key), codeSpans(f.Scope), codeSpans(f.Type),
			codeSpans(places(f.Writes)...), codeSpans(places(f.Evictions)...), codeSpans(f.VersionCheck), codeSpans(f.status()),
			codeSpans(f.TTL), codeSpans(f.Tables...), codeSpans(places(f.Writers)...), codeSpans(reasons(f.Gaps)...),
		}
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
	for _, gap := range reasons(p.gaps(o.Gaps, o.Unread)) {
		fmt.Fprintf(w, "\n**Gap:** %s\n", codeSpans(gap))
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
