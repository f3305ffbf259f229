package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"os"
	"strings"
)

// Syntax is a type-checked package. It is large, so a driver should drop it after the package's analysis.
type Syntax struct {
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
	Sizes types.Sizes
	// Skipped are the functions and variables whose code was removed, since a type in it is not known.
	Skipped []Skipped
	// Faults are the imported packages that are to blame. If there are none, the unknown types are C's.
	Faults []*Fault
}

// TypeCheck parses and type-checks a whole package. It returns errors only if they are the package's own.
func (program *Program) TypeCheck(p *Package) (*Syntax, []error) {
	syntax := &Syntax{Types: types.NewPackage(p.Path, p.listed.Name), Info: newInfo(), Sizes: program.sizes}
	errs := program.typeCheck(p, syntax)
	d := &declarations{types: syntax.Types, faults: syntax.Faults}
	if len(errs) > 0 {
		syntax, d.faults = nil, []*Fault{{p, errs[0]}}
	}
	p.declared = func() *declarations { return d } // facts are kept by object
	return syntax, errs
}

func (program *Program) typeCheck(p *Package, syntax *Syntax) []error {
	var parseErrors []error
	for _, name := range p.files {
		source, err := os.ReadFile(program.Overlay.Path(name))
		if err == nil {
			var file *ast.File
			file, err = parser.ParseFile(program.Fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
			syntax.Files = append(syntax.Files, file)
		}
		if err != nil {
			parseErrors = append(parseErrors, err)
		}
	}
	faults := p.awaitImports(syntax.Files)
	var typeErrors []types.Error
	checker := types.Config{
		Importer: p, Sizes: syntax.Sizes, GoVersion: p.goVersion(), FakeImportC: p.usesC,
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			typeErrors = append(typeErrors, e)
		},
	}
	_ = types.NewChecker(&checker, program.Fset, syntax.Types, syntax.Info).Files(syntax.Files) // collected above

	// Each kind of error causes many of the next.
	switch {
	case p.err != nil:
		return []error{p.err}
	case len(parseErrors) > 0:
		return parseErrors
	}
	// What a faulty import should have declared is undefined, which cannot be told from a mistake in this package.
	if len(faults) == 0 {
		var own []error
		for _, e := range typeErrors {
			if !followsOn(e) {
				own = append(own, e)
			}
		}
		if len(own) > 0 {
			return own
		}
	}
	syntax.skipUntyped(program.Fset, typeErrors)
	if len(syntax.Skipped)+len(typeErrors) > 0 {
		syntax.Faults = faults
	}
	return nil
}

// followsOn reports whether the error only repeats that some type is not known. go/types tells them in this way too.
func followsOn(e types.Error) bool {
	return strings.Index(e.Msg, "invalid type") > 0 || strings.Index(e.Msg, "invalid operand") > 0
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}
