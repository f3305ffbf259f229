package load

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"strings"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/skeleton"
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
	Faults []Fault
}

// Source is the content of a package's files at one moment.
type Source struct {
	Package *Package
	// Key is a hash of all that the package's syntax and types depend on.
	Key   diskcache.Key
	files []skeleton.File
}

// Read reads the files once, so that an edit during the run cannot put a result under the wrong key.
func (program *Program) Read(p *Package) (*Source, error) {
	files, err := program.readFiles(p)
	if err != nil {
		return nil, err
	}
	return &Source{p, program.keyOf(p, files, p.Imports, ""), files}, nil
}

// TypeCheck parses and type-checks a whole package, against the declarations of its imports.
// It returns errors only if they are the package's own.
func (program *Program) TypeCheck(source *Source) (*Syntax, []error) {
	p := source.Package
	if p.err != nil {
		return nil, []error{p.err}
	}
	faults := faultsOf(p.Imports)
	syntax := &Syntax{Types: types.NewPackage(p.Path, p.listed.Name), Info: newInfo(), Sizes: program.sizes}
	var parseErrors []error
	for _, file := range source.files {
		parsed, err := parser.ParseFile(program.Fset, file.Name, file.Source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			parseErrors = append(parseErrors, err)
		}
		syntax.Files = append(syntax.Files, parsed)
	}
	if len(parseErrors) > 0 {
		return nil, parseErrors
	}

	var typeErrors []types.Error
	checker := types.Config{
		Importer: p, Sizes: syntax.Sizes, GoVersion: p.goVersion(), FakeImportC: p.usesC,
		Error: func(err error) {
			e, _ := errors.AsType[types.Error](err)
			typeErrors = append(typeErrors, e)
		},
	}
	_ = types.NewChecker(&checker, program.Fset, syntax.Types, syntax.Info).Files(syntax.Files) // collected above

	// What a faulty import should have declared is undefined, which cannot be told from a mistake in this package.
	if len(faults) == 0 {
		var own []error
		for _, e := range typeErrors {
			if !followsOn(e) {
				own = append(own, e)
			}
		}
		if len(own) > 0 {
			return nil, own
		}
	}
	syntax.skipUntyped(program.Fset, typeErrors)
	if len(syntax.Skipped)+len(typeErrors) > 0 {
		syntax.Faults = faults
	}
	return syntax, nil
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
