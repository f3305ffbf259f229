// Package engine analyses one package: it evaluates the functions, groups their cache operations into
// families, runs the rules and exchanges facts with the packages around it.
package engine

import (
	"cmp"
	"errors"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/facts"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/fix"
	"github.com/cachevet/cachevet/analyzer/internal/flow"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Options are the user's settings that change what the engine sees.
type Options struct {
	Strict bool
	// Scopes, Forbidden and Versions add to the built-in words and fields.
	Scopes, Forbidden, Versions []string
	Stores                      []catalog.Custom
	Directives                  []directive.Directive
}

// FactTypes lists the facts that Run imports and exports.
func FactTypes() []analysis.Fact { return facts.Types() }

// Run analyses the package of pass, whose analyzer must declare FactTypes. It reports nothing itself.
func Run(pass *analysis.Pass, options Options) (*report.Package, error) {
	files := sortFiles(pass)
	if len(files.evaluated) == 0 {
		return &report.Package{}, nil
	}
	words := catalog.NewVocabulary(options.Scopes, options.Forbidden, options.Versions)
	declarations := newDeclarations(pass, options.Directives)
	var unreadable error
	evaluated := flow.Evaluate(flow.Input{
		Fset: pass.Fset, Package: pass.Pkg, Info: pass.TypesInfo, Files: files.evaluated,
		Words: words, Stores: options.Stores, Declared: declarations.of, DeclaredAt: declarations.at,
		Imported: func(object types.Object) *model.Summary {
			var fact facts.Summary
			if object.Pkg() == nil || !pass.ImportObjectFact(object, &fact) {
				return nil
			}
			summary, err := fact.Get()
			unreadable = errors.Join(unreadable, err)
			return summary
		},
	})
	if unreadable != nil {
		return nil, unreadable
	}

	entries, imports := importEntries(pass, files)
	families := family.Group(pass.Pkg.Path(), pass.Pkg.Name(), words, evaluated.Functions, entries)
	result := &report.Package{
		Findings: findings(pass, files, rules.Check(families, imports, options.Strict)),
		Families: families.Inventory(pass.Fset, files.isJudged),
	}
	for _, export := range evaluated.Exports {
		pass.ExportObjectFact(export.Object, facts.NewSummary(families.Publish(export.Summary, files.isJudged)))
	}
	if entries := families.Exported(); len(entries) > 0 {
		pass.ExportPackageFact(&facts.Entries{List: entries})
	}
	return result, nil
}

// importEntries returns the entries that the package's imports pass on, and which import passed whose.
func importEntries(pass *analysis.Pass, files fileSet) ([]family.Entry, []rules.Import) {
	var entries []family.Entry
	var imports []rules.Import
	seen := map[*types.Package]bool{}
	for _, file := range files.evaluated {
		for _, spec := range file.Imports {
			name := pass.TypesInfo.PkgNameOf(spec)
			var fact facts.Entries
			if name == nil || seen[name.Imported()] || !pass.ImportPackageFact(name.Imported(), &fact) {
				continue
			}
			seen[name.Imported()] = true
			imported := rules.Import{Pos: spec.Pos(), Packages: map[string]bool{}}
			for _, entry := range fact.List {
				imported.Packages[entry.Package] = true
			}
			entries, imports = append(entries, fact.List...), append(imports, imported)
		}
	}
	return family.Distinct(entries), imports
}

// findings keeps those in judged files, one for a rule at a position, in the order of the source.
func findings(pass *analysis.Pass, files fileSet, found []*rules.Finding) []report.Finding {
	type place struct {
		rule report.Rule
		pos  token.Pos
	}
	seen := map[place]bool{}
	var kept []report.Finding
	for _, finding := range found {
		// One call can reach two tiers of a store; an import can bring together several pairs.
		if at := (place{finding.Rule, finding.Pos}); files.isJudged(finding.Pos) && (!seen[at] || finding.Site == nil) {
			seen[at] = true
			finding.Fixes = fix.Suggest(pass, finding)
			kept = append(kept, finding.Finding)
		}
	}
	slices.SortStableFunc(kept, func(a, b report.Finding) int {
		x, y := pass.Fset.Position(a.Pos), pass.Fset.Position(b.Pos)
		return cmp.Or(cmp.Compare(x.Filename, y.Filename), cmp.Compare(x.Offset, y.Offset))
	})
	return kept
}
