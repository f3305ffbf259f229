package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/atomicfile"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/fix"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/output"
	"github.com/cachevet/cachevet/internal/workspace"
)

func (in *invocation) check(ctx context.Context) (int, error) {
	_, outcome, err := in.checkAll(ctx)
	if err != nil {
		return 0, err
	}
	switch {
	case in.diff:
		in.format = printDiff
	case in.fix:
		if outcome, err = in.applyFixes(ctx, outcome); err != nil {
			return 0, err
		}
	}
	code, err := in.print(outcome)
	if code == exitClean && len(outcome.Findings) > 0 {
		code = exitFindings
	}
	return code, err
}

func (in *invocation) keys(ctx context.Context) (int, error) {
	_, outcome, err := in.checkAll(ctx)
	if err != nil {
		return 0, err
	}
	outcome.Obsolete, outcome.Used = nil, nil
	return in.print(outcome)
}

// print writes the report to standard output and all else to standard error. Its code ignores findings.
func (in *invocation) print(outcome *check.Outcome) (int, error) {
	printer := in.printer()
	printer.Overlay = outcome.Overlay
	stdout := bufio.NewWriter(in.stdout) // keeps the first write error for Flush
	err := errors.Join(in.format(printer, stdout, outcome), stdout.Flush())
	printer.Notes(in.stderr, outcome)
	output.Summary(in.stderr, outcome.Summary())
	if len(outcome.Failures)+len(outcome.Unmatched) > 0 {
		return exitFailure, err
	}
	return exitClean, err
}

func (in *invocation) printer() *output.Printer {
	return &output.Printer{
		Dir:        in.dir,
		Repository: workspace.RepositoryRoot(in.dir),
		Version:    version(),
		Terminal:   in.stdout.Terminal,
		Color:      in.stdout.Terminal && os.Getenv("NO_COLOR") == "",
	}
}

func planFixes(outcome *check.Outcome) (changes []fix.Change, fixed int, err error) {
	var plan fix.Plan
	for _, finding := range outcome.Findings {
		// The offsets in a replaced file say nothing of the one on disk.
		replaced := slices.ContainsFunc(finding.Fix, func(e report.Edit) bool { return outcome.Overlay[e.File] != "" })
		if !replaced && plan.Add(finding.Fix) {
			fixed++
		}
	}
	changes, err = plan.Changes()
	return changes, fixed, err
}

func printDiff(p *output.Printer, w io.Writer, outcome *check.Outcome) error {
	changes, _, err := planFixes(outcome)
	for _, change := range changes {
		name := p.Path(change.File)
		fmt.Fprint(w, udiff.Unified("a/"+name, "b/"+name, string(change.Old), string(change.New)))
	}
	return err
}

// applyFixes rewrites the files and checks again, so that what it reports is true of the new source.
func (in *invocation) applyFixes(ctx context.Context, outcome *check.Outcome) (*check.Outcome, error) {
	changes, fixed, err := planFixes(outcome)
	if err != nil || fixed == 0 {
		return outcome, err
	}
	for _, change := range changes {
		if err := atomicfile.Write(change.File, change.New); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(in.stderr, "cachevet: fixed %s in %s\n", output.Count(fixed, "finding"), output.Count(len(changes), "file"))
	_, outcome, err = in.checkAll(ctx)
	return outcome, err
}
