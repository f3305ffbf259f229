package check

import (
	"cmp"
	"encoding/json"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
)

// compiled is what became of one package. Its exported fields are kept on disk.
type compiled struct {
	// Unit is encoded.
	Unit []byte
	// Skipped is the code that the unit lacks, because of Faults or else for want of C's types.
	Skipped []load.Skipped
	Faults  []load.Fault

	key diskcache.Key
	// err kept the whole package from being compiled.
	err error
}

// compileAll returns a result for each analysed package. It keeps no syntax, so that memory grows with the types and
// units of a program and not with its source.
func compileAll(program *load.Program, request load.Request, progress Progress) []compiled {
	results := make([]compiled, len(program.Analysed))
	// No package waits for another, so the large ones go first and the small ones fill the cores at the end.
	order := make([]int, len(results))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(program.Analysed[b].Size(), program.Analysed[a].Size()) })

	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range order {
		workers.Go(func() error {
			results[i] = compileOrReuse(program, program.Analysed[i], request)
			progress(len(results))
			return nil
		})
	}
	_ = workers.Wait() // each result holds its own error
	return results
}

func compileOrReuse(program *load.Program, p *load.Package, request load.Request) compiled {
	source, err := program.Read(p)
	if err != nil {
		return compiled{err: err}
	}
	entries, _ := json.Marshal(request.Config.Entries()) // they are strings
	key := diskcache.KeyOf("unit", source.Key.String(), string(entries))
	c, err := diskcache.Get(request.Cache, key, func() (compiled, error) { return compile(program, source, request.Config) })
	c.key, c.err = key, err
	return c
}

func compile(program *load.Program, source *load.Source, c analyzer.Config) (compiled, error) {
	syntax, errs := program.TypeCheck(source)
	if len(errs) > 0 || len(syntax.Files) == 0 {
		return compiled{}, errors.Join(errs...)
	}
	unit, err := compileUnit(&analysis.Pass{
		Fset: program.Fset, Files: syntax.Files, Pkg: syntax.Types, TypesInfo: syntax.Info, TypesSizes: syntax.Sizes,
		Module: source.Package.Module,
	}, c)
	if err != nil {
		return compiled{Faults: syntax.Faults}, explain(err, syntax.Faults)
	}
	return compiled{Unit: unit.Encode(), Skipped: syntax.Skipped, Faults: syntax.Faults}, nil
}

func compileUnit(pass *analysis.Pass, c analyzer.Config) (_ *analyzer.Unit, err error) {
	defer catchPanic(&err)
	return analyzer.Compile(pass, c)
}
