// Package skeleton reduces Go source to what decides the types of a package's exported names.
// That is a small part of most packages, and mentions only about half of their imports.
package skeleton

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strconv"
)

// File is the content of a Go file.
type File struct {
	Name   string
	Source []byte
}

// Package is the skeleton of a package. It stays the same when only bodies, comments or unexported helpers change.
type Package struct {
	Files []File
	// Imports are the paths that the files still import.
	Imports []string
}

// Of returns the skeleton of a package's files. nameOf gives the name of an imported package, or "" if it is not known.
// With the first syntax error it returns what it could make out.
func Of(files []File, nameOf func(path string) string) (skeleton Package, first error) {
	fset := token.NewFileSet()
	stripped := make([][]byte, len(files))
	syntax := make([]*ast.File, len(files))
	for i, file := range files {
		var err error
		stripped[i] = strip(file.Source)
		syntax[i], err = parser.ParseFile(fset, file.Name, stripped[i], parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok && first == nil {
			first = fmt.Errorf("%s: %s", file.Name, list[0].Msg) // its line is not the file's
		}
	}
	prune(syntax, nameOf)
	for i, file := range syntax {
		if len(file.Decls) > 0 {
			skeleton.Files = append(skeleton.Files, File{fset.File(file.FileStart).Name(), render(fset, file, stripped[i])})
		}
		for _, spec := range file.Imports {
			skeleton.Imports = append(skeleton.Imports, importPath(spec))
		}
	}
	slices.Sort(skeleton.Imports)
	skeleton.Imports = slices.Compact(skeleton.Imports)
	return skeleton, first
}

// render cuts the file's declarations out of its source, one to a line.
func render(fset *token.FileSet, file *ast.File, source []byte) []byte {
	lines := fset.File(file.FileStart)
	out := make([]byte, 0, len(source))
	add := func(keyword string, node ast.Node) {
		from := lines.Offset(node.Pos())
		out = append(append(append(out, keyword...), source[from:max(from, lines.Offset(node.End()))]...), '\n')
	}
	add("package ", file.Name)
	for _, decl := range file.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok != token.CONST {
			for _, spec := range group.Specs {
				add(group.Tok.String()+" ", spec)
			}
		} else {
			add("", decl)
		}
	}
	return out
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser reports a bad literal
	return path
}
