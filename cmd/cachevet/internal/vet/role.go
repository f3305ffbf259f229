package vet

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/cachevet/cachevet/internal/workspace"
)

// cacheIgnoresRole reports whether the go command caches a package's result under one key, whether it was named or
// only imported. There, "go vet ./app" stores a silent result for lib, and "go vet ./..." then replays the silence.
func cacheIgnoresRole() bool {
	return version.Compare(os.Getenv("GOVERSION"), "go1.27.3") < 0
}

// mayBeReusedAsRoot reports whether the result for a dependency must hold its findings.
//
// A package with tests is exempt: when it is named, go vet analyses it together with its tests, under another key,
// and findings here would be printed twice.
func mayBeReusedAsRoot(unit *unitchecker.Config) bool {
	if !cacheIgnoresRole() || unit.ModulePath == "" || unit.ModuleVersion != "" {
		return false
	}
	if slices.ContainsFunc(unit.GoFiles, isTestFile) {
		return true
	}
	entries, _ := os.ReadDir(unit.Dir) // when in doubt, report
	return !alwaysHasTests(unit.Dir, entries)
}

// hashTestedDirectories makes the exemption part of the cache key. Otherwise the silent result of a package
// would be replayed once its last test is deleted.
func hashTestedDirectories(id io.Writer, dir string) error {
	w, err := workspace.Find(dir)
	if err != nil {
		return err
	}
	for _, module := range w.Modules {
		workspace.Walk(module, func(dir string, entries []fs.DirEntry) {
			if alwaysHasTests(dir, entries) {
				fmt.Fprintln(id, strings.TrimPrefix(dir, w.Root))
			}
		})
	}
	return nil
}

// alwaysHasTests reports whether dir has a test inside its package whatever the build tags, which are in no cache key.
func alwaysHasTests(dir string, entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if !isTestFile(entry.Name()) {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || strings.HasSuffix(file.Name.Name, "_test") || hasBuildConstraint(file) {
			return false
		}
		matches, err := build.Default.MatchFile(dir, entry.Name()) // suffixes such as _windows
		return err == nil && matches
	})
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

func hasBuildConstraint(file *ast.File) bool {
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if constraint.IsGoBuild(comment.Text) || constraint.IsPlusBuild(comment.Text) {
				return true
			}
		}
	}
	return false
}
