package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
	"github.com/cachevet/cachevet/internal/workspace"
)

// obsolete counts the accepted findings that this run shows to be gone. It says nothing of the packages and rules
// that the run left out, unless a package has been deleted.
func obsolete(accepted baseline.Baseline, c analyzer.Config, program *load.Program, o *Outcome) baseline.Baseline {
	checked := map[string]bool{}
	for _, p := range program.Named {
		checked[p.Path] = p.Analysed
	}
	for _, failure := range o.Failures {
		checked[failure.Package] = false
		for _, name := range failure.Skipped {
			checked[name[:strings.LastIndex(name, ".")]] = false
		}
	}

	modules := sync.OnceValue(func() map[string]string { return modulesUsing(c.Baseline, program) })
	gone := baseline.Baseline{}
	for id, count := range accepted {
		if count <= o.Used[id] || !c.Enabled(id.Rule) {
			continue
		}
		if complete, named := checked[id.Package]; complete || !named && deleted(id.Package, modules()) {
			gone[id] = count - o.Used[id]
		}
	}
	return gone
}

// modulesUsing returns, by directory, the path of each module that may have entries in the baseline file.
func modulesUsing(file string, program *load.Program) map[string]string {
	modules := map[string]string{}
	for _, dir := range workspace.ModulesBelow(filepath.Dir(file)) {
		modules[dir] = workspace.ModulePath(dir)
	}
	for _, p := range program.Analysed {
		if p.Module != nil && p.Module.Main {
			modules[p.Module.Dir] = p.Module.Path
		}
	}
	return modules
}

// deleted reports whether none of the modules has a Go file where the package would lie.
func deleted(pkg string, modules map[string]string) bool {
	for dir, module := range modules {
		if relative, ok := strings.CutPrefix(pkg+"/", module+"/"); ok {
			entries, _ := os.ReadDir(filepath.Join(dir, relative))
			if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") }) {
				return false
			}
		}
	}
	return len(modules) > 0
}
