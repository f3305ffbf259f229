package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// obsolete counts the accepted findings that this run shows to be gone. It says nothing of the packages and rules
// that the run left out, unless a package has been deleted.
func obsolete(accepted baseline.Baseline, c analyzer.Config, program *load.Program, o *Outcome) baseline.Baseline {
	checked := map[string]bool{}
	moduleDirs := map[string]string{}
	for _, p := range program.Named {
		checked[p.Path] = p.Analysed
		if p.Module != nil && p.Module.Main {
			moduleDirs[p.Module.Path] = p.Module.Dir
		}
	}
	for _, failure := range o.Failures {
		checked[failure.Package] = false
	}

	matched := baseline.Baseline{}
	for _, f := range o.Accepted {
		matched[f.ID]++
	}
	gone := baseline.Baseline{}
	for id, count := range accepted {
		if count > matched[id] && c.Enabled(id.Rule) && (checked[id.Package] || deleted(id.Package, moduleDirs)) {
			gone[id] = count - matched[id]
		}
	}
	return gone
}

// deleted reports whether the package would lie in one of the modules, but no Go file is there.
func deleted(pkg string, moduleDirs map[string]string) bool {
	inModule := false
	for module, dir := range moduleDirs {
		relative, ok := strings.CutPrefix(pkg+"/", module+"/")
		if !ok {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(dir, relative))
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") }) {
			return false
		}
		inModule = true
	}
	return inModule
}
