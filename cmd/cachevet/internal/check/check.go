// Package check is the command line's driver: it runs the analyzer over a program and gathers the outcome.
package check

import (
	"context"
	"go/token"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// Progress is told, from any goroutine, each time that one more of total packages is done.
type Progress func(total int)

// Run loads and checks the packages of the request. A package that cannot be checked is a failure in the outcome,
// and does not stop the others.
func Run(ctx context.Context, request load.Request, progress Progress) (Outcome, error) {
	accepted, err := baseline.Read(request.Config.Baseline)
	if err != nil {
		return Outcome{}, err
	}
	program, err := load.Load(ctx, request)
	if err != nil {
		return Outcome{}, err
	}

	outcome := Outcome{Warnings: program.Warnings, Overlay: program.Overlay}
	for _, p := range program.Named {
		switch {
		case p.Excluded:
			outcome.Packages++
		case !p.Analysed && !slices.Contains(request.Patterns, "all") && p.Path != "unsafe":
			outcome.Failures = append(outcome.Failures, Failure{Package: p.Path, Errors: []string{
				"it belongs to a dependency; to check it, list its module under modules in the configuration",
			}})
		}
	}
	outcome.Add(analyseAll(program, analyzer.New(request.Config), progress)...)
	outcome.Obsolete = obsolete(accepted, request.Config, program, &outcome)
	return outcome, nil
}

// analyseAll type-checks and analyses each package as soon as its imports are done, and keeps no syntax,
// so that memory grows with the types and facts of a program and not with its source.
func analyseAll(program *load.Program, a *analysis.Analyzer, progress Progress) []Outcome {
	done := map[*load.Package]chan struct{}{}
	for _, p := range program.All {
		done[p] = make(chan struct{})
	}
	d := &driver{program: program, analyzer: a}
	outcomes := make([]Outcome, len(program.Analysed))
	lost := make([]losses, len(program.Analysed))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for _, p := range program.All {
		running.Go(func() {
			defer close(done[p])
			for _, imported := range p.Imports {
				<-done[imported]
			}
			if i := slices.Index(program.Analysed, p); i >= 0 {
				cores <- struct{}{}
				outcomes[i], lost[i] = d.check(p)
				<-cores
				progress(len(outcomes))
			}
		})
	}
	running.Wait()
	var rest Outcome
	rest.Failures, rest.Unread = failures(program, lost)
	return slices.Concat(outcomes, []Outcome{rest})
}

func (d *driver) check(p *load.Package) (Outcome, losses) {
	syntax, errs := d.program.TypeCheck(p)
	if len(errs) > 0 || len(syntax.Files) == 0 {
		return Outcome{}, losses{errs: errs}
	}
	lost := losses{skipped: syntax.Skipped, faults: syntax.Faults}
	wanted := p.Named && !p.Excluded
	result, err := d.analyse(p, syntax, wanted)
	if err != nil {
		return Outcome{}, lost.after(err)
	}
	if !wanted {
		return Outcome{}, lost
	}
	return Outcome{
		Findings: resolve(d.program.Fset, p.Path, result.Findings),
		Accepted: resolve(d.program.Fset, p.Path, result.Accepted),
		Families: result.Families,
		Packages: 1,
	}, lost
}

func resolve(fset *token.FileSet, pkg string, findings []report.Finding) []Finding {
	var resolved []Finding
	for _, f := range findings {
		finding := Finding{ID: baseline.Identify(pkg, f), Position: fset.Position(f.Pos), Message: f.Message, Family: f.Family}
		if len(f.Fixes) > 0 {
			finding.Fix = report.Edits(fset, f.Fixes[0])
		}
		resolved = append(resolved, finding)
	}
	return resolved
}
