package skeleton

import (
	"go/ast"
	"go/token"
	"slices"
)

// prune removes the declarations that no exported one leads to, and then the imports that nothing mentions.
func prune(files []*ast.File, nameOf func(path string) string) {
	r := reach{byName: map[string][]declaration{}, kept: map[ast.Node]bool{}, qualifiers: map[qualifier]bool{}}
	var roots []string
	for _, file := range files {
		for name, node := range declarations(file) {
			r.byName[name] = append(r.byName[name], declaration{node, file})
			if spec, ok := node.(*ast.TypeSpec); token.IsExported(name) || ok && spec.Assign.IsValid() {
				roots = append(roots, name) // a method may be declared on an alias of an exported type
			}
		}
	}
	r.follow(roots)
	for _, file := range files {
		r.sweep(file, nameOf)
	}
}

type declaration struct {
	node ast.Node
	file *ast.File
}

// qualifier is a name that stands before a dot in some file.
type qualifier struct {
	name string
	file *ast.File
}

// reach follows names alone. A field or parameter that is spelt like a declaration keeps it, which does no harm.
type reach struct {
	byName     map[string][]declaration
	kept       map[ast.Node]bool
	qualifiers map[qualifier]bool
}

func (r *reach) follow(names []string) {
	for len(names) > 0 {
		name := names[len(names)-1]
		names = names[:len(names)-1]
		found := r.byName[name]
		delete(r.byName, name)
		for _, d := range found {
			if r.kept[d.node] {
				continue
			}
			r.kept[d.node] = true
			mentions(d.node, func(name, member string) {
				if member != "" {
					r.qualifiers[qualifier{name, d.file}] = true
				}
				if r.byName[name] != nil {
					names = append(names, name)
				}
			})
		}
	}
}

func (r *reach) sweep(file *ast.File, nameOf func(path string) string) {
	unused := func(spec *ast.ImportSpec) bool {
		name := nameOf(importPath(spec))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		return name != "" && name != "." && !r.qualifiers[qualifier{name, file}]
	}
	file.Imports = slices.DeleteFunc(file.Imports, unused)
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok == token.CONST {
			return !r.kept[decl]
		}
		group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool {
			if imported, ok := spec.(*ast.ImportSpec); ok {
				return unused(imported)
			}
			return !r.kept[spec]
		})
		return len(group.Specs) == 0
	})
}
