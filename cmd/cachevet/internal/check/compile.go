package check

import (
	"go/types"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// compiled is what became of one package.
type compiled struct {
	// unit is nil if the package has errors or no files.
	unit *analyzer.Unit
	errs []error
	// skipped is the code that the unit lacks, because of faults or else for want of C's types.
	skipped []load.Skipped
	faults  []*load.Fault
}

// compileAll returns a result for each analysed package. It keeps no syntax, so that memory grows with the types and
// units of a program and not with its source.
func compileAll(program *load.Program, c analyzer.Config, progress Progress) []compiled {
	done := map[*load.Package]chan struct{}{}
	for _, p := range program.All {
		done[p] = make(chan struct{})
	}
	var facts sync.Map
	results := make([]compiled, len(program.Analysed))
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for _, p := range program.All {
		running.Go(func() {
			defer close(done[p])
			for _, imported := range p.Imports {
				<-done[imported]
			}
			if i := slices.Index(program.Analysed, p); i >= 0 {
				cores <- struct{}{}
				results[i] = compile(program, p, c, &facts)
				<-cores
				progress(len(results))
			}
		})
	}
	running.Wait()
	return results
}

func compile(program *load.Program, p *load.Package, c analyzer.Config, facts *sync.Map) compiled {
	syntax, errs := program.TypeCheck(p)
	if len(errs) > 0 || len(syntax.Files) == 0 {
		return compiled{errs: errs}
	}
	pass := &analysis.Pass{
		Fset: program.Fset, Files: syntax.Files, Pkg: syntax.Types, TypesInfo: syntax.Info, TypesSizes: syntax.Sizes, Module: p.Module,
	}
	shareFacts(pass, facts)
	unit, err := compileUnit(pass, c)
	if err != nil {
		return compiled{errs: []error{explain(err, syntax.Faults)}, faults: syntax.Faults}
	}
	return compiled{unit: unit, skipped: syntax.Skipped, faults: syntax.Faults}
}

func compileUnit(pass *analysis.Pass, c analyzer.Config) (_ *analyzer.Unit, err error) {
	defer catchPanic(&err)
	return analyzer.Compile(pass, c)
}

func shareFacts(pass *analysis.Pass, facts *sync.Map) {
	type key struct {
		object types.Object
		pkg    *types.Package
		kind   reflect.Type
	}
	get := func(k key, into analysis.Fact) bool {
		k.kind = reflect.TypeOf(into)
		fact, found := facts.Load(k)
		if found {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
		}
		return found
	}
	pass.ExportObjectFact = func(o types.Object, f analysis.Fact) { facts.Store(key{object: o, kind: reflect.TypeOf(f)}, f) }
	pass.ExportPackageFact = func(f analysis.Fact) { facts.Store(key{pkg: pass.Pkg, kind: reflect.TypeOf(f)}, f) }
	pass.ImportObjectFact = func(o types.Object, f analysis.Fact) bool { return get(key{object: o}, f) }
	pass.ImportPackageFact = func(p *types.Package, f analysis.Fact) bool { return get(key{pkg: p}, f) }
}
