package analyzer

import (
	"go/ast"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/engine"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/lower"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/report"
)

// This file is all that the front ends know of the engine.

// judgedFiles returns the files that get findings.
func judgedFiles(pass *analysis.Pass) []*ast.File {
	return slices.DeleteFunc(sourceFiles(pass), lower.IsGenerated)
}

// compileCode returns the engine's form of a package, encoded.
func compileCode(pass *analysis.Pass, directives []directive.Directive) ([]byte, error) {
	in := lower.Input{Fset: pass.Fset, Package: pass.Pkg, Info: pass.TypesInfo, Files: sourceFiles(pass), Directives: directives}
	if pass.Module != nil {
		in.Module = pass.Module.Path
	}
	return lower.Package(in).Encode()
}

// linkCode returns what the units show together, each of which comes after those that it imports. If only is empty, they
// are a whole program. Otherwise more code may call them, and what the package of that path adds is all that is wanted.
func linkCode(units []*Unit, c Config, only string) (report.Program, error) {
	options := engine.Options{
		Settings: rules.Settings{Strict: c.Strict, OneAudience: c.OneAudience, AcceptedTTL: c.AcceptedTTL()},
		Scopes:   c.Scopes, Forbidden: c.Forbidden, Versions: c.Versions, Only: only,
		Dump: os.Getenv("CACHEVET_TRACE"), Log: os.Stderr,
	}
	for _, store := range c.Stores {
		custom, err := catalog.ParseCustom(store.Signature, store.Op, store.Remote)
		if err != nil {
			return report.Program{}, err
		}
		options.Stores = append(options.Stores, custom)
	}
	code := make([]*ir.Unit, len(units))
	for i, u := range units {
		var err error
		if code[i], err = ir.Decode(u.code); err != nil {
			return report.Program{}, err
		}
		for _, f := range code[i].Funcs {
			f.Generated = f.Generated || u.Dependency // the user cannot edit either
		}
	}
	return engine.Link(code, options), nil
}
