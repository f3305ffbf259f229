package ir

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// Kind is the kind of a type's underlying type.
type Kind uint8

// The kinds of type.
const (
	Invalid Kind = iota
	String
	Number
	Bool
	Pointer
	Slice
	Array
	Map
	Chan
	Struct
	Interface
	Function
	Tuple
	TypeParam
)

// Type is a Go type. Two types are identical if their IDs are equal.
type Type struct {
	Kind Kind
	ID   string
	// Pkg and Name are set for a named type; a predeclared one has only a Name.
	Pkg, Name string
	// Decl is the ID of the Decl that has the type's fields and methods.
	Decl      string
	Key, Elem *Type
	// Args are the type arguments, or the parts of a tuple.
	Args            []*Type
	Params, Results []*Type
	Variadic        bool
	// Index is a type parameter's place in its list.
	Index int
	// Generic is set if the type mentions a type parameter.
	Generic bool
}

// Types of values that the analysis makes itself.
var (
	NoType     = &Type{}
	StringType = NewType(Type{Kind: String, Name: "string"})
	IntType    = NewType(Type{Kind: Number, Name: "int"})
	BoolType   = NewType(Type{Kind: Bool, Name: "bool"})
	ErrorType  = NewType(Type{Kind: Interface, Name: "error"})
	AnyType    = NewType(Type{Kind: Interface, Name: "any"})
)

// NewType completes t with its ID.
func NewType(t Type) *Type {
	t.ID = t.spell(func(part *Type) string { return part.ID }, t.Decl)
	t.Generic = t.Kind == TypeParam
	for _, part := range t.parts() {
		t.Generic = t.Generic || part.Generic
	}
	return &t
}

// parts returns the types that t's identity is made of.
func (t *Type) parts() []*Type {
	parts := append(append(append([]*Type(nil), t.Args...), t.Params...), t.Results...)
	if t.Name != "" {
		return parts[:len(t.Args)]
	}
	for _, part := range []*Type{t.Key, t.Elem} {
		if part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

func (t *Type) spell(part func(*Type) string, declared string) string {
	list := func(types []*Type) string {
		texts := make([]string, len(types))
		for i, t := range types {
			texts[i] = part(t)
		}
		return strings.Join(texts, ", ")
	}
	switch {
	case t.Kind == TypeParam:
		return "$" + strconv.Itoa(t.Index)
	case t.Kind == Tuple:
		return "(" + list(t.Args) + ")"
	case t.Decl != "" && len(t.Args) > 0:
		return declared + "[" + list(t.Args) + "]"
	case t.Decl != "":
		return declared
	case t.Name != "", t.Kind == Invalid:
		return t.Name
	case t.Kind == Map:
		return "map[" + part(t.Key) + "]" + part(t.Elem)
	case t.Kind == Function:
		return "func(" + list(t.Params) + ") (" + list(t.Results) + ")"
	}
	return elemPrefixes[t.Kind] + part(t.Elem)
}

var elemPrefixes = map[Kind]string{Pointer: "*", Slice: "[]", Array: "[...]", Chan: "chan "}

// String gives the type as its package's users write it.
func (t *Type) String() string {
	switch {
	case t.Pkg != "":
		return t.spell((*Type).String, PackageName(t.Pkg)+"."+t.Name)
	case t.Kind == Struct:
		return "struct"
	}
	return t.spell((*Type).String, "interface")
}

// Substitute puts type arguments in place of type parameters.
func (t *Type) Substitute(args []*Type) *Type {
	if t == nil || !t.Generic || len(args) == 0 {
		return t
	}
	if t.Kind == TypeParam {
		if t.Index < len(args) {
			return args[t.Index]
		}
		return t
	}
	all := func(types []*Type) []*Type {
		substituted := make([]*Type, len(types))
		for i, t := range types {
			substituted[i] = t.Substitute(args)
		}
		return substituted
	}
	c := *t
	c.Args = all(t.Args)
	if t.Name == "" { // a named type may be its own element
		c.Key, c.Elem, c.Params, c.Results = t.Key.Substitute(args), t.Elem.Substitute(args), all(t.Params), all(t.Results)
	}
	return NewType(c)
}

// Pointee returns the type behind any pointers.
func (t *Type) Pointee() *Type {
	for t.Kind == Pointer && t.Name == "" {
		t = t.Elem
	}
	return t
}

// Element returns the type of a list's or a map's elements, or of what a pointer points to; or NoType.
func (t *Type) Element() *Type {
	if t.Elem != nil {
		return t.Elem
	}
	return NoType
}

// Record returns the struct that t is, points to or is a list of; or nil.
func (t *Type) Record() *Type {
	for range 4 { // a named type may be its own element
		if t.Kind == Struct {
			return t
		}
		if t.Elem == nil || t.Kind == Chan {
			break
		}
		t = t.Elem
	}
	return nil
}

// Is reports whether t is the named type, or points to it.
func (t *Type) Is(pkg, name string) bool {
	t = t.Pointee()
	return t.Name == name && t.Pkg == pkg
}

// IsText reports whether t is a string or a slice of bytes.
func (t *Type) IsText() bool {
	return t.Kind == String || t.Kind == Slice && t.Elem.Name == "uint8" && t.Elem.Pkg == ""
}

// IsError reports whether t is the predeclared error.
func (t *Type) IsError() bool { return t.ID == "error" }

// IsContext reports whether t is context.Context.
func (t *Type) IsContext() bool { return t.ID == "context.Context" }

// IsDuration reports whether t is time.Duration.
func (t *Type) IsDuration() bool { return t.ID == "time.Duration" }

// IsAny reports whether a value of t may be of any type.
func (t *Type) IsAny() bool { return t.ID == "any" || t.Kind == TypeParam }

// IsConcrete reports whether t tells what a value really is.
func (t *Type) IsConcrete() bool {
	return t.Kind != Invalid && t.Kind != Interface && t.Kind != TypeParam
}

// IsReference reports whether a copy of a value of t shares memory with it.
func (t *Type) IsReference() bool {
	return t.Kind == Pointer || t.Kind == Slice || t.Kind == Map || t.Kind == Interface || t.Kind == TypeParam
}

var majorVersion = regexp.MustCompile(`[/.]v\d+(/|$)`)

// Unversioned drops the major version from an import path.
func Unversioned(importPath string) string {
	if !strings.Contains(importPath, "v") {
		return importPath
	}
	return strings.TrimSuffix(majorVersion.ReplaceAllString(importPath, "/"), "/")
}

// PackageName gives the name that a package usually has.
func PackageName(importPath string) string { return path.Base(Unversioned(importPath)) }
