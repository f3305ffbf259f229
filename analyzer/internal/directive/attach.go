package directive

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// layout finds the code that a comment annotates.
type layout struct {
	file  *ast.File
	lines *token.File
	// targets are the declarations, fields and statements, outer ones before those inside them.
	targets []ast.Node
	// firstCode is where the code of each line starts, near enough to tell whether a comment trails it.
	firstCode map[int]token.Pos
}

func newLayout(fset *token.FileSet, file *ast.File) *layout {
	l := &layout{file: file, lines: fset.File(file.FileStart), firstCode: map[int]token.Pos{}}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.BlockStmt:
		case ast.Decl, ast.Spec, *ast.Field, ast.Stmt:
			l.targets = append(l.targets, node)
		}
		for _, pos := range []token.Pos{node.Pos(), node.End() - 1} {
			if first, seen := l.firstCode[l.line(pos)]; !seen || pos < first {
				l.firstCode[l.line(pos)] = pos
			}
		}
		return true
	})
	return l
}

func (l *layout) line(pos token.Pos) int { return l.lines.PositionFor(pos, false).Line }

func (l *layout) attach(d *Directive, info *types.Info) error {
	target := l.target(d.Pos)
	if target == nil {
		return fmt.Errorf("%s annotates nothing; put it above or after a declaration, field or statement", d.Kind)
	}
	d.From, d.To = target.Pos(), target.End()
	for _, name := range declaredNames(target) {
		if object := info.Defs[name]; object != nil {
			d.Objects = append(d.Objects, object)
		}
	}
	return nil
}

func (l *layout) target(comment token.Pos) ast.Node {
	if comment < l.file.Package {
		return nil
	}
	line := l.line(comment)
	if first, ok := l.firstCode[line]; ok && first < comment {
		if starting := l.first(func(n ast.Node) bool { return l.line(n.Pos()) == line }); starting != nil {
			return starting
		}
		if ending := l.first(func(n ast.Node) bool { return l.line(n.End()-1) == line }); ending != nil {
			return ending
		}
		return l.enclosing(comment)
	}

	var parent ast.Node = l.file
	ast.Inspect(l.file, func(node ast.Node) bool {
		if _, isComment := node.(*ast.CommentGroup); node == nil || isComment || !contains(node, comment) {
			return false
		}
		parent = node
		return true
	})
	switch parent.(type) {
	case *ast.File, *ast.GenDecl, *ast.FieldList, *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		return l.first(func(n ast.Node) bool { return n.Pos() > comment && n.End() <= parent.End() })
	}
	return l.enclosing(comment) // between the lines of an expression
}

func (l *layout) first(match func(ast.Node) bool) ast.Node {
	if i := slices.IndexFunc(l.targets, match); i >= 0 {
		return l.targets[i]
	}
	return nil
}

func (l *layout) enclosing(pos token.Pos) ast.Node {
	for _, target := range slices.Backward(l.targets) {
		if contains(target, pos) {
			return target
		}
	}
	return nil
}

func contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// declaredNames returns the identifiers that node may define.
func declaredNames(node ast.Node) []*ast.Ident {
	var names []*ast.Ident
	switch node := node.(type) {
	case *ast.FuncDecl:
		names = append(names, node.Name)
	case *ast.TypeSpec:
		names = append(names, node.Name)
	case *ast.ValueSpec:
		names = node.Names
	case *ast.DeclStmt:
		names = declaredNames(node.Decl)
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			names = append(names, declaredNames(spec)...)
		}
	case *ast.AssignStmt:
		names = identifiers(node.Lhs...)
	case *ast.Field:
		if names = node.Names; names == nil {
			names = identifiers(node.Type) // an embedded field is defined by its type's name
		}
	}
	return names
}

func identifiers(expressions ...ast.Expr) []*ast.Ident {
	var names []*ast.Ident
	for _, expression := range expressions {
		for node := range ast.Preorder(expression) {
			if name, ok := node.(*ast.Ident); ok {
				names = append(names, name)
			}
		}
	}
	return names
}
