// Package flow is the evaluator. It turns each function of a package into its cache operations and a
// summary, and is the only package that sees SSA.
//
// A function is evaluated once, forwards, over symbolic values. A call substitutes its arguments into the
// callee's summary, so three wrapper layers are three substitutions. Where branches meet, a value becomes a
// choice on their conditions; that one device carries optional key parts, version checks and misses alike.
package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Input is a package to evaluate and what is known from outside it.
type Input struct {
	Fset    *token.FileSet
	Package *types.Package
	Info    *types.Info
	Files   []*ast.File

	Words  *catalog.Vocabulary
	Stores []catalog.Custom
	// Imported returns the summary of another package's function, or the value of its variable, or nil.
	Imported func(types.Object) *model.Summary
	// Declared returns the marks of the directives on an object, and DeclaredAt of those around a position.
	Declared   func(types.Object) model.Marks
	DeclaredAt func(token.Pos) model.Marks
}

// Output is an evaluated package.
type Output struct {
	// Functions are those that have operations. A closure that its parent calls is part of its parent.
	Functions []*model.Function
	// Exports are the summaries that other packages may need.
	Exports []Export
}

// An Export is the summary of a function or interface method, or the value of a variable.
type Export struct {
	Object  types.Object
	Summary *model.Summary
}

type program struct {
	Input
	describer
	ssa *ssa.Package
	// long are the functions that are built apart from it.
	long map[*types.Func]*ssa.Function
	// inits set the package's variables.
	inits []*ssa.Function

	functions []*ssa.Function
	labels    map[token.Pos][]string
	constants map[types.Object]*model.Value

	evaluations     map[*ssa.Function]*evaluation
	closures        map[*model.Summary]*evaluation
	callees         map[*types.Func]*callee
	implementations map[*types.Func]*model.Summary
	implementersOf  map[*types.Interface][]*types.Named
}

type evaluation struct {
	top      *ssa.Function
	function *model.Function
	// summary is nil while the function is being evaluated.
	summary *model.Summary
	// inlined is set on a closure whose operations became those of its parent.
	inlined bool
}

// Evaluate evaluates every function of a package.
func Evaluate(in Input) Output {
	p := &program{
		Input:           in,
		evaluations:     map[*ssa.Function]*evaluation{},
		closures:        map[*model.Summary]*evaluation{},
		callees:         map[*types.Func]*callee{},
		implementations: map[*types.Func]*model.Summary{},
		implementersOf:  map[*types.Interface][]*types.Named{},
	}
	p.build()
	p.labels = assignedNames(in.Files)
	p.constants = p.constantVariables()
	p.constantFields(p.constants)
	p.describer = newDescriber(in, p.mapUses(), p.shortLivedTypes())

	for _, fn := range p.functions {
		p.summary(fn)
	}
	var out Output
	for _, fn := range p.functions {
		e := p.evaluations[fn]
		if !e.inlined && len(e.function.Ops) > 0 {
			out.Functions = append(out.Functions, e.function)
		}
		if object := fn.Object(); object != nil && object.Exported() {
			out.Exports = append(out.Exports, Export{object, e.summary})
		}
	}
	out.Exports = append(out.Exports, p.exportedDeclarations()...)
	return out
}

// summary returns nil for a function that is being evaluated, which is how recursion ends.
func (p *program) summary(fn *ssa.Function) *model.Summary {
	e := p.evaluations[fn]
	if e == nil {
		e = &evaluation{top: topLevel(fn)}
		p.evaluations[fn] = e
		e.function, e.summary = p.evaluate(fn)
		if fn.Parent() != nil {
			p.closures[e.summary] = e
		}
	}
	return e.summary
}

// summaryOf returns the summary of a declared function or interface method, or nil if none is in view.
func (p *program) summaryOf(object *types.Func) *model.Summary {
	if object.Pkg() != p.Package {
		return p.Imported(object)
	}
	if isAbstract(object) {
		return p.implementationSummary(object)
	}
	if fn := p.function(object); fn != nil && len(fn.Blocks) > 0 {
		return p.summary(fn)
	}
	return nil
}

func (p *program) exportedDeclarations() []Export {
	var exports []Export
	scope := p.Package.Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		if value := p.constants[object]; value != nil && object.Exported() {
			exports = append(exports, Export{object, &model.Summary{Results: []*model.Value{value}}})
		}
		if iface, ok := object.Type().Underlying().(*types.Interface); ok && p.isOwnTypeName(object) {
			for method := range iface.ExplicitMethods() {
				if !method.Exported() || method.Pkg() != p.Package {
					continue
				}
				if summary := p.implementationSummary(method); summary != nil {
					exports = append(exports, Export{method, summary})
				}
			}
		}
	}
	return exports
}

// isOwnTypeName reports whether object is a defined type of the evaluated files.
func (p *program) isOwnTypeName(object types.Object) bool {
	name, ok := object.(*types.TypeName)
	return ok && !name.IsAlias() && p.ssa.Members[name.Name()] != nil
}

func topLevel(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// functionName gives "Func" or "Type.Method".
func functionName(fn *ssa.Function) string {
	if recv := fn.Signature.Recv(); recv != nil {
		if named := namedOf(recv.Type()); named != nil {
			return named.Obj().Name() + "." + fn.Name()
		}
	}
	return strings.TrimSuffix(fn.Name(), "$bound")
}

func instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

func originOf(fn *ssa.Function) *ssa.Function {
	if origin := fn.Origin(); origin != nil {
		return origin
	}
	return fn
}
