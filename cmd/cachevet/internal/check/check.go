// Package check is the command line's driver: it runs the analyzer over a program and gathers the outcome.
package check

import (
	"context"
	"fmt"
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

	outcome := Outcome{Warnings: program.Warnings}
	for _, p := range program.Named {
		switch {
		case p.Excluded:
			outcome.Packages++
		case !p.Analysed && !slices.Contains(request.Patterns, "all") && p.Path != "unsafe":
			outcome.Failures = append(outcome.Failures, Failure{p.Path, []string{
				"it belongs to a dependency; to check it, list its module under modules in the configuration",
			}})
		}
	}
	outcome.Add(analyseAll(program, analyzer.New(request.Config), progress)...)
	outcome.Obsolete = obsolete(accepted, request.Config, program, &outcome)
	return outcome, nil
}

// unit is the work on one package.
type unit struct {
	*load.Package
	done chan struct{}
	// broken is a package without facts that this one is or depends on.
	broken *load.Package
}

// analyseAll type-checks and analyses each package as soon as its imports are done, and keeps no syntax,
// so that memory grows with the types and facts of a program and not with its source.
func analyseAll(program *load.Program, a *analysis.Analyzer, progress Progress) []Outcome {
	units := map[*load.Package]*unit{}
	for _, p := range program.Source {
		units[p] = &unit{Package: p, done: make(chan struct{})}
	}
	d := &driver{program: program, analyzer: a}
	outcomes := make([]Outcome, len(program.Source))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, p := range program.Source {
		running.Go(func() {
			u := units[p]
			defer close(u.done)
			for _, imported := range p.Imports {
				if dependency := units[imported]; dependency != nil {
					<-dependency.done
					if u.broken == nil {
						u.broken = dependency.broken
					}
				}
			}
			cores <- struct{}{}
			outcomes[i] = d.check(u)
			<-cores
			progress(len(outcomes))
		})
	}
	running.Wait()
	return outcomes
}

func (d *driver) check(u *unit) Outcome {
	syntax, errs := d.program.TypeCheck(u.Package)
	if len(errs) > 0 {
		return u.fail(errs...)
	}
	if !u.Analysed || len(syntax.Files) == 0 {
		return Outcome{}
	}
	wanted := u.Named && !u.Excluded
	result, err := d.analyse(u.Package, syntax, wanted)
	switch {
	case err != nil && u.broken != nil:
		return u.fail(fmt.Errorf("it depends on %s, which was not checked", u.broken.Path))
	case err != nil:
		return u.fail(err)
	case !wanted:
		return Outcome{}
	}
	return Outcome{
		Findings: resolve(d.program.Fset, u.Path, result.Findings),
		Accepted: resolve(d.program.Fset, u.Path, result.Accepted),
		Families: result.Families,
		Packages: 1,
	}
}

func (u *unit) fail(errs ...error) Outcome {
	const shown = 10
	u.broken = u.Package
	failure := Failure{Package: u.Path}
	for _, err := range errs[:min(shown, len(errs))] {
		failure.Errors = append(failure.Errors, err.Error())
	}
	if len(errs) > shown {
		failure.Errors = append(failure.Errors, fmt.Sprintf("and %d more errors", len(errs)-shown))
	}
	return Outcome{Failures: []Failure{failure}}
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
