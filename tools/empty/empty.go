// Package empty is an analyzer that does nothing. It has a fact type, so drivers run it on every dependency:
// its time is the least that any analyzer with facts can take.
package empty

import "golang.org/x/tools/go/analysis"

type fact struct{}

func (*fact) AFact() {}

// Analyzer reports nothing.
var Analyzer = &analysis.Analyzer{
	Name:      "empty",
	Doc:       "do nothing",
	FactTypes: []analysis.Fact{new(fact)},
	Run:       func(*analysis.Pass) (any, error) { return nil, nil },
}
