package load

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"

	"golang.org/x/tools/go/gcexportdata"
)

// Syntax is a type-checked package. It is large, so a driver should drop it after the package's analysis.
type Syntax struct {
	Files []*ast.File
	Info  *types.Info
	Sizes types.Sizes
}

// readExports reads all export data before any type-checking starts: one package's data adds objects to the
// packages that it mentions, which is not safe while those are in use.
func (r Request) readExports(ctx context.Context, fset *token.FileSet, paths []string, byPath map[string]*Package) error {
	exports, err := r.listEach(ctx, []string{"-export", "-json=ImportPath,Export,Error,DepsErrors"}, paths)
	known := map[string]*types.Package{}
	for _, l := range exports {
		p := byPath[l.ImportPath]
		if l.Export == "" {
			p.err = cmp.Or(l.err(), errors.New("it does not compile"))
			continue
		}
		p.Types, p.err = readExport(fset, known, l)
	}
	return err
}

func readExport(fset *token.FileSet, known map[string]*types.Package, l *listed) (*types.Package, error) {
	file, err := os.Open(l.Export)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(bufio.NewReader(file)) //nolint:staticcheck // before Go 1.28, go list names an archive
	if err != nil {
		return nil, err
	}
	pkg, err := gcexportdata.Read(data, fset, known, l.ImportPath)
	if err != nil {
		return nil, fmt.Errorf("%w; build cachevet with the Go release that builds this code", err)
	}
	return pkg, nil
}

// TypeCheck parses and type-checks a package of Source, after those that it imports.
// Even with errors it leaves what types it could make out, so that importers can be checked.
func (program *Program) TypeCheck(p *Package) (*Syntax, []error) {
	var listErrors, parseErrors, typeErrors []error
	if p.err != nil {
		listErrors = []error{p.err}
	}
	syntax := &Syntax{Info: newInfo(), Sizes: types.SizesFor("gc", build.Default.GOARCH)}
	for _, name := range p.files {
		file, err := parser.ParseFile(program.Fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			parseErrors = append(parseErrors, err)
		}
		if file != nil {
			syntax.Files = append(syntax.Files, file)
		}
	}

	checker := types.Config{
		Importer:         p,
		Sizes:            syntax.Sizes,
		IgnoreFuncBodies: !p.Analysed,
		Error:            func(err error) { typeErrors = append(typeErrors, err) },
	}
	if p.Module != nil {
		checker.GoVersion = "go" + cmp.Or(p.Module.GoVersion, "1.16") // the go command's default
	}
	p.Types = types.NewPackage(p.Path, p.listed.Name)
	_ = types.NewChecker(&checker, program.Fset, p.Types, syntax.Info).Files(syntax.Files) // collected above

	// Each kind of error causes many of the next.
	for _, errs := range [][]error{listErrors, parseErrors, typeErrors} {
		if len(errs) > 0 {
			return nil, errs
		}
	}
	return syntax, nil
}

// Import implements [types.Importer] for the import paths in the package's source.
func (p *Package) Import(path string) (*types.Package, error) {
	path = cmp.Or(p.listed.ImportMap[path], path)
	for _, imported := range p.Imports {
		if imported.Path != path {
			continue
		}
		if imported.Types == nil {
			return nil, imported.err
		}
		return imported.Types, nil
	}
	return nil, errors.New("import cycle")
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
