// Package fix rewrites a key where that is safe: the store is in process and private to its package, and
// one expression makes every key of the family. A remote key is never rewritten, since during a deploy the
// old binaries would go on evicting the old shape.
package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
)

// Suggest returns the fix for a finding, if it has a safe one.
func Suggest(pass *analysis.Pass, finding *rules.Finding) []analysis.SuggestedFix {
	if finding.Missing == nil && !finding.RunTogether || !isPrivate(finding.Site) {
		return nil
	}
	i := slices.IndexFunc(
		pass.Files,
		func(file *ast.File) bool { return file.FileStart <= finding.Pos && finding.Pos < file.FileEnd },
	)
	if i < 0 {
		return nil
	}
	r := rewriter{pass: pass, file: pass.Files[i]}
	key := r.keyExpression(finding.Site.Family)
	if key == nil {
		return nil
	}
	if finding.RunTogether {
		return r.quoteParts(key)
	}
	return r.addPart(key, finding.Missing)
}

func isPrivate(site *family.Site) bool {
	store := site.Op.Store
	hidden := store.Along(func(step *model.Value) bool {
		return step.Marked(model.Unexported) && !step.Owner.Has(model.Wrapper) ||
			step.Kind == model.Global && !token.IsExported(model.ShortName(step.Text))
	}) || len(store.Steps()) == 1 && store.Marked(model.Unexported) && store.Root().Marked(model.Receiver)
	return hidden && !site.Op.Has(model.Remote|model.Abstract) && len(site.Family.Sites) == len(site.Family.Entries)
}

type rewriter struct {
	pass *analysis.Pass
	file *ast.File
}

// keyExpression returns the expression in "key := expression" if that variable is the key of each of the
// family's operations, and serves nothing else.
func (r rewriter) keyExpression(f *family.Family) ast.Expr {
	var operations []token.Pos
	for _, site := range f.Sites {
		if site.Op.Defines() && !slices.Contains(operations, site.Op.Pos) {
			operations = append(operations, site.Op.Pos)
		}
	}
	var key ast.Expr
	ast.Inspect(r.file, func(node ast.Node) bool {
		if assign, ok := node.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && len(assign.Lhs) == 1 && key == nil {
			name, _ := assign.Lhs[0].(*ast.Ident)
			if variable := r.pass.TypesInfo.Defs[name]; variable != nil && isString(variable.Type()) &&
				r.isKeyOfAll(variable, operations) {
				key = assign.Rhs[0]
			}
		}
		return key == nil
	})
	return key
}

func isString(t types.Type) bool { return types.Identical(t, types.Typ[types.String]) }

func (r rewriter) isKeyOfAll(variable types.Object, operations []token.Pos) bool {
	if scope := variable.Parent(); scope == nil ||
		slices.ContainsFunc(operations, func(pos token.Pos) bool { return !scope.Contains(pos) }) {
		return false
	}
	var used []token.Pos
	ast.PreorderStack(r.file, nil, func(node ast.Node, stack []ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && r.pass.TypesInfo.Uses[name] == variable {
			used = append(used, keyPosition(name, stack[len(stack)-1]))
		}
		return true
	})
	slices.Sort(used)
	return slices.Equal(used, slices.Sorted(slices.Values(operations)))
}

// keyPosition returns the position of the call or index that takes name as its first string, or NoPos.
func keyPosition(name *ast.Ident, parent ast.Node) token.Pos {
	switch parent := parent.(type) {
	case *ast.IndexExpr:
		return parent.Lbrack
	case *ast.CallExpr:
		if i := slices.Index(parent.Args, ast.Expr(name)); i == 0 || i == 1 && (len(parent.Args) > 2 || !isStore(parent)) {
			return parent.Lparen
		}
	}
	return token.NoPos
}

// isStore reports whether a call with two arguments takes the second as its value.
func isStore(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	return ok && catalog.StoreVerb(catalog.Split(method.Sel.Name)).Action == model.Set
}

func (r rewriter) addPart(key ast.Expr, input *model.Value) []analysis.SuggestedFix {
	if input.Kind != model.Param {
		return nil
	}
	_, object := r.pass.Pkg.Scope().Innermost(key.Pos()).LookupParent(input.Text, key.Pos())
	variable, ok := object.(*types.Var)
	if !ok || variable.Kind() != types.ParamVar || r.isAssigned(variable) {
		return nil
	}
	basic, ok := variable.Type().Underlying().(*types.Basic)
	if !ok {
		return nil
	}
	pkg, call := "fmt", `.Sprintf("%#v", `
	if isString(variable.Type()) {
		pkg, call = "strconv", ".Quote("
	} else if basic.Info()&(types.IsString|types.IsNumeric|types.IsBoolean) == 0 {
		return nil
	}
	return r.fix("Add "+input.Text+" to the key", pkg, key.Pos(), insert(key.End(), ` + ":" + `+pkg+call+input.Text+")"))
}

func (r rewriter) isAssigned(variable *types.Var) bool {
	assigned := false
	ast.Inspect(r.file, func(node ast.Node) bool {
		if assign, ok := node.(*ast.AssignStmt); ok {
			assigned = assigned || slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool {
				name, _ := target.(*ast.Ident)
				return r.pass.TypesInfo.Uses[name] == variable
			})
		}
		return !assigned
	})
	return assigned
}

// quoteParts quotes the operands of a sum of strings that have no constant between them.
func (r rewriter) quoteParts(key ast.Expr) []analysis.SuggestedFix {
	operands := summands(key)
	varies := func(i int) bool {
		return i >= 0 && i < len(operands) && r.pass.TypesInfo.Types[operands[i]].Value == nil
	}
	var edits []analysis.TextEdit
	for i, operand := range operands {
		if varies(i) && (varies(i-1) || varies(i+1)) {
			edits = append(edits, insert(operand.Pos(), "strconv.Quote("), insert(operand.End(), ")"))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return r.fix("Quote the parts of the key", "strconv", key.Pos(), edits...)
}

func summands(expr ast.Expr) []ast.Expr {
	if sum, ok := expr.(*ast.BinaryExpr); ok && sum.Op == token.ADD {
		return append(summands(sum.X), sum.Y)
	}
	return []ast.Expr{expr}
}

func insert(pos token.Pos, text string) analysis.TextEdit {
	return analysis.TextEdit{Pos: pos, End: pos, NewText: []byte(text)}
}

// fix adds the import of a standard package that the edits use at pos. It gives up if the name is taken.
func (r rewriter) fix(message, pkg string, pos token.Pos, edits ...analysis.TextEdit) []analysis.SuggestedFix {
	_, object := r.pass.Pkg.Scope().Innermost(pos).LookupParent(pkg, pos)
	if name, ok := object.(*types.PkgName); object != nil && (!ok || name.Imported().Path() != pkg) {
		return nil
	}
	if object == nil {
		edit := insert(r.file.Name.End(), "\n\nimport "+strconv.Quote(pkg))
		if block, ok := r.file.Decls[0].(*ast.GenDecl); ok && block.Tok == token.IMPORT && block.Lparen.IsValid() {
			edit = insert(block.Lparen+1, "\n\t"+strconv.Quote(pkg))
		}
		edits = append([]analysis.TextEdit{edit}, edits...)
	}
	return []analysis.SuggestedFix{{Message: message, TextEdits: edits}}
}
