package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/goversion"
)

// declarations are what importers see of a package. Their positions mean nothing.
type declarations struct {
	// types is nil if the package is missing.
	types *types.Package
	// faults explain the types that are invalid, here or in the imports that the declarations mention.
	faults []Fault
}

// Fault is a package that is missing, or whose declarations have an error.
type Fault struct{ Path, Message string }

// checkDeclarations makes out what it can: an error leaves only the declarations that it touches without a type.
func (program *Program) checkDeclarations(p *Package) *declarations {
	if p.Path == "unsafe" {
		return &declarations{types: types.Unsafe}
	}
	if len(p.files) == 0 {
		return &declarations{faults: []Fault{{p.Path, cmp.Or(p.err, errors.New("it has no Go files")).Error()}}}
	}
	o := p.outline()
	d := &declarations{types: types.NewPackage(p.Path, p.listed.Name), faults: faultsOf(o.imports)}
	program.cores <- struct{}{}
	defer func() { <-program.cores }()

	var files []*ast.File
	for _, file := range o.Files {
		syntax, _ := parser.ParseFile(program.Fset, file.Name, file.Source, parser.SkipObjectResolution) // o.err has it
		files = append(files, syntax)
	}
	err := o.err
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
	_ = types.NewChecker(&checker, program.Fset, d.types, nil).Files(files) // collected above
	if err != nil {
		// The likeliest cause in a published package is a language that this binary does not know.
		tooNew := goversion.Check(p.Path, cmp.Or(p.goVersion(), program.env.GOVERSION))
		d.faults = append(d.faults, Fault{p.Path, cmp.Or(tooNew, p.err, err).Error()})
	}
	return d
}

// faultsOf has the declarations of the packages checked, and returns their faults.
func faultsOf(imports []*Package) []Fault {
	var faults []Fault
	for _, d := range atOnce(imports, func(imported *Package) *declarations { return imported.declared() }) {
		for _, fault := range d.faults {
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
		return nil, errors.New(d.faults[0].Message)
	}
	return d.types, nil
}
