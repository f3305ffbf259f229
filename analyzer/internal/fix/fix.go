// Package fix rewrites a key where that is safe: the store is in process and private to its package, and
// one expression makes every key of the family. A remote key is never rewritten, since during a deploy the
// old binaries would go on evicting the old shape.
package fix

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Suggest returns the edits that cure a finding, if there are safe ones.
func Suggest(families *family.Set, finding *rules.Finding) []report.Edit {
	if finding.Missing == nil && !finding.RunsTogether {
		return nil
	}
	f := families.Of(finding.Op.Event)
	holder, function := families.Holder(finding.Op), finding.Op.Trace.Func
	if f.IsRemote() || f.First.Store.Library == catalog.Abstract || holder.Symbol == nil || token.IsExported(holder.Symbol.Name) {
		return nil
	}
	r := rewriter{function: function, fset: token.NewFileSet(), nodes: slices.Collect(function.Body.All())}
	for _, literal := range families.Program.Literals(function) {
		r.nodes = slices.AppendSeq(r.nodes, literal.Body.All())
	}
	definition := r.keyDefinition(slices.Concat(f.Ops(), f.Evictions))
	if definition == nil {
		return nil
	}
	switch key := r.parse(definition); {
	case key == nil:
		return nil
	case finding.RunsTogether:
		return r.quoteParts(key, definition.Kids[1])
	default:
		return r.addPart(key, finding.Missing)
	}
}

type rewriter struct {
	function *ir.Func
	// nodes are those of the function and of its literals.
	nodes []*ir.Node
	fset  *token.FileSet
	file  *ast.File
}

// keyDefinition returns the statement "key := expression" if that variable is the key of each operation, and
// serves nothing else.
func (r *rewriter) keyDefinition(ops []*protocol.Op) *ir.Node {
	var sites []*ir.Node
	for _, op := range ops {
		if op.Trace.Func != r.function || op.Site.Frame.Func.Top() != r.function || op.Key == nil || !op.Key.Is(ops[0].Key) {
			return nil
		}
		if !slices.Contains(sites, op.Site.Node) {
			sites = append(sites, op.Site.Node)
		}
	}
	for _, n := range r.nodes {
		if n.Op != ir.Assign || len(n.Kids) != 2 || !n.Kids[0].Has(ir.Defines) || n.Kids[0].Type.ID != "string" {
			continue
		}
		isUse := func(other *ir.Node) bool {
			return other.Op == ir.Local && other.Index == n.Kids[0].Index && other != n.Kids[0]
		}
		if count(r.nodes, isUse) == len(sites) && !slices.ContainsFunc(sites, func(site *ir.Node) bool { return !slices.ContainsFunc(site.Kids, isUse) }) {
			return n
		}
	}
	return nil
}

func count[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

// parse reads the function's file again, and returns the expression that a definition assigns; or nil.
func (r *rewriter) parse(definition *ir.Node) ast.Expr {
	var err error
	if r.file, err = parser.ParseFile(r.fset, r.function.File, nil, parser.SkipObjectResolution); err != nil {
		return nil
	}
	for node := range ast.Preorder(r.file) {
		if assign, ok := node.(*ast.AssignStmt); ok && report.Locate(r.fset, assign.TokPos) == r.function.Position(definition) {
			return assign.Rhs[0]
		}
	}
	return nil
}

func (r *rewriter) addPart(key ast.Expr, input *term.Term) []report.Edit {
	if input.Kind != term.Param || input.Type.Kind != ir.String && input.Type.Kind != ir.Number && input.Type.Kind != ir.Bool {
		return nil
	}
	isInput := func(target *ir.Node) bool {
		return target.Op == ir.Local && int(target.Index) == r.function.Params[input.Index]
	}
	isAssigned := slices.ContainsFunc(r.nodes, func(n *ir.Node) bool { return n.Op == ir.Assign && slices.ContainsFunc(n.Kids[:n.Index], isInput) })
	if isAssigned || r.countVariables(input.Text) > 1 {
		return nil
	}
	pkg, call := "fmt", `.Sprintf("%#v", `
	if input.Type.ID == "string" {
		pkg, call = "strconv", ".Quote("
	}
	return r.withImport(pkg, r.insert(key.End(), ` + ":" + `+pkg+call+input.Text+")"))
}

func (r *rewriter) countVariables(name string) int {
	return count(r.function.Vars, func(v ir.Var) bool { return v.Name == name })
}

// quoteParts quotes the operands of a sum of strings that have no constant between them.
func (r *rewriter) quoteParts(key ast.Expr, lowered *ir.Node) []report.Edit {
	var operands []ast.Expr
	var varies []bool
	for {
		sum, ok := key.(*ast.BinaryExpr)
		if !ok || lowered.Op != ir.Binary {
			break
		}
		operands, varies = append(operands, sum.Y), append(varies, lowered.Kids[1].Op != ir.Const)
		key, lowered = sum.X, lowered.Kids[0]
	}
	operands, varies = append(operands, key), append(varies, lowered.Op != ir.Const)
	var edits []report.Edit
	for i, operand := range slices.Backward(operands) {
		if varies[i] && (i > 0 && varies[i-1] || i+1 < len(varies) && varies[i+1]) {
			edits = append(edits, r.insert(operand.Pos(), "strconv.Quote("), r.insert(operand.End(), ")"))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return r.withImport("strconv", edits...)
}

func (r *rewriter) insert(pos token.Pos, text string) report.Edit {
	file := r.fset.File(pos)
	return report.Edit{File: r.function.File, Start: file.Offset(pos), End: file.Offset(pos), Text: text, Size: file.Size()}
}

// withImport adds the import of a standard package that the edits use. It gives up if the name is taken.
func (r *rewriter) withImport(pkg string, edits ...report.Edit) []report.Edit {
	imported := false
	for _, spec := range r.file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		isNamed := spec.Name != nil && spec.Name.Name == pkg || spec.Name == nil && ir.PackageName(path) == pkg
		if isNamed && path != pkg {
			return nil
		}
		imported = imported || isNamed
	}
	switch block, ok := r.file.Decls[0].(*ast.GenDecl); {
	case r.countVariables(pkg) > 0:
		return nil
	case imported:
		return edits
	case ok && block.Tok == token.IMPORT && block.Lparen.IsValid():
		return append([]report.Edit{r.insert(block.Lparen+1, "\n\t"+strconv.Quote(pkg))}, edits...)
	}
	return append([]report.Edit{r.insert(r.file.Name.End(), "\n\nimport "+strconv.Quote(pkg))}, edits...)
}
