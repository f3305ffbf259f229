package workspace

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// SourceFiles returns the Go files in or below root, whatever their build tags, but for tests.
func SourceFiles(root string) []string {
	var files []string
	Walk(root, func(dir string, entries []fs.DirEntry) {
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !hidden(name) {
				files = append(files, filepath.Join(dir, name))
			}
		}
	})
	return files
}

// Programs returns the directories of the workspace's main packages that need no build tag.
func (w Workspace) Programs() []string {
	var programs []string
	for _, module := range w.Modules {
		nested := slices.DeleteFunc(ModulesBelow(module), func(dir string) bool { return dir == module })
		decided := map[string]bool{}
		for _, name := range SourceFiles(module) {
			dir := filepath.Dir(name)
			if decided[dir] || slices.ContainsFunc(nested, func(other string) bool { return within(other, dir) }) {
				continue
			}
			if file := built(name); file != nil {
				decided[dir] = true
				if file.Name.Name == "main" {
					programs = append(programs, dir)
				}
			}
		}
	}
	return programs
}

// built returns the package clause of a file that a plain build takes, or nil.
func built(name string) *ast.File {
	if matches, err := build.Default.MatchFile(filepath.Split(name)); err != nil || !matches {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.PackageClauseOnly)
	if err != nil {
		return nil
	}
	return file
}

func within(parent, dir string) bool {
	relative, err := filepath.Rel(parent, dir)
	return err == nil && filepath.IsLocal(relative)
}
