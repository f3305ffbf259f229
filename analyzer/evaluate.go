package analyzer

import (
	"golang.org/x/tools/go/analysis"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/directive"
	"github.com/cachevet/cachevet/analyzer/internal/engine"
	"github.com/cachevet/cachevet/analyzer/report"
)

// evaluation is what the engine and the directives say about a package, before any setting filters it.
type evaluation struct {
	config     Config
	found      *report.Package
	directives []directive.Directive
	malformed  []directive.Problem
}

// evaluate runs the engine. It returns nil for a package that is not read from source.
func evaluate(pass *analysis.Pass, c Config) (*evaluation, error) {
	if !readsPackage(c, pass) {
		return nil, nil
	}
	e := &evaluation{config: c}
	for _, file := range pass.Files {
		directives, problems := directive.Parse(pass.Fset, file, pass.TypesInfo)
		e.directives = append(e.directives, directives...)
		e.malformed = append(e.malformed, problems...)
	}

	options := engine.Options{
		Strict: c.Strict, Scopes: c.Scopes, Forbidden: c.Forbidden, Versions: c.Versions, Directives: e.directives,
	}
	for _, store := range c.Stores {
		custom, err := catalog.ParseCustom(store.Signature, store.Op, store.Remote)
		if err != nil {
			return nil, err
		}
		options.Stores = append(options.Stores, custom)
	}
	var err error
	e.found, err = engine.Run(pass, options)
	return e, err
}
