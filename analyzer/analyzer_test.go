package analyzer_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/report"
)

func fixtureDir(t *testing.T, name string) string {
	dir, err := filepath.Abs(filepath.Join("..", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestSettingsDirectivesAndBaseline(t *testing.T) {
	for _, name := range []string{"adoption", "directives"} {
		t.Run(name, func(t *testing.T) {
			dir := fixtureDir(t, name)
			c, err := config.Load(dir, "")
			if err != nil {
				t.Fatal(err)
			}
			analysistest.Run(t, dir, analyzer.New(c), "./...")
		})
	}
}

func analyseDirectives(t *testing.T, c analyzer.Config) *checker.Action {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: fixtureDir(t, "directives")}, ".")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{analyzer.New(c)}, loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	return graph.Roots[0]
}

func TestAnIgnoreOfADisabledRuleIsNotUnused(t *testing.T) {
	action := analyseDirectives(t, analyzer.Config{Enable: []report.Rule{report.KeyScope}})
	var unused []string
	for _, f := range action.Result.(*analyzer.Result).Findings {
		if f.Rule != report.Directive {
			t.Errorf("a disabled rule reported %+v", f)
		}
		if strings.Contains(f.Message, "silences no") {
			unused = append(unused, f.Function)
		}
	}
	if want := []string{"OtherRule"}; !slices.Equal(unused, want) {
		t.Errorf("unused ignores in %q, want %q", unused, want)
	}
}

func TestBadSettingsFailThePass(t *testing.T) {
	for _, c := range []analyzer.Config{{Disable: []report.Rule{"keyscopes"}}, {Baseline: "missing.json"}} {
		if action := analyseDirectives(t, c); action.Err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
}

// With no module, only where a package lies tells the user's code from the standard library.
func TestGOPATHIsReadAndTheStandardLibraryIsNot(t *testing.T) {
	const source = "package a\n\n//cachevet:x // want `unknown directive`\nvar A int\n"
	dir, cleanup, err := analysistest.WriteFiles(map[string]string{"a/a.go": source})
	if err != nil {
		t.Fatal(err)
	}
	defer cleanup()
	for _, r := range analysistest.Run(t, dir, analyzer.Analyzer, "a", "mime") {
		if families := r.Result.(*analyzer.Result).Families; len(families) > 0 {
			t.Errorf("%s has families %+v", r.Action.Package, families)
		}
	}
}
