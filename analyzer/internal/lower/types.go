package lower

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

func (l *lowerer) typeOf(t types.Type) *ir.Type {
	if t == nil {
		return ir.NoType
	}
	lowered := l.types[t]
	if lowered == nil {
		lowered = l.newType(types.Unalias(t))
		l.types[t] = lowered
	}
	if lowered.Kind == ir.Struct && !l.inForeign && !l.declared[lowered.Decl] {
		l.declare(lowered, types.Unalias(t))
	}
	return lowered
}

// intern returns the unit's one copy of a type, and whether that is new.
func (l *lowerer) intern(t ir.Type) (*ir.Type, bool) {
	made := ir.NewType(t)
	if known := l.typesByID[made.ID]; known != nil {
		return known, false
	}
	l.typesByID[made.ID] = made
	return made, true
}

func (l *lowerer) newType(t types.Type) *ir.Type {
	var identity ir.Type
	switch t := t.(type) {
	case *types.Named:
		return l.namedType(t)
	case *types.TypeParam:
		identity = ir.Type{Kind: ir.TypeParam, Index: t.Index()}
	case *types.Tuple:
		identity = ir.Type{Kind: ir.Tuple, Args: l.typesOf(t)}
	case *types.Basic:
		if basic, ok := types.Default(t).(*types.Basic); ok && kindOf(basic) != ir.Invalid {
			identity = ir.Type{Kind: kindOf(basic), Name: types.Typ[basic.Kind()].Name()}
		}
	case *types.Struct, *types.Interface:
		if iface, ok := t.(*types.Interface); ok && iface.NumMethods() == 0 {
			return ir.AnyType
		}
		identity = ir.Type{Kind: kindOf(t), Decl: types.TypeString(t, nil)}
	default:
		identity.Kind = kindOf(t)
		l.fillStructure(&identity, t)
	}
	lowered, fresh := l.intern(identity)
	if fresh && lowered.Kind == ir.Interface {
		l.declare(lowered, t)
	}
	return lowered
}

func (l *lowerer) namedType(t *types.Named) *ir.Type {
	object := t.Obj()
	if object.Pkg() == nil {
		return ir.ErrorType
	}
	identity := ir.Type{Kind: kindOf(t.Underlying()), Pkg: object.Pkg().Path(), Name: object.Name(), Decl: l.declID(object)}
	for arg := range t.TypeArgs().Types() {
		identity.Args = append(identity.Args, l.typeOf(arg))
	}
	if len(identity.Args) == 0 {
		for param := range t.TypeParams().TypeParams() {
			identity.Args = append(identity.Args, l.typeOf(param))
		}
	}
	lowered, fresh := l.intern(identity)
	if fresh {
		l.fillStructure(lowered, t.Underlying())
		if object.Pkg() == l.Package && !l.declared[lowered.Decl] {
			l.declare(lowered, t)
		}
	}
	return lowered
}

func (l *lowerer) declID(object *types.TypeName) string {
	id := object.Pkg().Path() + "." + object.Name()
	if object.Parent() != nil && object.Parent() != object.Pkg().Scope() {
		id += "@" + strconv.Itoa(l.Fset.Position(object.Pos()).Line) // two functions may each declare one
	}
	return id
}

func kindOf(t types.Type) ir.Kind {
	switch t := t.(type) {
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsString != 0:
			return ir.String
		case info&types.IsNumeric != 0:
			return ir.Number
		case info&types.IsBoolean != 0:
			return ir.Bool
		}
	case *types.Pointer:
		return ir.Pointer
	case *types.Slice:
		return ir.Slice
	case *types.Array:
		return ir.Array
	case *types.Map:
		return ir.Map
	case *types.Chan:
		return ir.Chan
	case *types.Struct:
		return ir.Struct
	case *types.Interface:
		return ir.Interface
	case *types.Signature:
		return ir.Function
	}
	return ir.Invalid
}

func (l *lowerer) fillStructure(lowered *ir.Type, t types.Type) {
	switch t := t.(type) {
	case *types.Signature:
		lowered.Params, lowered.Results, lowered.Variadic = l.typesOf(t.Params()), l.typesOf(t.Results()), t.Variadic()
	case *types.Map:
		lowered.Key, lowered.Elem = l.typeOf(t.Key()), l.typeOf(t.Elem())
	case interface{ Elem() types.Type }:
		lowered.Elem = l.typeOf(t.Elem())
	}
}

func (l *lowerer) typesOf(tuple *types.Tuple) []*ir.Type {
	var lowered []*ir.Type
	for v := range tuple.Variables() {
		lowered = append(lowered, l.typeOf(v.Type()))
	}
	return lowered
}

// declare describes the members of a type. Of a dependency's struct it keeps the fields that a codec can see.
func (l *lowerer) declare(lowered *ir.Type, t types.Type) {
	l.declared[lowered.Decl] = true
	decl, foreign := &ir.Decl{Type: lowered}, lowered.Pkg != "" && lowered.Pkg != l.unit.Path
	if foreign && l.isOwn(lowered.Pkg) {
		return
	}
	outer := l.inForeign
	l.inForeign = foreign
	defer func() { l.inForeign = outer }()
	l.unit.Decls = append(l.unit.Decls, decl)
	if named, ok := t.(*types.Named); ok {
		t = named.Origin()
		decl.Type = l.typeOf(t)
		for method := range named.Origin().Methods() {
			if !foreign && !strings.HasSuffix(l.Fset.Position(method.Pos()).Filename, "_test.go") {
				decl.Methods = append(decl.Methods, l.symbol(method))
			}
		}
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		for i := range underlying.NumFields() {
			if !foreign || underlying.Field(i).Exported() {
				decl.Fields = append(decl.Fields, l.field(lowered, underlying, i))
			}
		}
	case *types.Interface:
		for method := range underlying.Methods() {
			decl.Methods = append(decl.Methods, l.symbol(method))
		}
	}
}

func (l *lowerer) field(owner *ir.Type, fields *types.Struct, i int) *ir.Symbol {
	v := fields.Field(i).Origin()
	id := owner.Decl + "." + v.Name()
	if s := l.symbols[v]; s != nil && s.ID == id { // "type B A" gives B the very fields of A
		return s
	}
	s := &ir.Symbol{ID: id, Pkg: ir.Unversioned(owner.Pkg), Owner: owner.Name, Name: v.Name(), Tag: fields.Tag(i), Embedded: v.Embedded()}
	l.symbols[v] = s
	s.Type = l.typeOf(v.Type())
	return s
}

// symbol describes a function, a method or a package-level variable.
func (l *lowerer) symbol(object types.Object) *ir.Symbol {
	function, isFunction := object.(*types.Func)
	if isFunction {
		function = function.Origin()
		object = function
	}
	if s := l.symbols[object]; s != nil {
		return s
	}
	s := &ir.Symbol{Name: object.Name()}
	l.symbols[object] = s
	if pkg := object.Pkg(); pkg != nil {
		s.ID, s.Pkg = pkg.Path(), ir.Unversioned(pkg.Path())
	}
	if isFunction {
		for param := range function.Signature().Params().Variables() {
			s.Params = append(s.Params, param.Name())
		}
		if receiver := function.Signature().Recv(); receiver != nil {
			s.Method, s.Abstract = true, types.IsInterface(receiver.Type())
			if named, ok := types.Unalias(pointee(receiver.Type())).(*types.Named); ok {
				s.Owner = named.Obj().Name()
				s.ID += "." + s.Owner
			}
		}
	}
	s.ID += "." + s.Name
	s.Type = l.typeOf(object.Type())
	return s
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func (l *lowerer) text(text string) *ir.Symbol {
	s := l.texts[text]
	if s == nil {
		s = &ir.Symbol{Name: text, Type: ir.NoType}
		l.texts[text] = s
	}
	return s
}

// noteConversion records that a value of one type is used as another.
func (l *lowerer) noteConversion(from *ir.Type, to types.Type) {
	if to == nil || !types.IsInterface(to) {
		return
	}
	c := ir.Conversion{From: from, To: l.typeOf(to)}
	if c.From != c.To && c.From.Kind != ir.Invalid && c.To.Decl != "" && !l.conversions[c] {
		l.conversions[c] = true
		l.unit.Conversions = append(l.unit.Conversions, c)
	}
}

// isOwn reports whether a package is this one, or lies in its module.
func (l *lowerer) isOwn(path string) bool {
	return path == l.unit.Path || l.Module != "" && strings.HasPrefix(path+"/", l.Module+"/")
}
