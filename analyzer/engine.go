package analyzer

import (
	"encoding/json"
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/engine"
	"github.com/cachevet/cachevet/analyzer/report"
)

// This file is all that the front ends know of the engine.

// judgedFiles returns the files that get findings.
func judgedFiles(pass *analysis.Pass) []*ast.File { return engine.JudgedFiles(pass) }

func engineFacts() []analysis.Fact { return engine.FactTypes() }

// compileCode returns the engine's form of a package, encoded.
func compileCode(pass *analysis.Pass, c Config, directives []directive.Directive) ([]byte, error) {
	options := engine.Options{Strict: c.Strict, Scopes: c.Scopes, Forbidden: c.Forbidden, Versions: c.Versions, Directives: directives}
	for _, store := range c.Stores {
		custom, err := catalog.ParseCustom(store.Signature, store.Op, store.Remote)
		if err != nil {
			return nil, err
		}
		options.Stores = append(options.Stores, custom)
	}
	found, err := engine.Run(pass, options)
	if err != nil {
		return nil, err
	}
	code := packageCode{Findings: found.Findings}
	for i := range code.Findings {
		f := &code.Findings[i]
		f.Position, f.Package, f.Level = report.Locate(pass.Fset, f.Pos), pass.Pkg.Path(), report.Defect
		if len(f.Fixes) > 0 {
			f.Fix = report.Edits(pass.Fset, f.Fixes[0])
		}
		f.Pos, f.Fixes = 0, nil
	}
	for _, f := range found.Families {
		code.Families = append(code.Families, familyCode{f, f.Filled, f.Open, f.Class, f.Origins})
	}
	return json.Marshal(code)
}

type packageCode struct {
	Findings []report.Finding
	Families []familyCode
}

type familyCode struct {
	Family       report.Family
	Filled, Open bool
	Class        string
	Origins      []uint64
}

// linkCode returns what the units show together, each of which comes after those that it imports. If only is empty, they
// are a whole program. Otherwise more code may call them, and what the package of that path adds is all that is wanted.
func linkCode(units []*Unit, _ Config, only string) (report.Program, error) {
	var program report.Program
	for _, u := range units {
		if only != "" && u.Path != only {
			continue
		}
		var code packageCode
		if err := json.Unmarshal(u.code, &code); err != nil {
			return program, err
		}
		program.Findings = append(program.Findings, code.Findings...)
		for _, f := range code.Families {
			f.Family.Filled, f.Family.Open, f.Family.Class, f.Family.Origins = f.Filled, f.Open, f.Class, f.Origins
			program.Families = append(program.Families, f.Family)
		}
	}
	program.Families = report.Merge(program.Families)
	return program, nil
}
