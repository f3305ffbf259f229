// Package check is the command line's driver: it compiles each package of a program to a unit, links them once,
// and gathers the outcome.
package check

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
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
	settings, err := request.Config.FingerprintWith(accepted)
	if err != nil {
		return Outcome{}, err
	}
	program, err := load.Load(ctx, request)
	if err != nil {
		return Outcome{}, err
	}

	outcome := Outcome{Warnings: program.Warnings, Overlay: program.Overlay}
	wanted := map[string]bool{}
	for _, p := range program.Named {
		wanted[p.Path] = p.Analysed && !p.Excluded
		switch {
		case p.Excluded:
			outcome.Packages++
		case !p.Analysed && !slices.Contains(request.Patterns, "all") && p.Path != "unsafe":
			outcome.Failures = append(outcome.Failures, Failure{Package: p.Path, Errors: []string{
				"it belongs to a dependency; to check it, list its module under modules in the configuration",
			}})
		}
	}
	results := compileAll(program, request, progress)
	program.Release()
	var units []*analyzer.Unit
	var inputs []string
	for _, c := range results {
		if len(c.Unit) == 0 {
			continue
		}
		unit, err := analyzer.DecodeUnit(c.Unit)
		if err != nil {
			return Outcome{}, err
		}
		units, inputs = append(units, unit), append(inputs, fmt.Sprint(c.key, wanted[unit.Path]))
		if wanted[unit.Path] {
			outcome.Packages++
		}
	}
	if os.Getenv(analyzer.TraceVariable) != "" {
		request.Cache = diskcache.Cache{} // only a link that runs prints a trace
	}
	linked, err := diskcache.Get(request.Cache, diskcache.KeyOf(append(inputs, "link", settings)...), func() (_ *analyzer.Result, err error) {
		defer catchPanic(&err)
		return analyzer.Link(units, request.Config, accepted, func(path string) bool { return wanted[path] })
	})
	if err != nil {
		return Outcome{}, err
	}
	outcome.Add(losses(program, results), Outcome{Result: *linked})
	if len(outcome.Failures) == 0 {
		outcome.Unmatched = analyzer.Unmatched(units, request.Config, request.Dir)
	}
	outcome.Obsolete = obsolete(accepted, request.Config, program, &outcome)
	return outcome, nil
}

// catchPanic, when deferred, turns a panic into an error.
func catchPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error; please report it: %v\n%s", cause, debug.Stack())
	}
}
