package analyzer_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/report"
)

func TestLibraries(t *testing.T) {
	for _, r := range analysistest.Run(t, fixtureDir(t, "libraries"), analyzer.New(analyzer.Config{}), "./...") {
		result, ok := r.Result.(*analyzer.Result)
		if !ok {
			continue // analysistest has reported why
		}
		// A compliant twin must be silent because it was understood, and not because it was missed.
		seen := r.Action.Package.Name == "articles"
		for _, f := range result.Families {
			if !slices.ContainsFunc(slices.Concat(f.Reads, f.Writes, f.Evictions), isCompliant) {
				continue
			}
			seen = true
			if f.NotCache != "" || f.Unresolved != "" || f.Scope == "" || len(f.Reads) == 0 {
				t.Errorf("%s: %q is not seen as a scoped cache that is read: %+v", r.Action.Package, f.Key, f)
			}
		}
		if !seen {
			t.Errorf("%s: no family is seen in compliant.go", r.Action.Package)
		}
	}
}

func isCompliant(site report.Site) bool { return strings.HasSuffix(site.File, "compliant.go") }
