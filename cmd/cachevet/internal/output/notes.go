package output

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

// Notes prints what is not a finding: warnings, the state of the baseline, and all that kept the run from being complete.
func (p *Printer) Notes(w io.Writer, o *check.Outcome) {
	for _, warning := range o.Warnings {
		fmt.Fprintf(w, "cachevet: warning: %s\n", Printable(warning))
	}
	if len(o.Unread) > 0 {
		first := o.Unread[0]
		fmt.Fprintf(w, "cachevet: %s: %s%s\n", Printable(p.place(first.Position)), Printable(first.Reason), andMore(len(o.Unread)-1))
	}
	baselineNotes(w, o)
	for _, message := range p.shortPaths(o.Unmatched) {
		fmt.Fprintf(w, "cachevet: %s\n", Printable(message))
	}
	for _, failure := range p.failures(o) {
		headline, details := describe(failure)
		fmt.Fprintf(w, "cachevet: %s:\n", Printable(headline))
		for line := range strings.SplitSeq(strings.Join(details, "\n"), "\n") {
			fmt.Fprintf(w, "\t%s\n", expandTabs(line))
		}
	}
}

func baselineNotes(w io.Writer, o *check.Outcome) {
	if slices.ContainsFunc(o.Used.IDs(), func(id baseline.ID) bool {
		return id.Level == "" && (id.Rule == report.Projection || id.Rule == report.KeyDeps)
	}) {
		fmt.Fprintln(w, `cachevet: the baseline has entries of format 1, which would accept a further leak or missing input `+
			`at the same place; "cachevet baseline" makes them exact`)
	}
	if len(o.Obsolete) > 0 {
		fmt.Fprintln(w, `cachevet: these baseline entries no longer match; "cachevet baseline" removes them:`)
	}
	for _, id := range o.Obsolete.IDs() {
		rule := strings.TrimSuffix(string(id.Rule)+":"+id.Subject, ":")
		fmt.Fprintf(w, "\t%s: %s in %s, key %q (%s gone)\n", Printable(id.Package), Printable(rule),
			Printable(cmp.Or(id.Function, "no function")), id.Key, Count(o.Obsolete[id], "finding"))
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
		failure.Errors = p.shortPaths(failure.Errors)
		failures = append(failures, failure)
	}
	return failures
}

// shortPaths shortens the path that each message may begin with. It is never nil.
func (p *Printer) shortPaths(messages []string) []string {
	short := []string{}
	for _, text := range messages {
		short = append(short, strings.TrimPrefix(text, p.Dir+string(filepath.Separator)))
	}
	return short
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
	families := fmt.Sprintf("%s checked, %d unresolved, %d at fault", Count(s.Families, "key family"), s.Unresolved, s.AtFault)
	if s.Gaps > 0 {
		families += "; " + Count(s.Gaps, "gap") + `, which "cachevet keys" lists`
	}
	fmt.Fprintf(w, "cachevet: %s; %s\n", findings, families)
}
