package analyzer

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/engine"
	"github.com/cachevet/cachevet/analyzer/report"
)

// report applies the ignores, the settings and the baseline, and reports what remains.
func (e *evaluation) report(pass *analysis.Pass, accepted baseline.Baseline) *Result {
	findings, unused := directive.Silence(pass.Fset, e.directives, inSourceOrder(pass.Fset, e.found.Findings))
	findings = append(findings, e.directiveFindings(pass, unused)...)
	findings = slices.DeleteFunc(findings, func(f report.Finding) bool {
		return !e.config.Enabled(f.Rule) || !e.config.Keeps(f.Level) || e.config.Excluded(pass.Fset.Position(f.Pos).Filename)
	})

	result := &Result{Families: slices.DeleteFunc(slices.Clone(e.found.Families), e.excludedFamily)}
	result.Findings, result.Accepted = accepted.Split(pass.Pkg.Path(), inSourceOrder(pass.Fset, findings))
	for _, f := range result.Findings {
		pass.Report(analysis.Diagnostic{
			Pos:            f.Pos,
			Category:       string(f.Rule),
			Message:        fmt.Sprintf("%s: %s", f.Rule, f.Message),
			SuggestedFixes: f.Fixes,
		})
	}
	return result
}

// inSourceOrder sorts by file name, since the order of token.Pos across files depends on the driver.
func inSourceOrder(fset *token.FileSet, findings []report.Finding) []report.Finding {
	return slices.SortedFunc(slices.Values(findings), func(a, b report.Finding) int {
		return cmp.Or(
			cmp.Compare(fset.Position(a.Pos).Filename, fset.Position(b.Pos).Filename),
			cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message),
		)
	})
}

// excludedFamily reports whether the package uses the family in excluded files only.
func (e *evaluation) excludedFamily(f report.Family) bool {
	sites := slices.Concat(f.Reads, f.Writes, f.Evictions)
	return len(sites) > 0 && !slices.ContainsFunc(sites, func(s report.Site) bool { return !e.config.Excluded(s.File) })
}

// directiveFindings covers malformed directives, malformed tags and unused ignores.
func (e *evaluation) directiveFindings(pass *analysis.Pass, unused []directive.Directive) []report.Finding {
	problems := slices.Clone(e.malformed)
	for _, d := range unused {
		if e.config.Enabled(report.Rule(d.Argument)) {
			message := fmt.Sprintf("ignore silences no %s finding; remove it", d.Argument)
			problems = append(problems, directive.Problem{Pos: d.Pos, Message: message})
		}
	}
	for field := range inspector.All[*ast.Field](pass.ResultOf[inspect.Analyzer].(*inspector.Inspector)) {
		if problem, bad := directive.CheckTag(field); bad {
			problems = append(problems, problem)
		}
	}

	var findings []report.Finding
	for _, file := range engine.JudgedFiles(pass) {
		for _, p := range problems {
			if file.FileStart <= p.Pos && p.Pos <= file.FileEnd {
				findings = append(findings, report.Finding{
					Rule: report.Directive, Pos: p.Pos, Message: p.Message, Function: functionAt(pass.TypesInfo, file, p.Pos),
				})
			}
		}
	}
	return findings
}

// functionAt names the function around pos as findings do, as in "Service.Card".
func functionAt(info *types.Info, file *ast.File, pos token.Pos) string {
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok || pos < function.Pos() || pos >= function.End() {
			continue
		}
		if function.Recv == nil {
			return function.Name.Name
		}
		receiver := info.TypeOf(function.Recv.List[0].Type)
		if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
			receiver = pointer.Elem()
		}
		return types.Unalias(receiver).(*types.Named).Obj().Name() + "." + function.Name.Name
	}
	return ""
}
