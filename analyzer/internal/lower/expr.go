package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// maxConstants is the most elements that a literal of nothing but constants keeps.
const maxConstants = 64

// exprAs lowers an expression whose value is used as one of another type.
func (l *lowerer) exprAs(e ast.Expr, to types.Type) *ir.Node {
	n := l.expr(e)
	l.noteConversion(n.Type, to)
	return n
}

func (l *lowerer) expr(e ast.Expr) *ir.Node {
	if e == nil {
		return l.node(ir.Zero, token.NoPos, nil)
	}
	e = ast.Unparen(e)
	tv := l.Info.Types[e]
	if tv.Value != nil {
		return l.constant(tv.Value, tv.Type)
	}
	t, flags := tv.Type, ir.Flag(0)
	if tuple, ok := t.(*types.Tuple); ok && tuple.Len() == 2 && !isCall(e) {
		t, flags = tuple.At(0).Type(), ir.CommaOK
	}
	n := l.operation(e, t)
	n.Flags |= flags
	return n
}

func isCall(e ast.Expr) bool {
	_, ok := e.(*ast.CallExpr)
	return ok
}

func (l *lowerer) operation(e ast.Expr, t types.Type) *ir.Node {
	switch e := e.(type) {
	case *ast.Ident:
		return l.name(e)
	case *ast.SelectorExpr:
		return l.selector(e, t)
	case *ast.CallExpr:
		return l.call(e, t)
	case *ast.FuncLit:
		return l.literal(e)
	case *ast.CompositeLit:
		return l.composite(e, t)
	case *ast.StarExpr:
		return l.node(ir.Deref, e.Star, t, l.expr(e.X))
	case *ast.TypeAssertExpr:
		return l.node(ir.Assert, e.Lparen, t, l.expr(e.X))
	case *ast.IndexListExpr:
		return l.expr(e.X)
	case *ast.IndexExpr:
		if l.Info.Types[e.Index].IsType() {
			return l.expr(e.X)
		}
		return l.node(ir.Index, e.Lbrack, t, l.expr(e.X), l.expr(e.Index))
	case *ast.SliceExpr:
		return l.reslice(e, t)
	case *ast.BinaryExpr:
		return l.binary(e.Op, e.OpPos, t, l.expr(e.X), l.expr(e.Y))
	case *ast.UnaryExpr:
		switch e.Op {
		case token.AND:
			return l.node(ir.Addr, e.OpPos, t, l.expr(e.X))
		case token.ARROW:
			return l.node(ir.Receive, e.OpPos, t, l.expr(e.X))
		}
		n := l.node(ir.Unary, token.NoPos, t, l.expr(e.X))
		n.Symbol = l.text(e.Op.String())
		return n
	}
	return l.node(ir.Unknown, e.Pos(), t)
}

func (l *lowerer) binary(op token.Token, pos token.Pos, t types.Type, x, y *ir.Node) *ir.Node {
	n := l.node(ir.Binary, pos, t, x, y)
	n.Symbol = l.text(op.String())
	return n
}

func (l *lowerer) constant(value constant.Value, t types.Type) *ir.Node {
	n := l.node(ir.Const, token.NoPos, t)
	switch value.Kind() {
	case constant.String:
		n.Symbol = l.text(constant.StringVal(value))
	case constant.Int:
		n.Symbol = l.text(value.ExactString())
	default:
		n.Symbol = l.text(value.String())
	}
	return n
}

func (l *lowerer) name(id *ast.Ident) *ir.Node {
	switch object := l.Info.ObjectOf(id).(type) {
	case *types.Var:
		if id.Name == "_" {
			break
		}
		if object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
			n := l.node(ir.Global, id.Pos(), object.Type())
			n.Symbol = l.symbol(object)
			return n
		}
		n := l.local(object)
		if l.Info.Defs[id] != nil {
			n.Flags = ir.Defines
		}
		return n
	case *types.Func:
		instance := l.Info.Instances[id]
		var args []*ir.Type
		for arg := range instance.TypeArgs.Types() {
			l.noteConversion(l.typeOf(arg), object.Signature().TypeParams().At(len(args)).Constraint())
			args = append(args, l.typeOf(arg))
		}
		if instance.Type == nil {
			instance.Type = object.Type()
		}
		return l.funcRef(object, id.Pos(), instance.Type, args)
	case *types.Nil:
		return l.node(ir.Zero, token.NoPos, nil)
	}
	return l.node(ir.Unknown, token.NoPos, nil)
}

func (l *lowerer) local(v *types.Var) *ir.Node {
	n := l.node(ir.Local, token.NoPos, v.Type())
	n.Index = int32(l.variable(v)) //nolint:gosec // fewer than the source's bytes
	return n
}

func (l *lowerer) funcRef(function *types.Func, pos token.Pos, t types.Type, typeArgs []*ir.Type, receiver ...*ir.Node) *ir.Node {
	n := l.node(ir.FuncRef, pos, t, receiver...)
	if n.Symbol = l.symbol(function); len(typeArgs) > 0 {
		instance := *n.Symbol
		instance.TypeArgs = typeArgs
		n.Symbol = &instance
	}
	return n
}

func (l *lowerer) selector(e *ast.SelectorExpr, t types.Type) *ir.Node {
	selection := l.Info.Selections[e]
	if selection == nil {
		return l.name(e.Sel)
	}
	method, isMethod := selection.Obj().(*types.Func)
	if selection.Kind() == types.MethodExpr {
		return l.funcRef(method, e.Sel.Pos(), t, nil)
	}
	x, owner, path := l.expr(e.X), selection.Recv(), selection.Index()
	if isMethod {
		path = path[:len(path)-1]
	}
	for _, i := range path {
		fields, ok := pointee(owner).Underlying().(*types.Struct)
		if !ok {
			return l.node(ir.Unknown, e.Pos(), t)
		}
		if embedded := fields.Field(i); isMethod && !embedded.Exported() && !l.isOwn(embedded.Pkg().Path()) {
			return l.funcRef(method, e.Sel.Pos(), t, x.Type.Pointee().Args, x) // how a dependency shares its methods is its own affair
		}
		field := l.field(l.typeOf(pointee(owner)), fields, i)
		owner = fields.Field(i).Type()
		x = l.node(ir.Field, e.Sel.Pos(), owner, x)
		x.Symbol = field
	}
	if !isMethod {
		return x
	}
	typeArgs := x.Type.Pointee().Args
	declared := method.Signature().Recv().Type()
	switch wantsPointer := pointee(declared) != declared; {
	case wantsPointer && x.Type.Kind != ir.Pointer:
		x = l.node(ir.Addr, token.NoPos, declared, x)
	case !wantsPointer && x.Type.Kind == ir.Pointer:
		x = l.node(ir.Deref, token.NoPos, pointee(owner), x)
	}
	return l.funcRef(method, e.Sel.Pos(), t, typeArgs, x)
}

func (l *lowerer) reslice(e *ast.SliceExpr, t types.Type) *ir.Node {
	x := l.expr(e.X)
	if x.Type.Kind == ir.Array { // the slice shares the array's memory
		x = l.node(ir.Addr, token.NoPos, t, x)
	}
	n := l.node(ir.Reslice, e.Lbrack, t, x, l.expr(e.Low), l.expr(e.High))
	if e.Slice3 {
		n.Flags = ir.Clipped
	}
	return n
}

func (l *lowerer) call(e *ast.CallExpr, t types.Type) *ir.Node {
	switch function := l.Info.Types[e.Fun]; {
	case function.IsType() && len(e.Args) == 1:
		return l.node(ir.Convert, token.NoPos, t, l.exprAs(e.Args[0], t))
	case function.IsBuiltin():
		return l.builtin(e, t)
	}
	n := l.node(ir.Call, e.Lparen, t, l.expr(e.Fun))
	var signature *types.Signature
	if function := l.Info.TypeOf(e.Fun); function != nil {
		signature, _ = function.Underlying().(*types.Signature)
	}
	if signature == nil { // its type is a type parameter
		for _, arg := range e.Args {
			n.Kids = append(n.Kids, l.expr(arg))
		}
		return n
	}
	n.Kids = append(n.Kids, l.arguments(e, signature)...)
	return n
}

// arguments packs variadic arguments into one List. In f(g()), the one argument is a tuple.
func (l *lowerer) arguments(e *ast.CallExpr, signature *types.Signature) []*ir.Node {
	params := signature.Params()
	fixed := params.Len()
	var rest *ir.Node
	var element types.Type
	if signature.Variadic() && !e.Ellipsis.IsValid() {
		fixed--
		rest = l.node(ir.List, token.NoPos, params.At(fixed).Type())
		if slice, ok := params.At(fixed).Type().Underlying().(*types.Slice); ok {
			element = slice.Elem()
		}
	}
	args := make([]*ir.Node, 0, params.Len())
	for i, arg := range e.Args {
		if _, isTuple := l.Info.TypeOf(arg).(*types.Tuple); isTuple {
			return []*ir.Node{l.expr(arg)}
		}
		if i < fixed {
			args = append(args, l.exprAs(arg, params.At(i).Type()))
		} else if rest != nil {
			rest.Kids = append(rest.Kids, l.exprAs(arg, element))
		}
	}
	if rest != nil {
		args = append(args, rest)
	}
	return args
}

func (l *lowerer) builtin(e *ast.CallExpr, t types.Type) *ir.Node {
	n := l.node(ir.Builtin, e.Lparen, t)
	n.Symbol = l.text(types.ExprString(ast.Unparen(e.Fun)))
	if signature, ok := l.Info.TypeOf(e.Fun).(*types.Signature); ok && n.Text() == "append" {
		n.Kids = l.arguments(e, signature)
		return n
	}
	for _, arg := range e.Args {
		if !l.Info.Types[arg].IsType() {
			n.Kids = append(n.Kids, l.expr(arg))
		}
	}
	return n
}

func (l *lowerer) composite(e *ast.CompositeLit, t types.Type) *ir.Node {
	if t == nil {
		return l.node(ir.Unknown, e.Pos(), nil)
	}
	if elem := pointee(t); elem != t { // &T is left out within another literal
		return l.node(ir.Addr, e.Lbrace, t, l.composite(e, elem))
	}
	n := l.node(ir.List, e.Lbrace, t)
	for i, element := range e.Elts {
		var key ast.Expr
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, element = pair.Key, pair.Value
		}
		switch underlying := t.Underlying().(type) {
		case *types.Struct:
			if name, ok := key.(*ast.Ident); ok {
				i = slices.IndexFunc(slices.Collect(underlying.Fields()), func(v *types.Var) bool { return v.Name() == name.Name })
			}
			if i >= 0 && i < underlying.NumFields() {
				entry := l.node(ir.Entry, element.Pos(), underlying.Field(i).Type(), l.exprAs(element, underlying.Field(i).Type()))
				entry.Symbol = l.field(n.Type, underlying, i)
				n.Kids = append(n.Kids, entry)
			}
		case *types.Map:
			n.Kids = append(n.Kids, l.exprAs(key, underlying.Key()), l.exprAs(element, underlying.Elem()))
		case interface{ Elem() types.Type }:
			n.Kids = append(n.Kids, l.exprAs(element, underlying.Elem()))
		}
	}
	switch {
	case len(n.Kids) > maxConstants && !slices.ContainsFunc(n.Kids, func(kid *ir.Node) bool { return kid.Op != ir.Const }):
		n.Op, n.Kids = ir.Unknown, nil
	case n.Type.Kind == ir.Struct:
		n.Op = ir.Record
	case n.Type.Kind == ir.Map:
		n.Op = ir.MapOf
	}
	return n
}
