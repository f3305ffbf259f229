package output

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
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
		position := f.Position
		position.Filename = Printable(p.Path(position.Filename))
		fmt.Fprintf(w, "%s: %s: %s\n", p.paint(bold, position.String()), p.paint(red, string(f.Rule)), Printable(f.Message))
		if !p.Terminal {
			continue
		}
		if line, before := p.sourceLine(f); line != "" {
			margin := fmt.Sprintf("%5d", f.Position.Line)
			fmt.Fprintf(w, "%s | %s\n", margin, expandTabs(line))
			fmt.Fprintf(w, "%*s | %*s%s\n", len(margin), "", len([]rune(expandTabs(before))), "", p.paint(yellow, "^"))
		}
	}
	return nil
}

func expandTabs(line string) string { return Printable(strings.ReplaceAll(line, "\t", "    ")) }

// Notes prints what is not a finding: warnings, obsolete baseline entries and the packages that were not checked.
func (p *Printer) Notes(w io.Writer, o *check.Outcome) {
	for _, warning := range o.Warnings {
		fmt.Fprintf(w, "cachevet: warning: %s\n", Printable(warning))
	}
	if len(o.Unread) > 0 {
		first := o.Unread[0]
		fmt.Fprintf(w, "cachevet: %s: %s%s\n", Printable(p.place(first.Position)), Printable(first.Reason), andMore(len(o.Unread)-1))
	}
	if len(o.Obsolete) > 0 {
		fmt.Fprintln(w, `cachevet: these baseline entries no longer match; "cachevet baseline" removes them:`)
	}
	for _, id := range o.Obsolete.IDs() {
		fmt.Fprintf(w, "\t%s: %s in %s, key %q (%s gone)\n", Printable(id.Package), Printable(string(id.Rule)),
			Printable(cmp.Or(id.Function, "no function")), id.Key, Count(o.Obsolete[id], "finding"))
	}
	for _, failure := range p.failures(o) {
		headline, details := describe(failure)
		fmt.Fprintf(w, "cachevet: %s:\n", Printable(headline))
		for line := range strings.SplitSeq(strings.Join(details, "\n"), "\n") {
			fmt.Fprintf(w, "\t%s\n", expandTabs(line))
		}
	}
}

func describe(f check.Failure) (headline string, details []string) {
	const shown = 3
	headline, details = f.Package+" was not checked", slices.Clone(f.Errors)
	if f.Dependency {
		headline = f.Package + " could not be loaded"
	}
	if len(f.Skipped) > 0 {
		var names []string
		for _, name := range f.Skipped[:min(shown, len(f.Skipped))] {
			names = append(names, path.Base(name))
		}
		details = append(details, "code that needs it was not checked: "+strings.Join(names, ", ")+andMore(len(f.Skipped)-shown))
	}
	return headline, details
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more)", n)
}

func (p *Printer) place(at report.Position) string {
	return fmt.Sprintf("%s:%d:%d", p.Path(at.File), at.Line, at.Column)
}

// failures returns the failures with short paths in their errors. It is never nil.
func (p *Printer) failures(o *check.Outcome) []check.Failure {
	failures := []check.Failure{}
	for _, failure := range o.Failures {
		short := failure
		short.Errors = nil
		for _, text := range failure.Errors {
			short.Errors = append(short.Errors, strings.TrimPrefix(text, p.Dir+string(filepath.Separator)))
		}
		failures = append(failures, short)
	}
	return failures
}

// Summary prints the closing line, which tells a clean run from one that saw nothing.
func Summary(w io.Writer, s check.Summary) {
	findings := Count(s.Findings, "finding") + " in " + Count(s.Packages, "package")
	if s.Accepted > 0 {
		findings += fmt.Sprintf(", %d more in the baseline", s.Accepted)
	}
	if s.NotChecked > 0 {
		findings += ", " + Count(s.NotChecked, "package") + " NOT CHECKED"
	}
	fmt.Fprintf(w, "cachevet: %s; %s checked, %d unresolved, %d at fault\n",
		findings, Count(s.Families, "key family"), s.Unresolved, s.AtFault)
}
