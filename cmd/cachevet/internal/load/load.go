// Package load prepares packages for analysis: the user's own from source, and all others from the compiler's
// export data. It never has the user's own packages compiled.
package load

import (
	"context"
	"errors"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
)

// Request says what to load.
type Request struct {
	Dir      string
	Patterns []string
	Tags     string
	// Env adds to the go command's environment.
	Env    []string
	Config analyzer.Config
}

// Program is the packages of a request and all that they import.
type Program struct {
	Fset *token.FileSet
	// Named are the packages that the patterns match.
	Named []*Package
	// Source are the packages to type-check, each after those that it imports.
	Source []*Package
	// Warnings are the go command's, such as for a pattern that matches nothing.
	Warnings []string
}

// Package is one package of a program.
type Package struct {
	Path, Dir string
	// Module is nil for the standard library.
	Module  *analysis.Module
	Imports []*Package
	// Named says that a pattern matches the package, and Excluded that the configuration excludes all its files.
	Named, Excluded bool
	// Analysed says that the analyzer reads the package.
	Analysed bool
	// Types is set by [Load] for a package from export data, and by [Program.TypeCheck] for the others.
	Types *types.Package

	listed *listed
	files  []string
	// fromSource also holds for a dependency that imports an analysed package, whose types must exist only once.
	fromSource bool
	err        error
}

// Load lists the packages and reads the export data that they need.
func Load(ctx context.Context, r Request) (*Program, error) {
	const fields = "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,Standard,DepOnly,Module,Error"
	all, stderr, err := r.list(ctx, []string{"-deps", fields}, r.Patterns)
	if err != nil {
		return nil, err
	}
	program := &Program{Fset: token.NewFileSet()}
	for line := range strings.Lines(stderr) {
		if warning, ok := strings.CutPrefix(line, "go: warning: "); ok {
			program.Warnings = append(program.Warnings, strings.TrimSpace(warning))
		}
	}

	byPath := map[string]*Package{}
	for _, l := range all { // dependencies come first
		p := newPackage(l, r.Config, byPath)
		byPath[p.Path] = p
		if p.Named {
			program.Named = append(program.Named, p)
		}
	}
	exported := program.plan()

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return r.runCgo(ctx, program.Source, byPath) })
	group.Go(func() error { return r.readExports(ctx, program.Fset, exported, byPath) })
	return program, group.Wait()
}

func newPackage(l *listed, c analyzer.Config, byPath map[string]*Package) *Package {
	p := &Package{Path: l.ImportPath, Dir: l.Dir, Module: l.Module, Named: !l.DepOnly, listed: l, err: l.err()}
	p.files = inDir(l.Dir, slices.Concat(l.GoFiles, l.CgoFiles))
	p.Excluded = p.Named && len(p.files) > 0 && !slices.ContainsFunc(p.files, func(file string) bool { return !c.Excluded(file) })
	switch {
	case p.Path == "unsafe":
		p.Types = types.Unsafe
	case l.Module == nil && len(p.files) == 0:
		p.Analysed = p.Named // it is missing; if it is only imported, its importer will say so
	default:
		p.Analysed = analyzer.Reads(c, p.Path, l.Module, l.Standard)
	}
	p.fromSource = p.Analysed

	imports := l.Imports
	if len(l.CgoFiles) > 0 {
		imports = append(imports, "runtime/cgo", "syscall", "unsafe") // for the code that cgo writes
	}
	for _, path := range imports {
		if imported := byPath[path]; imported != nil { // nil for "C" and within an import cycle
			p.Imports = append(p.Imports, imported)
			p.fromSource = p.fromSource || imported.fromSource
		}
	}
	return p
}

func inDir(dir string, files []string) []string {
	for i, file := range files {
		if !filepath.IsAbs(file) {
			files[i] = filepath.Join(dir, file)
		}
	}
	return files
}

// plan fills Source with what the wanted packages need, and returns the paths whose export data they need.
func (program *Program) plan() (exported []string) {
	seen := map[*Package]bool{}
	var visit func(*Package)
	visit = func(p *Package) {
		if seen[p] {
			return
		}
		seen[p] = true
		if p.fromSource {
			for _, imported := range p.Imports {
				visit(imported)
			}
			program.Source = append(program.Source, p)
		} else if p.err == nil && p.Types == nil {
			exported = append(exported, p.Path)
		}
	}
	for _, p := range program.Named {
		if p.Analysed && !p.Excluded {
			visit(p)
		}
	}
	return exported
}

// runCgo replaces the files of each package that uses cgo with cgo's output, as go vet does.
func (r Request) runCgo(ctx context.Context, source []*Package, byPath map[string]*Package) error {
	var paths []string
	for _, p := range source {
		switch {
		case len(p.listed.CgoFiles) == 0 || p.err != nil:
		case p.Path == "command-line-arguments":
			paths = p.files // the go command takes no package beside files
		default:
			paths = append(paths, p.Path)
		}
	}
	compiled, err := r.listEach(ctx, []string{"-compiled", "-json=ImportPath,CompiledGoFiles,Error"}, paths)
	for _, l := range compiled {
		p := byPath[l.ImportPath]
		if p.err = l.err(); p.err == nil && len(l.CompiledGoFiles) == 0 {
			p.err = errors.New("cgo failed; go build says why")
		}
		p.files = inDir(p.Dir, l.CompiledGoFiles)
	}
	return err
}
