package analyzer_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/report"
)

func TestLibraries(t *testing.T) {
	dir := fixtureDir(t, "libraries")
	// analysistest turns the module proxy off.
	if out, err := exec.CommandContext(t.Context(), "go", "-C", dir, "mod", "download").CombinedOutput(); err != nil {
		t.Fatalf("go mod download: %v\n%s", err, out)
	}
	for _, r := range analysistest.Run(t, dir, analyzer.New(analyzer.Config{}), "./...") {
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
			if f.Library == "singleflight" && f.Unresolved == "" {
				continue // it keeps no entries, so only its key is judged
			}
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
