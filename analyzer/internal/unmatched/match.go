// Package unmatched finds the entries of the configuration that name nothing in the program.
// A misspelt entry would otherwise leave a field unprotected, or a store unseen, in silence.
package unmatched

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
)

// Matched returns the entries that name something which the package declares, imports or holds a value of.
func Matched(c config.Config, pkg *types.Package, info *types.Info) []config.Entry {
	m := matcher{own: pkg, entries: c.Entries(), matched: map[config.Entry]bool{}, seen: map[types.Type]bool{}}
	if len(m.entries) == 0 {
		return nil
	}
	m.match(func(e config.Entry) bool { return e.Key == "modules" && covers(e.Text, pkg.Path()) })
	m.match(func(e config.Entry) bool {
		return e.Key == "audience" && config.Config{Audience: config.Audience{e.Text}}.OneAudience(pkg.Path())
	})
	for _, p := range append(pkg.Imports(), pkg) {
		for _, name := range p.Scope().Names() {
			if function, ok := p.Scope().Lookup(name).(*types.Func); ok {
				m.function(p.Path() + "." + function.Name())
			}
		}
	}
	for _, object := range info.Defs {
		if object != nil {
			m.walk(object.Type())
		}
	}
	for _, expression := range info.Types {
		m.walk(expression.Type)
	}
	return slices.SortedFunc(maps.Keys(m.matched), func(a, b config.Entry) int {
		return strings.Compare(a.Key+a.Text, b.Key+b.Text)
	})
}

// covers reports whether an entry of modules stands for the package. The standard library is always there.
func covers(module, path string) bool {
	return module == "std" || strings.HasPrefix(path+"/", module+"/")
}

type matcher struct {
	own     *types.Package
	entries []config.Entry
	matched map[config.Entry]bool
	seen    map[types.Type]bool
}

func (m *matcher) match(names func(config.Entry) bool) {
	for _, entry := range m.entries {
		if names(entry) {
			m.matched[entry] = true
		}
	}
}

func (m *matcher) function(name string) {
	m.match(func(e config.Entry) bool { return e.Key == "stores" && e.Text == name })
}

// walk looks at the fields and methods of all that a value of the type can lead to.
func (m *matcher) walk(t types.Type) {
	if t == nil || m.seen[t] {
		return
	}
	m.seen[t] = true
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		m.named(t.Origin())
		for argument := range t.TypeArgs().Types() {
			m.walk(argument)
		}
	case *types.Struct:
		m.fields("", t)
	case *types.Map:
		m.walk(t.Key())
		m.walk(t.Elem())
	case interface{ Elem() types.Type }:
		m.walk(t.Elem())
	case *types.Tuple:
		for v := range t.Variables() {
			m.walk(v.Type())
		}
	}
}

func (m *matcher) named(t *types.Named) {
	pkg := t.Obj().Pkg()
	if pkg == nil {
		return
	}
	methods := t.Methods()
	if contract, ok := t.Underlying().(*types.Interface); ok {
		methods = contract.Methods()
	}
	for method := range methods {
		m.function(pkg.Path() + "." + t.Obj().Name() + "." + method.Name())
	}
	if record, ok := t.Underlying().(*types.Struct); ok {
		m.fields(ir.PackageName(pkg.Path())+"."+t.Obj().Name(), record)
		if pkg == m.own {
			m.fields(pkg.Name()+"."+t.Obj().Name(), record)
		}
	} else {
		m.walk(t.Underlying())
	}
}

func (m *matcher) fields(owner string, record *types.Struct) {
	for field := range record.Fields() {
		m.match(func(e config.Entry) bool {
			return (e.Key == "forbidden" || e.Key == "versions") && naming.NamesField(e.Text, owner, field.Name())
		})
		m.walk(field.Type())
	}
}
