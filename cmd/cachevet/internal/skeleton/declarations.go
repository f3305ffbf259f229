package skeleton

import (
	"go/ast"
	"go/token"
	"iter"
)

// declarations yields each top-level name with the syntax that declares it. A method goes under the name of its type.
// A constant comes with its whole group, which may give it its value and type.
// A variable that states its type loses its initial value.
func declarations(file *ast.File) iter.Seq2[string, ast.Node] {
	return func(yield func(string, ast.Node) bool) {
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				if !yield(owner(decl), decl) {
					return
				}
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					names, node := declared(decl, spec)
					for _, name := range names {
						if name.Name != "_" && !yield(name.Name, node) {
							return
						}
					}
				}
			}
		}
	}
}

func declared(group *ast.GenDecl, spec ast.Spec) ([]*ast.Ident, ast.Node) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}, spec
	case *ast.ValueSpec:
		if group.Tok == token.CONST {
			return spec.Names, group
		}
		if spec.Type != nil {
			spec.Values = nil
		}
		return spec.Names, spec
	}
	return nil, nil
}

// owner returns the name of a function, or of a method's type.
func owner(function *ast.FuncDecl) string {
	if function.Recv != nil && len(function.Recv.List) > 0 {
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return function.Name.Name
}

// mentions calls found for each name that a declaration may refer to, with the member that follows it after a dot.
func mentions(node ast.Node, found func(name, member string)) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			found(node.Name, "")
		case *ast.Field:
			mentions(node.Type, found)
			return false
		case *ast.FuncDecl:
			if node.Recv != nil {
				mentions(node.Recv, found)
			}
			mentions(node.Type, found)
			return false
		case *ast.SelectorExpr:
			if name, ok := node.X.(*ast.Ident); ok {
				found(name.Name, node.Sel.Name)
			} else {
				mentions(node.X, found)
			}
			return false
		}
		return true
	})
}
