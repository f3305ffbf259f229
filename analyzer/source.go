package analyzer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Reads reports whether a package is analysed from source: the user's own, whose module has no version, and those
// that the configuration lists. All others are known by table. module is nil for a package in no module.
func Reads(c Config, path string, module *analysis.Module, standard bool) bool {
	if standard {
		return slices.Contains(c.Modules, "std")
	}
	if module == nil || module.Version == "" {
		return true
	}
	return slices.ContainsFunc(c.Modules, func(listed string) bool { return strings.HasPrefix(path+"/", listed+"/") })
}

func readsPackage(c Config, pass *analysis.Pass) bool {
	return Reads(c, pass.Pkg.Path(), pass.Module, isStandard(pass))
}

func isOwn(pass *analysis.Pass) bool { return readsPackage(Config{}, pass) }

func isStandard(pass *analysis.Pass) bool {
	// Besides the standard library, a lone file and code in GOPATH have no module.
	return (pass.Module == nil || pass.Module.Path == "") && inStandardLibrary(pass)
}

// inStandardLibrary looks at where the package lies, since the driver's GOROOT need not be this binary's.
func inStandardLibrary(pass *analysis.Pass) bool {
	for _, file := range pass.Files {
		dir := filepath.Dir(pass.Fset.Position(file.Package).Filename)
		if src, ok := strings.CutSuffix(dir, filepath.FromSlash(pass.Pkg.Path())); ok {
			_, err := os.Stat(filepath.Join(src, "unsafe", "unsafe.go"))
			return err == nil
		}
	}
	return len(pass.Files) == 0
}
