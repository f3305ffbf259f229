package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// targets are the labels that break, continue and goto jump to. Zero is none.
type targets struct{ end, next, start int32 }

func (l *lowerer) newLabel() int32 {
	l.labels++
	return int32(l.labels) //nolint:gosec // fewer than the source's bytes
}

func (l *lowerer) marked(op ir.Op, label int32) *ir.Node {
	n := l.node(op, token.NoPos, nil)
	n.Index = label
	return n
}

func (l *lowerer) sequence(statements ...*ir.Node) *ir.Node {
	return l.node(ir.Block, token.NoPos, nil, statements...)
}

func (l *lowerer) block(b *ast.BlockStmt) *ir.Node {
	n := l.statements(b.List)
	at := l.node(ir.Block, b.Lbrace, nil)
	n.Line, n.Column = at.Line, at.Column
	return n
}

func (l *lowerer) statements(list []ast.Stmt) *ir.Node {
	n := l.sequence()
	n.Kids = make([]*ir.Node, len(list))
	for i, s := range list {
		n.Kids[i] = l.stmt(s)
	}
	return n
}

func (l *lowerer) stmt(s ast.Stmt) *ir.Node {
	switch s := s.(type) {
	case *ast.BlockStmt:
		return l.statements(s.List)
	case *ast.ExprStmt:
		return l.discard(s.X)
	case *ast.AssignStmt:
		return l.assignment(s)
	case *ast.IncDecStmt:
		t := l.Info.TypeOf(s.X)
		return l.assign(s.TokPos, l.expr(s.X), l.binary(token.ADD, s.TokPos, t, l.expr(s.X), l.constant(constant.MakeInt64(1), t)))
	case *ast.DeclStmt:
		n := l.sequence()
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && s.Decl.(*ast.GenDecl).Tok == token.VAR {
				n.Kids = append(n.Kids, l.valueSpec(spec))
			}
		}
		return n
	case *ast.IfStmt:
		return l.after(s.Init, func() *ir.Node { return l.node(ir.If, s.If, nil, l.expr(s.Cond), l.stmt(s.Body), l.stmt(s.Else)) })
	case *ast.ReturnStmt:
		return l.node(ir.Return, s.Return, nil, l.values(s.Results, variableTypes(l.signature.Results()))...)
	case *ast.GoStmt:
		return l.node(ir.Go, s.Go, nil, l.discard(s.Call))
	case *ast.DeferStmt:
		return l.node(ir.Defer, s.Defer, nil, l.discard(s.Call))
	case *ast.SendStmt:
		return l.node(ir.Send, s.Arrow, nil, l.expr(s.Chan), l.expr(s.Value))
	case *ast.BranchStmt:
		return l.branch(s)
	case *ast.LabeledStmt:
		to := l.labelled(s.Label.Name)
		return l.sequence(l.marked(ir.Label, to.start), l.breakable(s.Stmt, to))
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return l.breakable(s, &targets{})
	}
	return l.sequence()
}

func (l *lowerer) discard(e ast.Expr) *ir.Node {
	n := l.expr(e)
	n.Flags |= ir.Discarded
	return n
}

// after lowers a statement that may have an init statement.
func (l *lowerer) after(init ast.Stmt, rest func() *ir.Node) *ir.Node {
	if init == nil {
		return rest()
	}
	first := l.stmt(init)
	return l.sequence(first, rest())
}

func variableTypes(tuple *types.Tuple) []types.Type {
	var list []types.Type
	for v := range tuple.Variables() {
		list = append(list, v.Type())
	}
	return list
}

// values lowers the expressions, or the one call, whose values are used as the given types.
func (l *lowerer) values(exprs []ast.Expr, as []types.Type) []*ir.Node {
	nodes := make([]*ir.Node, len(exprs))
	var from []*ir.Type
	for i, e := range exprs {
		nodes[i] = l.expr(e)
		if from = append(from, nodes[i].Type); nodes[i].Type.Kind == ir.Tuple {
			from = nodes[i].Type.Args
		}
	}
	for i := range min(len(from), len(as)) {
		l.noteConversion(from[i], as[i])
	}
	return nodes
}

func (l *lowerer) assign(pos token.Pos, target, value *ir.Node) *ir.Node {
	n := l.node(ir.Assign, pos, nil, target, value)
	n.Index = 1
	return n
}

func (l *lowerer) assignment(s *ast.AssignStmt) *ir.Node {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		return l.assignAll(s.TokPos, s.Lhs, s.Rhs)
	}
	op := s.Tok - token.ADD_ASSIGN + token.ADD
	return l.assign(s.TokPos, l.expr(s.Lhs[0]), l.binary(op, s.TokPos, l.Info.TypeOf(s.Lhs[0]), l.expr(s.Lhs[0]), l.expr(s.Rhs[0])))
}

func (l *lowerer) assignAll(pos token.Pos, targets, values []ast.Expr) *ir.Node {
	n := l.node(ir.Assign, pos, nil)
	as := make([]types.Type, len(targets))
	for i, target := range targets {
		if n.Kids = append(n.Kids, l.expr(target)); n.Kids[i].Op != ir.Unknown {
			as[i] = l.Info.TypeOf(target)
		}
	}
	n.Index = int32(len(targets)) //nolint:gosec // fewer than the source's bytes
	unread := !slices.ContainsFunc(n.Kids, func(target *ir.Node) bool { return target.Op != ir.Unknown })
	for _, value := range l.values(values, as) {
		if n.Kids = append(n.Kids, value); unread {
			value.Flags |= ir.Discarded
		}
	}
	return n
}

func (l *lowerer) valueSpec(spec *ast.ValueSpec) *ir.Node {
	names := make([]ast.Expr, len(spec.Names))
	for i, name := range spec.Names {
		names[i] = name
	}
	n := l.assignAll(spec.Pos(), names, spec.Values)
	if len(spec.Values) == 0 {
		for _, name := range spec.Names {
			n.Kids = append(n.Kids, l.node(ir.Zero, name.Pos(), l.Info.TypeOf(name)))
		}
	}
	return n
}

func (l *lowerer) labelled(name string) *targets {
	if l.named[name] == nil {
		if l.named == nil {
			l.named = map[string]*targets{}
		}
		l.named[name] = &targets{start: l.newLabel()}
	}
	return l.named[name]
}

func (l *lowerer) branch(s *ast.BranchStmt) *ir.Node {
	candidates := l.enclosing
	if s.Label != nil {
		candidates = []*targets{l.labelled(s.Label.Name)}
	}
	for _, to := range slices.Backward(candidates) {
		switch {
		case s.Tok == token.GOTO:
			return l.marked(ir.Jump, to.start)
		case s.Tok == token.BREAK:
			return l.marked(ir.Jump, to.end)
		case s.Tok == token.CONTINUE && to.next != 0:
			return l.marked(ir.Jump, to.next)
		}
	}
	return l.sequence() // fallthrough, which clauses deals with
}

func (l *lowerer) breakable(s ast.Stmt, to *targets) *ir.Node {
	to.end = l.newLabel()
	l.enclosing = append(l.enclosing, to)
	defer func() { l.enclosing = l.enclosing[:len(l.enclosing)-1] }()
	var n *ir.Node
	switch s := s.(type) {
	case *ast.ForStmt:
		n = l.after(s.Init, func() *ir.Node {
			condition := l.constant(constant.MakeBool(true), types.Typ[types.Bool])
			if s.Cond != nil {
				condition = l.expr(s.Cond)
			}
			return l.loop(ir.Loop, s.For, to, s.Body, condition, l.stmt(s.Post))
		})
	case *ast.RangeStmt:
		n = l.loop(ir.Range, s.For, to, s.Body, l.expr(s.Key), l.expr(s.Value), l.expr(s.X))
	case *ast.SwitchStmt:
		n = l.after(s.Init, func() *ir.Node { return l.valueSwitch(s, to) })
	case *ast.TypeSwitchStmt:
		n = l.after(s.Init, func() *ir.Node { return l.typeSwitch(s, to) })
	case *ast.SelectStmt:
		n = l.selection(s, to)
	default:
		n = l.stmt(s)
	}
	return l.sequence(n, l.marked(ir.Label, to.end))
}

func (l *lowerer) loop(op ir.Op, pos token.Pos, to *targets, body *ast.BlockStmt, head ...*ir.Node) *ir.Node {
	to.next = l.newLabel()
	outer := len(l.vars)
	n := l.node(op, pos, nil, append(head, l.sequence(l.stmt(body), l.marked(ir.Label, to.next)))...)
	var carried []*ir.Node
	for inner := range n.All() {
		if inner.Op != ir.Assign {
			continue
		}
		assigned, _ := inner.Sides()
		for _, v := range assigned {
			isListed := slices.ContainsFunc(carried, func(other *ir.Node) bool { return other.Index == v.Index })
			if v.Op == ir.Local && int(v.Index) < outer && !isListed {
				carried = append(carried, v)
			}
		}
	}
	n.Kids = append(n.Kids, carried...)
	return n
}

// temporary returns the statement that keeps a value in a new variable, and that variable.
func (l *lowerer) temporary(e ast.Expr) (*ir.Node, *types.Var) {
	v := types.NewVar(token.NoPos, l.Package, "", l.Info.TypeOf(e))
	return l.define(v, l.expr(e)), v
}

func (l *lowerer) define(v *types.Var, value *ir.Node) *ir.Node {
	target := l.local(v)
	target.Flags = ir.Defines
	return l.assign(token.NoPos, target, value)
}

func (l *lowerer) valueSwitch(s *ast.SwitchStmt, to *targets) *ir.Node {
	body := func(*ast.CaseClause) *ir.Node { return l.sequence() }
	if s.Tag == nil {
		return l.clauses(s.Body, to, l.expr, body)
	}
	keep, tag := l.temporary(s.Tag)
	equals := func(e ast.Expr) *ir.Node {
		return l.binary(token.EQL, e.Pos(), types.Typ[types.Bool], l.local(tag), l.expr(e))
	}
	return l.sequence(keep, l.clauses(s.Body, to, equals, body))
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt, to *targets) *ir.Node {
	var guard ast.Expr
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	}
	keep, subject := l.temporary(ast.Unparen(guard).(*ast.TypeAssertExpr).X)
	isOfType := func(e ast.Expr) *ir.Node {
		if l.Info.Types[e].IsNil() {
			return l.binary(token.EQL, e.Pos(), types.Typ[types.Bool], l.local(subject), l.expr(nil))
		}
		assertion := l.node(ir.Assert, e.Pos(), l.Info.TypeOf(e), l.local(subject))
		assertion.Flags = ir.CommaOK
		ok := l.node(ir.Unary, token.NoPos, types.Typ[types.Bool], assertion)
		ok.Symbol = l.text("ok")
		return ok
	}
	return l.sequence(keep, l.clauses(s.Body, to, isOfType, func(clause *ast.CaseClause) *ir.Node {
		v, ok := l.Info.Implicits[clause].(*types.Var)
		if !ok {
			return l.sequence()
		}
		return l.define(v, l.node(ir.Convert, token.NoPos, v.Type(), l.local(subject)))
	}))
}

// clauses lowers a switch to a row of ifs that each jump to its end, so that a long one is not a deep tree.
func (l *lowerer) clauses(body *ast.BlockStmt, to *targets, test func(ast.Expr) *ir.Node, prologue func(*ast.CaseClause) *ir.Node) *ir.Node {
	n, otherwise := l.sequence(), l.sequence()
	for i, s := range body.List {
		clause := s.(*ast.CaseClause)
		var condition *ir.Node
		for _, e := range clause.List {
			if next := test(e); condition == nil {
				condition = next
			} else {
				condition = l.binary(token.LOR, e.Pos(), types.Typ[types.Bool], condition, next)
			}
		}
		then := l.sequence(prologue(clause), l.statements(clause.Body))
		if fallsThrough(clause) {
			then.Kids = append(then.Kids, l.statements(body.List[i+1].(*ast.CaseClause).Body))
		}
		if condition == nil {
			otherwise = then
		} else {
			then.Kids = append(then.Kids, l.marked(ir.Jump, to.end))
			n.Kids = append(n.Kids, l.node(ir.If, clause.Case, nil, condition, then, l.sequence()))
		}
	}
	n.Kids = append(n.Kids, otherwise)
	return n
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (l *lowerer) selection(s *ast.SelectStmt, to *targets) *ir.Node {
	n := l.sequence()
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		then := l.sequence(l.stmt(clause.Comm), l.statements(clause.Body), l.marked(ir.Jump, to.end))
		if i < len(s.Body.List)-1 {
			then = l.node(ir.If, clause.Case, nil, l.node(ir.Unknown, clause.Case, types.Typ[types.Bool]), then, l.sequence())
		}
		n.Kids = append(n.Kids, then)
	}
	return n
}
