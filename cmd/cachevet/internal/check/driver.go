package check

import (
	"fmt"
	"go/types"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// driver runs passes. It stands in for the checker package, which needs the syntax of all packages at once
// and copies every fact into every importer.
type driver struct {
	program  *load.Program
	analyzer *analysis.Analyzer
	facts    sync.Map // factKey to analysis.Fact
}

// factKey has either an object or a package.
type factKey struct {
	object types.Object
	pkg    *types.Package
	kind   reflect.Type
}

// analyse computes the package's facts and, if it is wanted, its result.
func (d *driver) analyse(p *load.Package, syntax *load.Syntax, wanted bool) (result *analyzer.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error; please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	if !wanted {
		_, err := d.run(analyzer.FactHolder(d.analyzer), p, syntax)
		return nil, err
	}
	value, err := d.run(d.analyzer, p, syntax)
	result, _ = value.(*analyzer.Result)
	return result, err
}

func (d *driver) run(a *analysis.Analyzer, p *load.Package, syntax *load.Syntax) (any, error) {
	results := map[*analysis.Analyzer]any{}
	for _, required := range a.Requires {
		result, err := d.run(required, p, syntax)
		if err != nil {
			return nil, err
		}
		results[required] = result
	}
	return a.Run(&analysis.Pass{
		Analyzer:   a,
		Fset:       d.program.Fset,
		Files:      syntax.Files,
		Pkg:        syntax.Types,
		TypesInfo:  syntax.Info,
		TypesSizes: syntax.Sizes,
		Module:     p.Module,
		ResultOf:   results,
		ReadFile:   os.ReadFile,
		Report:     func(analysis.Diagnostic) {}, // the result has the same findings, with their identity
		ExportObjectFact: func(object types.Object, fact analysis.Fact) {
			d.facts.Store(factKey{object: object, kind: reflect.TypeOf(fact)}, fact)
		},
		ExportPackageFact: func(fact analysis.Fact) {
			d.facts.Store(factKey{pkg: syntax.Types, kind: reflect.TypeOf(fact)}, fact)
		},
		ImportObjectFact: func(object types.Object, fact analysis.Fact) bool {
			return d.importFact(factKey{object: object}, fact)
		},
		ImportPackageFact: func(pkg *types.Package, fact analysis.Fact) bool {
			direct := pkg == syntax.Types || slices.Contains(syntax.Types.Imports(), pkg) // go vet sees no further
			return direct && d.importFact(factKey{pkg: pkg}, fact)
		},
	})
}

func (d *driver) importFact(key factKey, into analysis.Fact) bool {
	key.kind = reflect.TypeOf(into)
	fact, found := d.facts.Load(key)
	if found {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return found
}
