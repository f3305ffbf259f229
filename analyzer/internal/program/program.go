// Package program joins units, and answers questions about their declarations.
package program

import (
	"cmp"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// Program is a set of units. Code outside it is known by the catalog, or not at all.
type Program struct {
	Units      []*ir.Unit
	Funcs      []*ir.Func
	Directives []ir.Directive

	units        map[string]*ir.Unit
	funcs        map[string]*ir.Func
	decls        map[string]*ir.Decl
	literals     map[*ir.Func][]*ir.Func
	conversions  map[string][]ir.Conversion // by the Decl of the interface
	implementers map[string][]*ir.Type
	exposed      map[string]bool
	byMethod     map[string][]*ir.Decl
	mains        map[string][]string // the main packages that are or import each package
}

// New joins the units, leaving out those that only serve tests.
func New(units []*ir.Unit) *Program {
	p := &Program{
		units: map[string]*ir.Unit{}, funcs: map[string]*ir.Func{}, decls: map[string]*ir.Decl{},
		literals: map[*ir.Func][]*ir.Func{}, conversions: map[string][]ir.Conversion{},
		implementers: map[string][]*ir.Type{}, byMethod: map[string][]*ir.Decl{}, mains: map[string][]string{}, exposed: map[string]bool{},
	}
	p.Units = withoutTestSupport(slices.SortedFunc(slices.Values(units), func(a, b *ir.Unit) int { return cmp.Compare(a.Path, b.Path) }))
	for _, u := range p.Units {
		p.units[u.Path] = u
	}
	for _, u := range p.Units {
		p.add(u)
	}
	for _, u := range p.Units {
		if u.Name == "main" {
			p.noteMain(u.Path, u)
		}
	}
	return p
}

// withoutTestSupport drops the packages that import a testing library and that no other code imports.
func withoutTestSupport(units []*ir.Unit) []*ir.Unit {
	for {
		imported := map[string]bool{}
		for _, u := range units {
			for _, path := range u.Imports {
				imported[path] = true
			}
		}
		before := len(units)
		units = slices.DeleteFunc(units, func(u *ir.Unit) bool {
			return u.Name != "main" && !imported[u.Path] && slices.ContainsFunc(u.Imports, catalog.IsTesting)
		})
		if len(units) == before {
			return units
		}
	}
}

func (p *Program) add(u *ir.Unit) {
	p.Funcs, p.Directives = append(p.Funcs, u.Funcs...), append(p.Directives, u.Directives...)
	for _, f := range u.Funcs {
		if p.funcs[f.Symbol.ID] = f; f.Parent != nil {
			p.literals[f.Top()] = append(p.literals[f.Top()], f)
		}
	}
	for _, d := range u.Decls {
		if own := d.Type.Pkg == u.Path; own || p.decls[d.Type.Decl] == nil {
			p.decls[d.Type.Decl] = d
		}
		if d.Type.Kind != ir.Interface {
			for _, method := range d.Methods {
				p.byMethod[method.Name] = append(p.byMethod[method.Name], d)
			}
		}
	}
	for _, c := range u.Conversions {
		p.conversions[c.To.Decl] = append(p.conversions[c.To.Decl], c)
		if c.To.Pkg != "" && p.units[c.To.Pkg] == nil {
			p.exposed[c.From.Pointee().Decl] = true
		}
	}
}

func (p *Program) noteMain(main string, u *ir.Unit) {
	if u == nil || slices.Contains(p.mains[u.Path], main) {
		return
	}
	p.mains[u.Path] = append(p.mains[u.Path], main)
	for _, path := range u.Imports {
		p.noteMain(main, p.units[path])
	}
}

// InOneBinary reports whether two packages can run in one process. One that no main imports can be in any.
func (p *Program) InOneBinary(a, b string) bool {
	return len(p.mains[a]) == 0 || len(p.mains[b]) == 0 ||
		slices.ContainsFunc(p.mains[a], func(main string) bool { return slices.Contains(p.mains[b], main) })
}

// Unit returns the unit with the import path, or nil.
func (p *Program) Unit(path string) *ir.Unit { return p.units[path] }

// Owns reports whether a type is declared in the program.
func (p *Program) Owns(t *ir.Type) bool {
	t = t.Pointee()
	return p.units[t.Pkg] != nil || t.Pkg == "" && t.Decl != ""
}

// Func returns the function with the symbol, or nil if its body is not in view.
func (p *Program) Func(s *ir.Symbol) *ir.Func { return p.funcs[s.ID] }

// Literals returns the function literals within a top-level function.
func (p *Program) Literals(top *ir.Func) []*ir.Func { return p.literals[top] }

// Decl returns the members of a type, or of what it points to; or nil.
func (p *Program) Decl(t *ir.Type) *ir.Decl { return p.decls[t.Pointee().Decl] }

// Owner returns the members of the type that a field or method belongs to, or nil.
func (p *Program) Owner(member *ir.Symbol) *ir.Decl { return p.decls[member.OwnerID()] }

// Fields returns the fields of a struct, or of the one that t points to.
func (p *Program) Fields(t *ir.Type) []*ir.Symbol {
	if d := p.Decl(t); d != nil {
		return d.Fields
	}
	return nil
}

// FieldType returns the type that a field has in the given struct.
func FieldType(owner *ir.Type, field *ir.Symbol) *ir.Type {
	return field.Type.Substitute(owner.Pointee().Args)
}

// maxEmbedding is the most levels of embedded fields that are searched.
const maxEmbedding = 6

// AllFields is Fields with each embedded struct replaced by its own.
func (p *Program) AllFields(t *ir.Type) []*ir.Symbol { return p.allFields(t, maxEmbedding) }

func (p *Program) allFields(t *ir.Type, depth int) []*ir.Symbol {
	var all []*ir.Symbol
	for _, field := range p.Fields(t) {
		if field.Embedded && depth > 0 && len(p.Fields(field.Type)) > 0 {
			all = append(all, p.allFields(field.Type, depth-1)...)
		} else {
			all = append(all, field)
		}
	}
	return all
}

// IsGeneral reports whether a type may be a store for values of any type: it is generic, or has a method that takes
// a key and takes or gives an untyped value or bytes.
func (p *Program) IsGeneral(t *ir.Type) bool {
	decl := p.Decl(t)
	return len(t.Pointee().Args) > 0 || decl != nil && len(decl.Methods) <= maxStoreMethods && slices.ContainsFunc(decl.Methods, func(method *ir.Symbol) bool {
		params := slices.DeleteFunc(slices.Clone(method.Type.Params), (*ir.Type).IsContext)
		return len(params) > 1 && (params[0].IsText() || params[0].IsAny()) && slices.ContainsFunc(params[1:], func(t *ir.Type) bool {
			return t.IsAny() || t.IsText() && t.Kind == ir.Slice
		})
	})
}

// maxStoreMethods is the most methods of a type that is taken for a store, and not for a service that has one.
const maxStoreMethods = 40

// IsExposed reports whether a type is converted to an interface of a dependency.
func (p *Program) IsExposed(t *ir.Type) bool { return p.exposed[t.Pointee().Decl] }
