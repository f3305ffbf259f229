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

// losses is what could not be analysed of one package.
type losses struct {
	// errs kept the whole package from being checked.
	errs    []error
	skipped []load.Skipped
	faults  []*load.Fault
}

// after returns the losses of a package whose analysis failed with err, which a faulty import may explain.
func (l losses) after(err error) losses {
	if len(l.faults) > 0 {
		err = fmt.Errorf("it depends on %s, which was not checked", l.faults[0].Package.Path)
	}
	return losses{errs: []error{err}, faults: l.faults}
}

// failures names each cause once, however many packages suffer from it. Code that only lacks C's types is a gap.
func failures(program *load.Program, lost []losses) ([]Failure, []report.Gap) {
	byCause := map[string]*Failure{}
	var gaps []report.Gap
	for i, p := range program.Analysed {
		l := lost[i]
		if len(l.errs) > 0 {
			byCause[p.Path] = &Failure{Package: p.Path, Errors: brief(l.errs)}
		}
		var names []string
		for _, s := range l.skipped {
			names = append(names, p.Path+"."+s.Name)
			if len(l.faults) == 0 {
				gaps = append(gaps, report.Gap{Position: s.Position, Reason: s.Name + " was not checked: it uses types that only a C compiler can tell"})
			}
		}
		for _, fault := range l.faults {
			failure := blame(program, byCause, fault)
			failure.Skipped = append(failure.Skipped, names...)
		}
	}
	var all []Failure
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		failure := *byCause[cause]
		slices.Sort(failure.Skipped)
		failure.Skipped = slices.Compact(failure.Skipped)
		all = append(all, failure)
	}
	return all, gaps
}

// blame returns the failure that stands for the fault. The packages of one module share one.
func blame(program *load.Program, byCause map[string]*Failure, fault *load.Fault) *Failure {
	cause := fault.Package.Path
	if !fault.Package.Analysed {
		cause = program.Provider(fault.Package)
	}
	if byCause[cause] == nil {
		message := strings.Join(strings.Fields(fault.Err.Error()), " ")
		byCause[cause] = &Failure{Package: cause, Dependency: !fault.Package.Analysed, Errors: []string{message}}
	}
	return byCause[cause]
}

func brief(errs []error) []string {
	const shown = 10
	var lines []string
	for _, err := range errs[:min(shown, len(errs))] {
		lines = append(lines, err.Error())
	}
	if len(errs) > shown {
		lines = append(lines, fmt.Sprintf("and %d more errors", len(errs)-shown))
	}
	return lines
}
