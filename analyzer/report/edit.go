package report

import (
	"cmp"
	"go/token"

	"golang.org/x/tools/go/analysis"
)

// Edit replaces the bytes from Start to End of a file.
type Edit struct {
	File       string
	Start, End int
	Text       string
	// Size is that of the file as it was analysed.
	Size int
}

// Edits returns the edits of a fix, or none if it touches text that is not the user's, such as cgo's output.
func Edits(fset *token.FileSet, suggested analysis.SuggestedFix) []Edit {
	var edits []Edit
	for _, e := range suggested.TextEdits {
		file := fset.File(e.Pos)
		if file.Name() != fset.Position(e.Pos).Filename {
			return nil
		}
		edits = append(edits, Edit{file.Name(), file.Offset(e.Pos), file.Offset(cmp.Or(e.End, e.Pos)), string(e.NewText), file.Size()})
	}
	return edits
}
