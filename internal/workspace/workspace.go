// Package workspace finds Go modules and workspaces on disk, as the go command does.
package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/cachevet/cachevet/analyzer/config"
)

// Workspace is the set of modules that the go command takes for the user's own in some directory.
type Workspace struct {
	// Root is the directory of the go.work or go.mod file, or else the directory asked about.
	Root string
	// Modules are the directories of the modules.
	Modules []string
}

// Find returns the workspace, or else the module, in force in the absolute directory dir.
func Find(dir string) (Workspace, error) {
	goWork := os.Getenv("GOWORK")
	if goWork == "" || goWork == "auto" {
		goWork = config.Nearest(dir, "go.work")
	}
	if goWork != "" && goWork != "off" {
		return read(goWork)
	}
	if goMod := config.Nearest(dir, "go.mod"); goMod != "" {
		return Workspace{filepath.Dir(goMod), []string{filepath.Dir(goMod)}}, nil
	}
	return Workspace{Root: dir}, nil
}

func read(goWork string) (Workspace, error) {
	data, err := os.ReadFile(goWork)
	if err != nil {
		return Workspace{}, err
	}
	file, err := modfile.ParseWork(goWork, data, nil)
	if err != nil {
		return Workspace{}, err
	}
	w := Workspace{Root: filepath.Dir(goWork)}
	for _, use := range file.Use {
		dir := filepath.Clean(use.Path)
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(w.Root, dir)
		}
		w.Modules = append(w.Modules, dir)
	}
	return w, nil
}

// Walk calls visit, in lexical order, for root and each directory below it that may hold the user's packages.
// Like the go command, it passes over a directory that it may not read.
func Walk(root string, visit func(dir string, entries []fs.DirEntry)) {
	entries, _ := os.ReadDir(root)
	visit(root, entries)
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && !hidden(name) && name != "testdata" && name != "vendor" && name != "node_modules" {
			Walk(filepath.Join(root, name), visit)
		}
	}
}

// hidden reports whether the go command ignores a file or directory for its name.
func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// ModulesBelow returns the directory of each module at or below root.
func ModulesBelow(root string) []string {
	var modules []string
	Walk(root, func(dir string, entries []fs.DirEntry) {
		for _, entry := range entries {
			if entry.Name() == "go.mod" {
				modules = append(modules, dir)
			}
		}
	})
	return modules
}

// ModulePath returns the path of the module in dir, or "" if its go.mod cannot be read.
func ModulePath(dir string) string {
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	return modfile.ModulePath(data)
}

// RepositoryRoot returns the top of the git work tree around dir, or else dir.
func RepositoryRoot(dir string) string {
	if git := config.Nearest(dir, ".git"); git != "" {
		return filepath.Dir(git)
	}
	return dir
}
