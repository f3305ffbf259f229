package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// Failure is a package that could not be checked, or a dependency that could not be loaded.
type Failure struct {
	Package    string   `json:"package"`
	Dependency bool     `json:"dependency,omitempty"`
	Errors     []string `json:"errors"`
	// Skipped are the functions and variables of other packages that were not checked since they need this one.
	Skipped []string `json:"skipped,omitempty"`
}

// explain returns why the analysis of a package failed with err: a faulty import is likelier than a fault of ours.
func explain(err error, faults []load.Fault) error {
	if len(faults) > 0 {
		return fmt.Errorf("it depends on %s, which was not checked", faults[0].Path)
	}
	return err
}

// losses returns what could not be analysed. It names each cause once, however many packages suffer from it.
// A package that the named ones do not need gets a warning only.
func losses(program *load.Program, results []compiled) Outcome {
	var o Outcome
	byCause := map[string]*Failure{}
	for i, p := range program.Analysed {
		c := results[i]
		if !p.Needed {
			if (c.err != nil || len(c.Faults) > 0) && !p.Excluded {
				o.Warnings = append(o.Warnings, p.Path+" does not compile, so what it does to the caches is not known")
			}
			continue
		}
		if c.err != nil {
			byCause[p.Path] = &Failure{Package: p.Path, Errors: brief(c.err)}
		}
		var names []string
		for _, s := range c.Skipped {
			names = append(names, p.Path+"."+s.Name)
			if len(c.Faults) == 0 {
				o.Unread = append(o.Unread, report.Gap{
					Position: s.Position, Reason: s.Name + " was not checked: it uses types that only a C compiler can tell",
				})
			}
		}
		for _, fault := range c.Faults {
			failure := blame(program, byCause, fault)
			failure.Skipped = append(failure.Skipped, names...)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		failure := *byCause[cause]
		slices.Sort(failure.Skipped)
		failure.Skipped = slices.Compact(failure.Skipped)
		o.Failures = append(o.Failures, failure)
	}
	return o
}

// blame returns the failure that stands for the fault. The packages of one module share one.
func blame(program *load.Program, byCause map[string]*Failure, fault load.Fault) *Failure {
	p, cause := program.Package(fault.Path), fault.Path
	if !p.Analysed {
		cause = program.Provider(p)
	}
	if byCause[cause] == nil {
		byCause[cause] = &Failure{Package: cause, Dependency: !p.Analysed, Errors: []string{strings.Join(strings.Fields(fault.Message), " ")}}
	}
	return byCause[cause]
}

func brief(err error) []string {
	const shown = 10
	errs := []error{err}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		errs = joined.Unwrap()
	}
	var lines []string
	for _, err := range errs[:min(shown, len(errs))] {
		lines = append(lines, err.Error())
	}
	if len(errs) > shown {
		lines = append(lines, fmt.Sprintf("and %d more errors", len(errs)-shown))
	}
	return lines
}
