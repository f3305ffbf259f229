package load

import (
	"os"
	"strings"

	"golang.org/x/mod/modfile"
)

// Provider names what a user would have to fetch or mend to get a package: its module, if that is a dependency.
func (program *Program) Provider(p *Package) string {
	if p.Module != nil {
		if p.Module.Version == "" {
			return p.Path
		}
		return p.Module.Path
	}
	// The go command does not say which module a missing package was to come from.
	provider := ""
	for _, required := range program.required() {
		if len(required) > len(provider) && strings.HasPrefix(p.Path+"/", required+"/") {
			provider = required
		}
	}
	if provider == "" {
		return p.Path
	}
	return provider
}

// requiredModules returns the paths of the modules that the user's go.mod files require.
func (program *Program) requiredModules() []string {
	var paths []string
	seen := map[string]bool{}
	for _, p := range program.Analysed {
		if p.Module == nil || !p.Module.Main || seen[p.Module.GoMod] {
			continue
		}
		seen[p.Module.GoMod] = true
		data, _ := os.ReadFile(p.Module.GoMod) // the go command has just read it
		if file, err := modfile.ParseLax(p.Module.GoMod, data, nil); err == nil {
			for _, required := range file.Require {
				paths = append(paths, required.Mod.Path)
			}
		}
	}
	return paths
}
