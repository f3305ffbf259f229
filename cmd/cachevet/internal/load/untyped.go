package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/cachevet/cachevet/analyzer/report"
)

// Skipped is a function or a variable's initial value that cannot be analysed.
type Skipped struct {
	Name     string
	Position report.Position
}

// skipUntyped removes the code that has an error or an unknown type, so that the rest can be analysed.
// Such a function is left without a body, like one that is written in assembly.
func (s *Syntax) skipUntyped(fset *token.FileSet, errs []types.Error) {
	unfit := func(node ast.Node) bool {
		return slices.ContainsFunc(errs, func(e types.Error) bool { return node.Pos() <= e.Pos && e.Pos < node.End() }) || s.untyped(node)
	}
	for _, file := range s.Files {
		for _, decl := range file.Decls {
			function, ok := decl.(*ast.FuncDecl)
			if !ok || function.Body == nil || !unfit(function.Body) && s.typed(function.Name) {
				continue
			}
			s.Skipped = append(s.Skipped, Skipped{function.Name.Name, report.Locate(fset, function.Pos())})
			// Its directives would seem to annotate nothing.
			file.Comments = slices.DeleteFunc(file.Comments, func(c *ast.CommentGroup) bool {
				return c == function.Doc || function.Pos() <= c.Pos() && c.Pos() < function.End()
			})
			function.Body = nil
		}
	}
	s.Info.InitOrder = slices.DeleteFunc(s.Info.InitOrder, func(init *types.Initializer) bool {
		if !unfit(init.Rhs) && !slices.ContainsFunc(init.Lhs, func(v *types.Var) bool { return !known(v.Type()) }) {
			return false
		}
		s.Skipped = append(s.Skipped, Skipped{init.Lhs[0].Name(), report.Locate(fset, init.Lhs[0].Pos())})
		return true
	})
}

// untyped looks for what the type checker passes over in silence: the use of a name whose own type is invalid.
func (s *Syntax) untyped(code ast.Node) (found bool) {
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			found = found || !s.typed(node)
		case *ast.SelectorExpr:
			found = found || s.Info.Uses[node.Sel] == nil
		case *ast.CallExpr, *ast.IndexExpr, *ast.StarExpr, *ast.CompositeLit:
			found = found || !known(s.Info.Types[node.(ast.Expr)].Type)
		}
		return !found
	})
	return found
}

func (s *Syntax) typed(name *ast.Ident) bool {
	switch object := s.Info.ObjectOf(name).(type) {
	case *types.Var, *types.Const, *types.TypeName, *types.Func:
		return known(object.Type())
	}
	return true
}

// known looks no further than a name: a struct can be used although one of its fields has no type.
func known(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case nil:
		return false
	case *types.Map:
		return known(t.Key()) && known(t.Elem())
	case interface{ Elem() types.Type }:
		return known(t.Elem())
	case *types.Signature:
		return known(t.Params()) && known(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			if !known(v.Type()) {
				return false
			}
		}
		return true
	default:
		return t.Underlying() != types.Typ[types.Invalid]
	}
}
