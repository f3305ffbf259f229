package analyzer_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/cachevet/cachevet/analyzer"
)

func TestRules(t *testing.T) {
	dir := fixtureDir(t, "rules")
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	// One run for all, since loading the standard library takes most of the time.
	var patterns []string
	for _, e := range entries {
		if e.IsDir() && !slices.Contains([]string{"strict", "fixes", "across"}, e.Name()) {
			patterns = append(patterns, "./"+e.Name()+"/...")
		}
	}
	analysistest.Run(t, dir, analyzer.New(analyzer.Config{}), patterns...)
}

// analysistest cannot match a finding that a main package places in one of its imports.
func TestFindingsAcrossPackages(t *testing.T) {
	for pattern, want := range map[string]string{"./across/collision": "reviews.go keycollision", "./across/eviction": "careless.go invalidation"} {
		var got []string
		for _, f := range analyseRules(t, nil, pattern)[0].Result.(*analyzer.Result).Findings {
			got = append(got, filepath.Base(f.Position.File)+" "+string(f.Rule))
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s: found %q, want %q", pattern, got, want)
		}
	}
}

func TestStrictRules(t *testing.T) {
	analysistest.Run(t, fixtureDir(t, "rules"), analyzer.New(analyzer.Config{Strict: true}), "./strict/...", "./runtime/...")
}

func TestStrictFindingsAreOffByDefault(t *testing.T) {
	expectSilence(t, nil, "./strict/...")
}

func TestSuggestedFixes(t *testing.T) {
	dir := fixtureDir(t, "rules")
	results := analysistest.RunWithSuggestedFixes(t, dir, analyzer.New(analyzer.Config{}), "./fixes/...")

	// analysistest reads a golden file only when a fix is offered, so it would not notice a lost one.
	fixed := map[string][]byte{}
	var patterns []string
	for _, r := range results {
		for _, d := range r.Action.Diagnostics {
			name := r.Action.Package.Fset.Position(d.Pos).Filename
			golden, err := os.ReadFile(name + ".golden")
			if offered, wanted := len(d.SuggestedFixes) > 0, err == nil; offered != wanted {
				t.Errorf("%s: fix offered: %t, want %t, for %s", name, offered, wanted, d.Message)
			}
			if err == nil {
				fixed[name] = golden
				patterns = append(patterns, filepath.Dir(name))
			}
		}
	}
	if len(fixed) == 0 {
		t.Fatal("no golden files")
	}
	expectSilence(t, fixed, patterns...)
}

// analyseRules runs the analyzer, with the default settings, on packages of the rule fixtures.
func analyseRules(t *testing.T, overlay map[string][]byte, patterns ...string) []*checker.Action {
	t.Helper()
	load := &packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: fixtureDir(t, "rules"), Overlay: overlay}
	loaded, err := packages.Load(load, patterns...)
	if err != nil || len(loaded) == 0 || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("%s did not load: %v", strings.Join(patterns, " "), err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer.New(analyzer.Config{})}, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	return graph.Roots
}

func expectSilence(t *testing.T, overlay map[string][]byte, patterns ...string) {
	t.Helper()
	for _, action := range analyseRules(t, overlay, patterns...) {
		if action.Err != nil {
			t.Errorf("%v: %v", action, action.Err)
		}
		for _, d := range action.Diagnostics {
			t.Errorf("%v: %s", action.Package.Fset.Position(d.Pos), d.Message)
		}
	}
}
