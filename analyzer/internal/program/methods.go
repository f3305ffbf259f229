package program

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// A Method is one in a type's method set.
type Method struct {
	Symbol *ir.Symbol
	// Path has the embedded fields that lead to its receiver, whose type is Receiver.
	Path     []*ir.Symbol
	Receiver *ir.Type
}

// Method finds a method that the program declares, on t or on a type embedded in it.
func (p *Program) Method(t *ir.Type, name string) (Method, bool) {
	return p.search(t, func(receiver *ir.Type) *ir.Symbol { return p.Decl(receiver).Method(name) })
}

// Dispatch finds what a call of an interface's method runs on a value of type t. A dependency's methods are not
// listed, so t is taken to have it from the dependency that it is or embeds.
func (p *Program) Dispatch(t *ir.Type, method *ir.Symbol) (Method, bool) {
	if found, ok := p.Method(t, method.Name); ok {
		return found, true
	}
	return p.search(t, func(receiver *ir.Type) *ir.Symbol {
		named := receiver.Pointee()
		if named.Pkg == "" || p.Owns(named) || catalog.IsLock(named) {
			return nil
		}
		foreign := *method
		foreign.ID, foreign.Pkg, foreign.Owner = named.Decl+"."+method.Name, ir.Unversioned(named.Pkg), named.Name
		foreign.Abstract = named.Kind == ir.Interface
		return &foreign
	})
}

// search goes through t and its embedded types, the shallowest first.
func (p *Program) search(t *ir.Type, find func(receiver *ir.Type) *ir.Symbol) (Method, bool) {
	for queue := []Method{{Receiver: t}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.Symbol = find(at.Receiver); at.Symbol != nil {
			return at, true
		}
		for _, field := range p.Fields(at.Receiver) {
			if field.Embedded && len(at.Path) < maxEmbedding {
				queue = append(queue, Method{Path: append(slices.Clip(at.Path), field), Receiver: FieldType(at.Receiver, field)})
			}
		}
	}
	return Method{}, false
}

// Implementers returns the types that a value of an interface may have: those that the program converts to it.
// If it converts none, as when reflection or an absent main does the wiring, they are its types that fit.
func (p *Program) Implementers(iface *ir.Type) []*ir.Type {
	found, ok := p.implementers[iface.ID]
	if !ok {
		found = p.converted(iface, map[string]bool{})
		if !slices.ContainsFunc(found, func(t *ir.Type) bool { return !p.Decorates(t, iface) }) && p.Owns(iface) {
			found = append(found, slices.DeleteFunc(p.fitting(iface), func(t *ir.Type) bool { return p.Decorates(t, iface) })...)
		}
		seen := map[string]bool{}
		found = slices.DeleteFunc(found, func(t *ir.Type) bool {
			repeated := seen[t.Pointee().Decl]
			seen[t.Pointee().Decl] = true
			return repeated
		})
		p.implementers[iface.ID] = found
	}
	return found
}

// Constraint returns the interface that declares a method of a type parameter. Any other type stands for itself.
func (p *Program) Constraint(t *ir.Type, method *ir.Symbol) *ir.Type {
	if owner := p.Owner(method); t.Kind == ir.TypeParam && owner != nil {
		return owner.Type
	}
	return t
}

// Decorates reports whether t holds a value of the interface, and so may only pass calls on.
func (p *Program) Decorates(t, iface *ir.Type) bool {
	return slices.ContainsFunc(p.Fields(t), func(field *ir.Symbol) bool { return field.Type.Decl == iface.Decl })
}

func (p *Program) converted(iface *ir.Type, seen map[string]bool) []*ir.Type {
	if seen[iface.ID] {
		return nil
	}
	seen[iface.ID] = true
	var found []*ir.Type
	for _, c := range p.conversions[iface.Decl] {
		switch {
		case c.To.ID != iface.ID && !c.To.Generic && !iface.Generic:
		case c.From.Kind == ir.Interface:
			found = append(found, p.converted(c.From, seen)...)
		case c.From.IsConcrete():
			found = append(found, c.From)
		}
	}
	return found
}

func (p *Program) fitting(iface *ir.Type) []*ir.Type {
	decl := p.Decl(iface)
	if decl == nil || len(decl.Methods) == 0 {
		return nil
	}
	var found []*ir.Type
	for _, candidate := range p.byMethod[decl.Methods[0].Name] {
		lacks := func(want *ir.Symbol) bool {
			have, ok := p.Method(candidate.Type, want.Name)
			wanted := want.Type.Substitute(iface.Args)
			return !ok || have.Symbol.Type.ID != wanted.ID && have.Symbol.Type.ID != want.Type.ID
		}
		if !slices.ContainsFunc(decl.Methods, lacks) {
			found = append(found, candidate.Type)
		}
	}
	return found
}
