package analyzer

import (
	"cmp"
	"slices"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/unmatched"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/internal/workspace"
)

// Result is what is left of an analysis after the directives, the settings and the baseline.
type Result struct {
	// Findings are in the order of the source.
	Findings []report.Finding
	// Accepted are the findings that the baseline held back, and Used counts the entries that did so.
	Accepted []report.Finding
	Used     baseline.Baseline
	Families []report.Family
	// Gaps are those that belong to no one family.
	Gaps []report.Gap
}

// looseFiles is the go command's path for files that are named in place of packages. They come without their importers.
const looseFiles = "command-line-arguments"

// Link analyses the units as one program, and returns what concerns the packages whose paths wanted accepts.
// Each unit must come after those that it imports.
func Link(units []*Unit, c Config, accepted baseline.Baseline, wanted func(path string) bool) (*Result, error) {
	only := ""
	if slices.ContainsFunc(units, func(u *Unit) bool { return u.Path == looseFiles }) {
		only = looseFiles
	}
	found, err := linkCode(units, c, only)
	if err != nil {
		return nil, err
	}
	j := judge{units: units, config: c, accepted: accepted, wanted: wanted, seesAllUses: func(string) bool { return true }}
	return j.result(found), nil
}

// Unmatched returns a message for each entry of the configuration that names nothing in the units.
// dir is the directory that the settings were found from.
func Unmatched(units []*Unit, c Config, dir string) []string {
	if len(c.Entries()) == 0 {
		return nil
	}
	var matched []config.Entry
	analysed := map[string]bool{}
	for _, u := range units {
		matched = append(matched, u.Matched...)
		for _, file := range u.Files {
			analysed[file] = true
		}
	}
	w, _ := workspace.Find(dir) // the go command has read the same files
	root := w.Root
	if c.File == config.Nearest(root, config.FileName) && c.File != "" {
		root = c.Dir // it may serve other modules too
	}
	return unmatched.Report(c, matched, root, analysed)
}

// judge applies the user's word to what the engine found.
type judge struct {
	units    []*Unit
	config   Config
	accepted baseline.Baseline
	wanted   func(path string) bool
	// seesAllUses reports whether no other link can show a finding in the package, so that an idle ignore there is unused.
	seesAllUses func(path string) bool
}

func (j judge) result(found report.Program) *Result {
	wantedFiles := map[string]bool{}
	var ignores []directive.Silencer
	findings := slices.Clone(found.Findings)
	for _, u := range j.units {
		findings = append(findings, u.Malformed...)
		for _, ignore := range u.Ignores {
			if j.config.Enabled(ignore.Rule) {
				ignores = append(ignores, ignore)
			}
		}
		for _, file := range u.Files {
			wantedFiles[file] = j.wanted(u.Path)
		}
	}
	shown := func(file string) bool { return wantedFiles[file] && !j.config.Excluded(file) }

	findings, idle := directive.Silence(ignores, inSourceOrder(findings))
	idle = slices.DeleteFunc(idle, func(f report.Finding) bool { return !j.seesAllUses(f.Package) })
	findings = slices.DeleteFunc(append(findings, idle...), func(f report.Finding) bool {
		// A fault in a helper concerns the wanted package that shows it.
		concerns := j.wanted(f.Package) || slices.ContainsFunc(f.Steps, func(s report.Step) bool { return shown(s.File) })
		return !concerns || !j.config.Enabled(f.Rule) || j.config.Excluded(f.Position.File)
	})

	result := &Result{
		Families: slices.DeleteFunc(slices.Clone(found.Families), func(f report.Family) bool {
			sites := slices.Concat(f.Reads, f.Writes, f.Evictions)
			return len(sites) > 0 && !slices.ContainsFunc(sites, func(s report.Site) bool { return shown(s.File) })
		}),
		Gaps: slices.DeleteFunc(slices.Clone(found.Gaps), func(g report.Gap) bool { return !shown(g.File) }),
	}
	// The level comes last, so that it makes no entry of the baseline seem obsolete.
	result.Findings, result.Accepted, result.Used = j.accepted.Split(inSourceOrder(findings))
	result.Findings = slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !j.config.Keeps(f.Level) })
	return result
}

func inSourceOrder(findings []report.Finding) []report.Finding {
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(a.Position.Compare(b.Position), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return findings
}
