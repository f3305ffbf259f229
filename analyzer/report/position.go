package report

import (
	"cmp"
	"go/token"
)

// Position is a place in a file. Unlike a [token.Pos], it means the same in every process.
type Position struct {
	// File is the path as the driver gave it, usually absolute.
	File string `json:"file"`
	Line int    `json:"line"`
	// Column counts bytes from 1.
	Column int `json:"column"`
}

// Locate resolves pos. It follows //line comments, so code that cgo rewrote is found in the user's file.
func Locate(fset *token.FileSet, pos token.Pos) Position {
	p := fset.Position(pos)
	return Position{p.Filename, p.Line, p.Column}
}

// Compare orders positions by file name, and then as they lie in the file.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.File, other.File), cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}
