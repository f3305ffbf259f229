package analyzer

import (
	"go/ast"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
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

// TraceVariable is the environment variable that names a function whose trace a link prints to standard error.
const TraceVariable = "CACHEVET_TRACE"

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
	code := make([]*ir.Unit, len(units))
	var decoding errgroup.Group
	decoding.SetLimit(runtime.GOMAXPROCS(0))
	for i, u := range units {
		decoding.Go(func() (err error) {
			code[i], err = u.decoded()
			return err
		})
	}
	if err := decoding.Wait(); err != nil {
		return report.Program{}, err
	}
	options := engine.Options{
		Settings: rules.Settings{Strict: c.Strict, OneAudience: c.OneAudience, AcceptedTTL: c.AcceptedTTL()},
		Scopes:   c.Scopes, Forbidden: withPaths(c.Forbidden, code), Versions: withPaths(c.Versions, code), Only: only,
		Dump: os.Getenv(TraceVariable), Log: os.Stderr,
	}
	for _, store := range c.Stores {
		custom, err := catalog.ParseCustom(store.Signature, store.Op, store.Remote)
		if err != nil {
			return report.Program{}, err
		}
		options.Stores = append(options.Stores, custom)
	}
	return engine.Link(code, options), nil
}

// setCode has the code decoded on its first use, and shared by all links in this process.
func (u *Unit) setCode(code []byte) {
	u.code = code
	u.decoded = sync.OnceValues(func() (*ir.Unit, error) {
		decoded, err := ir.Decode(code)
		if err != nil {
			return nil, err
		}
		for _, f := range decoded.Funcs {
			f.Generated = f.Generated || u.Dependency // the user cannot edit either
		}
		return decoded, nil
	})
}

// withPaths also spells each "pkg.Type.Field" as the engine does, which knows a package by its path and not by its name.
func withPaths(fields []string, code []*ir.Unit) []string {
	spelt := slices.Clone(fields)
	for _, field := range fields {
		name, member, _ := strings.Cut(path.Base(field), ".")
		for _, u := range code {
			if strings.EqualFold(name, u.Name) && strings.Contains(member, ".") {
				spelt = append(spelt, ir.PackageName(u.Path)+"."+member)
			}
		}
	}
	return spelt
}
