// Package ir is a package's code as plain data: typed syntax trees with the implicit steps of Go spelled out.
// It has no go/ast, go/types or token.Pos, so it can travel as a fact and be linked without the source.
package ir

import (
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
)

// A Unit is one package. It depends only on the package's source and its imports' types, and is never changed.
type Unit struct {
	Path, Name string
	Imports    []string
	Funcs      []*Func
	Decls      []*Decl
	// Conversions are those of a type to an interface that has methods.
	Conversions []Conversion
	Directives  []Directive
}

// A Conversion is one that the package makes, implicitly or not.
type Conversion struct{ From, To *Type }

// A Directive is a //cachevet: comment.
type Directive struct {
	Kind, Argument string
	Position       report.Position
	// From and To span the annotated code.
	From, To report.Position
	// Symbols are the IDs of the types, fields, variables or function that the annotated code declares.
	Symbols []string
}

// Covers reports whether a position lies in the annotated code.
func (d *Directive) Covers(p report.Position) bool {
	notBefore := func(a, b report.Position) bool { return a.Line > b.Line || a.Line == b.Line && a.Column >= b.Column }
	return p.File == d.From.File && notBefore(p, d.From) && !notBefore(p, d.To)
}

// A Decl has the members of a named type, or of a struct or interface without a name.
type Decl struct {
	Type   *Type
	Fields []*Symbol
	// Methods are those declared on the type, or all of an interface's.
	Methods []*Symbol
}

// Field returns the field of that name, or nil. A nil Decl has none.
func (d *Decl) Field(name string) *Symbol {
	if d == nil {
		return nil
	}
	return find(d.Fields, name)
}

// Method returns the method of that name, or nil. A nil Decl has none.
func (d *Decl) Method(name string) *Symbol {
	if d == nil {
		return nil
	}
	return find(d.Methods, name)
}

func find(symbols []*Symbol, name string) *Symbol {
	for _, s := range symbols {
		if s.Name == name {
			return s
		}
	}
	return nil
}

// A Symbol is a function, method, field or package-level variable, or the text of a constant or operator.
type Symbol struct {
	// ID is "path.Name" or "path.Owner.Name".
	ID string
	// Pkg is the import path without a major version, as the catalog has it.
	Pkg string
	// Owner is the name of the type that a method or field belongs to.
	Owner, Name string
	// Type is as declared; that of a method leaves out the receiver.
	Type     *Type
	Tag      string
	Embedded bool
	// Method is set for a method, and Abstract for that of an interface.
	Method, Abstract bool
	// Params are the names of a function's parameters.
	Params []string
	// TypeArgs are those of this use of a generic function, or of its receiver.
	TypeArgs []*Type
}

// String gives "Owner.Name" or "pkg.Name".
func (s *Symbol) String() string {
	switch {
	case s.Owner != "":
		return s.Owner + "." + s.Name
	case s.Pkg != "" && !s.Method:
		return PackageName(s.Pkg) + "." + s.Name
	}
	return s.Name
}

// OwnerID returns the ID of the Decl that a method or field belongs to.
func (s *Symbol) OwnerID() string { return strings.TrimSuffix(s.ID, "."+s.Name) }

// A Func is a function with a body: a declared one, a literal, or the initialisers of a file's variables.
type Func struct {
	Symbol *Symbol
	// Name is that of the top-level function, as in "Service.Card".
	Name string
	// Pkg is the import path.
	Pkg  string
	File string
	// Parent is the function around a literal.
	Parent *Func
	// Vars are those of the top-level function and of all literals in it.
	Vars []Var
	// Params, which start with any receiver, and Results are indices in Vars.
	Params, Results []int
	Body            *Node
	// Generated code gets no findings.
	Generated bool
}

// A Var is a local variable.
type Var struct {
	Name string
	Type *Type
}

// Top returns the top-level function that f is or lies in.
func (f *Func) Top() *Func {
	for f.Parent != nil {
		f = f.Parent
	}
	return f
}

// Position returns where one of f's nodes is.
func (f *Func) Position(n *Node) report.Position {
	return report.Position{File: f.File, Line: int(n.Line), Column: int(n.Column)}
}

// Receiver returns the type of a method's receiver, or nil.
func (f *Func) Receiver() *Type {
	if !f.Symbol.Method {
		return nil
	}
	return f.Vars[f.Params[0]].Type
}
