package analyzer_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
)

const generatedModule = "example.com/generated"

// A generatedPackage is one file, whose directory has the package's name.
type generatedPackage struct{ name, source string }

// A typeChecker checks programs in memory, since running the go command for each would take most of a test's time.
type typeChecker struct {
	standard types.Importer
	own      map[string]*types.Package
}

func newTypeChecker() *typeChecker {
	return &typeChecker{standard: importer.Default(), own: map[string]*types.Package{}}
}

func (c *typeChecker) Import(importPath string) (*types.Package, error) {
	if strings.HasPrefix(importPath, generatedModule) {
		return c.own[importPath], nil
	}
	return c.standard.Import(importPath)
}

// check returns a pass for each package. They must come after those that they import.
func (c *typeChecker) check(tb testing.TB, program []generatedPackage) []*analysis.Pass {
	tb.Helper()
	var passes []*analysis.Pass
	fset := token.NewFileSet()
	for _, p := range program {
		file, err := parser.ParseFile(fset, path.Join("/generated", p.name, p.name+".go"), p.source, parser.ParseComments)
		if err != nil {
			tb.Fatalf("%v in\n%s", err, p.source)
		}
		pass := &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Module: &analysis.Module{Path: generatedModule}, TypesInfo: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
			Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Implicits: map[ast.Node]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
		}}
		if pass.Pkg, err = (&types.Config{Importer: c}).Check(generatedModule+"/"+p.name, fset, pass.Files, pass.TypesInfo); err != nil {
			tb.Fatalf("%v in\n%s", err, p.source)
		}
		c.own[pass.Pkg.Path()], passes = pass.Pkg, append(passes, pass)
	}
	return passes
}

// linkPasses analyses the packages as one program.
func linkPasses(tb testing.TB, passes []*analysis.Pass) *analyzer.Result {
	tb.Helper()
	var units []*analyzer.Unit
	for _, pass := range passes {
		unit, err := analyzer.Compile(pass, analyzer.Config{})
		if err != nil {
			tb.Fatal(err)
		}
		units = append(units, unit)
	}
	result, err := analyzer.Link(units, analyzer.Config{}, nil, func(string) bool { return true })
	if err != nil {
		tb.Fatal(err)
	}
	return result
}
