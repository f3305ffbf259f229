// Package analyzer is the cachevet pass for go/analysis drivers.
//
// It finds the caches in unannotated code and checks them against the cache contract: that a reader gets only what
// they may see in the source's current state. A diagnostic has its rule as Category and at the start of its message.
// The pass's result, a [*Result], also lists the key families that it saw.
//
// Each package is compiled to a [Unit], which travels to its importers as a fact. A package reports what it shows
// together with its imports, and a main package reports the rest, so a diagnostic may lie in another package's file.
// A driver that has all packages at hand can call [Compile] and [Link] instead.
package analyzer

import (
	"reflect"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/config"
)

// Config holds the settings. The zero value runs every rule, with no baseline.
type Config = config.Config

// Store describes one call of a store that cachevet does not recognise by itself.
type Store = config.Store

// Analyzer takes its settings from the .cachevet.yaml and the baseline nearest to the working directory,
// and from its flags -strict, -level, -enable and -disable.
var Analyzer = discovering()

func discovering() *analysis.Analyzer {
	var flags Config
	a := build(func() (Config, error) {
		c, err := config.Load(".", "")
		return c.With(flags), err
	})
	flags.RegisterFlags(&a.Flags)
	return a
}

// New returns an analyzer with exactly the given settings. If they are not valid, each pass fails.
func New(c Config) *analysis.Analyzer {
	return build(func() (Config, error) { return c, c.Validate() })
}

// FactHolder returns the prerequisite of a that exchanges facts between packages.
// A driver need run nothing else on a package whose findings it does not want.
func FactHolder(a *analysis.Analyzer) *analysis.Analyzer {
	return a.Requires[0]
}

// build splits the work in two. Drivers run an analyzer with facts on every dependency, along with all that it
// requires, and analysistest wants a comment for each of its facts; so the facts live on a prerequisite.
func build(load func() (Config, error)) *analysis.Analyzer {
	settings := sync.OnceValues(load)
	accepted := sync.OnceValues(func() (baseline.Baseline, error) {
		c, _ := settings() // its error has failed the pass
		return baseline.Read(c.Baseline)
	})

	facts := &analysis.Analyzer{
		Name:       "cachevetfacts",
		Doc:        "summarise cache operations for cachevet",
		FactTypes:  []analysis.Fact{new(program)},
		ResultType: reflect.TypeFor[*linked](),
		Run: func(pass *analysis.Pass) (any, error) {
			c, err := settings()
			if err != nil {
				return nil, err
			}
			b, err := accepted()
			if err != nil {
				return nil, err
			}
			return linkPass(pass, c, b)
		},
	}
	return &analysis.Analyzer{
		Name:       "cachevet",
		Doc:        "find cache keys, values and evictions that let a reader see wrong, private or stale data",
		URL:        "https://github.com/cachevet/cachevet/blob/main/docs/rules.md",
		Requires:   []*analysis.Analyzer{facts},
		ResultType: reflect.TypeFor[*Result](),
		Run: func(pass *analysis.Pass) (any, error) {
			l := pass.ResultOf[facts].(*linked)
			if l == nil {
				return &Result{}, nil
			}
			l.report(pass)
			return l.Result, nil
		},
	}
}
