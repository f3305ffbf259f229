package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/types"
	"os"
	"slices"
	"sync"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/goversion"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/skeleton"
)

// declarations are what importers see of a package. Their positions mean nothing.
type declarations struct {
	// types is nil if the package is missing.
	types *types.Package
	// faults explain the types that are invalid, here or in the imports that the declarations mention.
	faults []*Fault
}

// Fault is a package that is missing, or whose declarations have an error.
type Fault struct {
	Package *Package
	Err     error
}

// checkDeclarations makes out what it can: an error leaves only the declarations that it touches without a type.
func (program *Program) checkDeclarations(p *Package) *declarations {
	if p.Path == "unsafe" {
		return &declarations{types: types.Unsafe}
	}
	if len(p.files) == 0 {
		return &declarations{faults: []*Fault{{p, cmp.Or(p.err, errors.New("it has no Go files"))}}}
	}
	program.cores <- struct{}{}
	files, err := program.parseSkeleton(p)
	<-program.cores

	d := &declarations{types: types.NewPackage(p.Path, p.listed.Name), faults: p.awaitImports(files)}
	// After a faulty import and around C's names, errors are no news.
	explained := len(d.faults) > 0 || p.usesC
	checker := types.Config{
		Importer: p, Sizes: program.sizes, IgnoreFuncBodies: true, FakeImportC: p.usesC,
		Error: func(found error) {
			if e, ok := errors.AsType[types.Error](found); ok && err == nil && !explained && !e.Soft && !followsOn(e) {
				err = fmt.Errorf("%s: %s", e.Fset.Position(e.Pos).Filename, e.Msg)
			}
		},
	}
	program.cores <- struct{}{}
	_ = types.NewChecker(&checker, program.Fset, d.types, nil).Files(files) // collected above
	<-program.cores

	if err != nil {
		// The likeliest cause in a published package is a language that this binary does not know.
		tooNew := goversion.Check(p.Path, cmp.Or(p.goVersion(), program.env.GOVERSION))
		d.faults = append(d.faults, &Fault{p, cmp.Or(tooNew, p.err, err)})
	}
	return d
}

// parseSkeleton returns the files that could be read, and the first error.
func (program *Program) parseSkeleton(p *Package) (files []*ast.File, first error) {
	for _, name := range p.files {
		source, err := os.ReadFile(program.Overlay.Path(name))
		if err == nil {
			var file *ast.File
			file, err = parser.ParseFile(program.Fset, name, skeleton.Strip(source), parser.SkipObjectResolution)
			files = append(files, file)
		}
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			err = fmt.Errorf("%s: %s", name, list[0].Msg)
		}
		first = cmp.Or(first, err)
	}
	skeleton.Prune(files, p.nameOfImport)
	return files, first
}

func (p *Package) nameOfImport(path string) string {
	if imported := p.imported(path); imported != nil {
		return imported.listed.Name
	}
	return ""
}

// importsOf returns the packages that the files import, each once.
func (p *Package) importsOf(files []*ast.File) []*Package {
	var imports []*Package
	for _, file := range files {
		for _, spec := range file.Imports {
			if imported := p.imported(skeleton.ImportPath(spec)); imported != nil && !slices.Contains(imports, imported) {
				imports = append(imports, imported)
			}
		}
	}
	return imports
}

// awaitImports has the declarations of the files' imports checked, all at once, and returns their faults.
func (p *Package) awaitImports(files []*ast.File) []*Fault {
	imports := p.importsOf(files)
	var checking sync.WaitGroup
	for _, imported := range imports {
		checking.Go(func() { imported.declared() })
	}
	checking.Wait()
	var faults []*Fault
	for _, imported := range imports {
		for _, fault := range imported.declared().faults {
			if !slices.Contains(faults, fault) {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// Import implements [types.Importer] for the import paths in the package's source.
func (p *Package) Import(path string) (*types.Package, error) {
	imported := p.imported(path)
	if imported == nil {
		return nil, errors.New("import cycle")
	}
	d := imported.declared()
	if d.types == nil {
		return nil, d.faults[0].Err
	}
	return d.types, nil
}
