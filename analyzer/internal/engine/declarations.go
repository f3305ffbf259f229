package engine

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/facts"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// declarations tell the evaluator what directives, here and in imported packages, say.
type declarations struct {
	pass       *analysis.Pass
	directives []directive.Directive
	objects    map[types.Object]model.Marks
}

// newDeclarations also exports the directives on objects, for the packages that use those objects.
func newDeclarations(pass *analysis.Pass, directives []directive.Directive) declarations {
	d := declarations{pass: pass, directives: directives, objects: map[types.Object]model.Marks{}}
	for _, found := range directives {
		for _, object := range found.Objects {
			if marks := marksOf(found); marks != 0 {
				d.objects[object] |= marks
				pass.ExportObjectFact(object, &facts.Declaration{Marks: d.objects[object]})
			}
		}
	}
	return d
}

func marksOf(found directive.Directive) model.Marks {
	switch words := catalog.Split(found.Argument); {
	case found.Kind == directive.Cache:
		return model.DeclaredCache
	case found.Kind == directive.NotCache:
		return model.DeclaredNotCache
	case found.Kind == directive.Stale:
		return model.DeclaredStale
	case found.Kind != directive.Scope:
		return 0
	case catalog.PublicScopes.In(words):
		return model.DeclaredPublic
	case catalog.PrivilegedScopes.In(words):
		return model.DeclaredPrivileged
	}
	return model.DeclaredScope
}

func (d declarations) of(object types.Object) model.Marks {
	if object.Pkg() == nil || object.Pkg() == d.pass.Pkg {
		return d.objects[object]
	}
	var fact facts.Declaration
	d.pass.ImportObjectFact(object, &fact)
	return fact.Marks
}

func (d declarations) at(pos token.Pos) model.Marks {
	var marks model.Marks
	for _, found := range d.directives {
		if found.From <= pos && pos < found.To {
			marks |= marksOf(found)
		}
	}
	return marks
}
