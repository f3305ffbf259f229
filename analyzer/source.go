package analyzer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// StandardLibrary is the module path that [Reads] and the modules setting know the standard library by.
const StandardLibrary = "std"

// Reads reports whether a module's packages are analysed from source: the user's own, which have no version,
// and those that the configuration lists. All others are known by table.
func Reads(c Config, modulePath, moduleVersion string) bool {
	own := moduleVersion == "" && modulePath != StandardLibrary
	return own || slices.Contains(c.Modules, modulePath)
}

func readsPackage(c Config, pass *analysis.Pass) bool {
	if m := pass.Module; m != nil && m.Path != "" {
		return Reads(c, m.Path, m.Version)
	}
	if inStandardLibrary(pass) {
		return Reads(c, StandardLibrary, "")
	}
	return true // a lone file, GOPATH, or a driver that knows no modules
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
