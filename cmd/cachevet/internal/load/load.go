// Package load prepares packages for analysis, from source alone: nothing is compiled.
// Of a package that is only imported, it checks the declarations and no more.
package load

import (
	"context"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/goversion"
)

// Request says what to load.
type Request struct {
	Dir      string
	Patterns []string
	// Tags and Overlay are the go command's flags of those names.
	Tags, Overlay string
	// Env adds to the go command's environment.
	Env    []string
	Config analyzer.Config
	Cache  diskcache.Cache
}

// Program is the packages of a request and all that they import.
type Program struct {
	Fset *token.FileSet
	// All are the packages, each after those that it imports.
	All []*Package
	// Named are those that the patterns match.
	Named []*Package
	// Analysed are those that the analyzer reads, in the same order: the whole of the user's modules, since code
	// that the named packages never import may wire or evict their caches.
	Analysed []*Package
	Overlay  Overlay
	// Warnings are the go command's, such as for a pattern that matches nothing.
	Warnings []string

	byPath map[string]*Package
	cache  diskcache.Cache
	env    goEnv
	sizes  types.Sizes
	// cores bounds the work on declarations, which is spread over a goroutine for each package.
	cores    chan struct{}
	required func() []string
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
	// Needed says that a named package which is not excluded is this one or imports it, directly or not.
	Needed bool

	listed *listed
	files  []string
	// usesC says that the files import "C".
	usesC bool
	err   error
	// outline and declared give what importers see of the package, as text and as types.
	outline  func() *outline
	declared func() *declarations
}

// Load lists the packages. It reads none of their code.
func Load(ctx context.Context, r Request) (*Program, error) {
	env, err := r.goEnv(ctx)
	if err != nil {
		return nil, err
	}
	if r, err = r.keepCgoFiles(ctx, env); err != nil {
		return nil, err
	}
	program := &Program{
		Fset: token.NewFileSet(), byPath: map[string]*Package{}, cache: r.Cache, env: env,
		sizes: types.SizesFor("gc", env.GOARCH), cores: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	if program.Overlay, err = r.readOverlay(env.GOFLAGS); err != nil {
		return nil, err
	}
	all, warnings, err := r.listProgram(ctx, env)
	if err != nil {
		return nil, err
	}
	program.Warnings = warnings
	program.required = sync.OnceValue(program.requiredModules)

	for _, l := range all { // dependencies come first
		p := newPackage(l, r.Config, program.byPath)
		p.outline = sync.OnceValue(func() *outline { return program.readOutline(p) })
		p.declared = sync.OnceValue(func() *declarations { return program.checkDeclarations(p) })
		program.byPath[p.Path] = p
		program.All = append(program.All, p)
		if p.Named {
			program.Named = append(program.Named, p)
		}
	}
	program.plan()
	for _, p := range program.Analysed {
		if p.Module != nil {
			if err := goversion.Check(p.Module.Path, p.goVersion()); err != nil {
				return nil, err
			}
		}
	}
	return program, r.runCgo(ctx, program.Analysed)
}

func newPackage(l *listed, c analyzer.Config, byPath map[string]*Package) *Package {
	p := &Package{
		Path: l.ImportPath, Dir: l.Dir, Module: l.Module, Named: !l.DepOnly, listed: l, usesC: len(l.CgoFiles) > 0, err: l.err(),
	}
	p.setFiles(slices.Concat(l.GoFiles, l.CgoFiles))
	p.Excluded = (p.Named || l.Module != nil && l.Module.Main) && len(p.files) > 0 && !slices.ContainsFunc(p.files, func(file string) bool { return !c.Excluded(file) })
	switch {
	case p.Path == "unsafe":
	case len(p.files) == 0 && p.err != nil:
		p.Analysed = p.Named // it is missing; if it is only imported, its importers will say so
	default:
		p.Analysed = analyzer.Reads(c, p.Path, l.Module, l.Standard)
	}

	imports := l.Imports
	if p.usesC {
		imports = append(imports, "runtime/cgo", "syscall", "unsafe") // for the code that cgo writes
	}
	for _, path := range imports {
		if imported := byPath[path]; imported != nil && !slices.Contains(p.Imports, imported) { // nil for "C" and within an import cycle
			p.Imports = append(p.Imports, imported)
		}
	}
	return p
}

// Package returns the package with the path, or nil.
func (program *Program) Package(path string) *Package { return program.byPath[path] }

// Release frees the declarations. No package can be read or type-checked afterwards.
func (program *Program) Release() {
	program.Fset = nil
	for _, p := range program.All {
		p.outline, p.declared = nil, nil
	}
}

// Size is the number of the package's files.
func (p *Package) Size() int { return len(p.files) }

func (p *Package) setFiles(names []string) {
	p.files = nil
	for _, name := range names {
		p.files = append(p.files, inDir(p.Dir, name))
	}
}

// goVersion returns the language version that the package is written in, or "" for the latest.
func (p *Package) goVersion() string {
	switch {
	case p.Module == nil:
		return ""
	case p.Module.GoVersion == "":
		return "go1.16" // the go command's default
	}
	return "go" + p.Module.GoVersion
}

// imported returns the package that an import path in p's source stands for, or nil.
func (p *Package) imported(path string) *Package {
	if mapped, ok := p.listed.ImportMap[path]; ok {
		path = mapped
	}
	if i := slices.IndexFunc(p.Imports, func(imported *Package) bool { return imported.Path == path }); i >= 0 {
		return p.Imports[i]
	}
	return nil
}

// plan sets Needed and fills Analysed.
func (program *Program) plan() {
	for _, p := range slices.Backward(program.All) {
		if p.Needed = p.Needed || p.Named && p.Analysed && !p.Excluded; p.Needed {
			for _, imported := range p.Imports {
				imported.Needed = true
			}
		}
	}
	for _, p := range program.All {
		if p.Analysed {
			program.Analysed = append(program.Analysed, p)
		}
	}
}
