package analyzer

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/report"
)

func (l *linked) report(pass *analysis.Pass) {
	files := map[string]*token.File{}
	for _, file := range pass.Files {
		lines := pass.Fset.File(file.FileStart)
		files[lines.Name()] = lines
	}
	for _, f := range l.Findings {
		pass.Report(analysis.Diagnostic{
			Pos:            place(pass.Fset, files[f.Position.File], f.Position),
			Category:       string(f.Rule),
			Message:        f.Text(),
			SuggestedFixes: suggest(files, f.Fix),
		})
	}
	for _, message := range l.unmatched {
		pass.Report(analysis.Diagnostic{Pos: l.clause, Category: "configuration", Message: message})
	}
}

// place returns a position that the driver will print as at. file is nil unless it is one of the pass's own.
func place(fset *token.FileSet, file *token.File, at report.Position) token.Pos {
	column := max(at.Column, 1)
	if file != nil && at.Line >= 1 && at.Line <= file.LineCount() {
		if pos := file.LineStart(at.Line) + token.Pos(column-1); report.Locate(fset, pos) == at {
			return pos
		}
	}
	// The driver may never have parsed the file. One of empty lines stands in for it.
	lines := make([]int, max(at.Line, 1))
	for i := range lines {
		lines[i] = i
	}
	standIn := fset.AddFile(at.File, -1, len(lines)+column)
	standIn.SetLines(lines)
	return standIn.Pos(len(lines) - 1 + column - 1)
}

// suggest offers a fix only if all of it lies in the pass's own files, which are all that a driver may rewrite.
func suggest(files map[string]*token.File, fix []report.Edit) []analysis.SuggestedFix {
	if len(fix) == 0 {
		return nil
	}
	suggested := analysis.SuggestedFix{Message: "Mend the key"}
	for _, edit := range fix {
		file := files[edit.File]
		if file == nil {
			return nil
		}
		suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{
			Pos: file.Pos(edit.Start), End: file.Pos(edit.End), NewText: []byte(edit.Text),
		})
	}
	return []analysis.SuggestedFix{suggested}
}
