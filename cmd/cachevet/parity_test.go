package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// The adoption fixture has a configuration, directives and a baseline in play.
func TestFrontEndsAgree(t *testing.T) {
	for _, fixture := range []string{"adoption", "demo", "directives"} {
		t.Run(fixture, func(t *testing.T) {
			dir := copyFixture(t, fixture)
			want := analysistestFindings(t, dir)
			if len(want) == 0 {
				t.Fatal("the fixture has no findings")
			}
			eachFrontEnd(t, func(t *testing.T, check func(string) result) {
				check(dir).expectFindings(t, want)
				check(dir).expectFindings(t, want) // from the front end's cache
			})
		})
	}
}

// The rules fixture has no main package, so the command line sees more in it than a package does.
func TestDriversOfThePassAgreeOnEveryRule(t *testing.T) {
	dir := copyFixture(t, "rules")
	want := analysistestFindings(t, dir)
	for _, name := range []string{"go vet", "golangci-lint"} {
		t.Run(name, func(t *testing.T) { frontEnds[name](t, dir).expectFindings(t, want) })
	}
}

func (r result) expectFindings(t *testing.T, want []string) {
	t.Helper()
	if got := r.findings(); r.code != 1 || !slices.Equal(got, want) {
		t.Fatalf("exit %d, %d findings for %d\nmissing: %s\nextra: %s", r.code, len(got), len(want), without(want, got), without(got, want))
	}
}

func without(all, some []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) }), "\n")
}

func copyFixture(t *testing.T, name string) string {
	dir := testproject.New(t, nil)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "testdata", name))); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(testproject.Read(t, dir, "go.mod"), modulePath+" ") {
		mustRun(t, dir, "go", "mod", "edit", "-replace", modulePath+"="+root)
	}
	return dir
}

// wantsIgnored leaves the fixtures' "want" comments to the analyzer's own tests.
type wantsIgnored struct{}

func (wantsIgnored) Errorf(string, ...any) {}

func analysistestFindings(t *testing.T, dir string) []string {
	c, err := config.Load(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	var findings []string
	for _, r := range analysistest.Run(wantsIgnored{}, dir, analyzer.New(c), "./...") {
		if r.Action.Err != nil {
			t.Fatalf("%v: %v", r.Action, r.Action.Err)
		}
		for _, d := range r.Action.Diagnostics {
			position := r.Action.Package.Fset.Position(d.Pos)
			position.Filename, _ = filepath.Rel(dir, position.Filename)
			findings = append(findings, fmt.Sprintf("%v: %s", position, d.Message))
		}
	}
	slices.Sort(findings)
	return slices.Compact(findings) // a package with tests is analysed twice
}

func TestTheDemoShowsItsFaultsAndTheirCure(t *testing.T) {
	run(t, root, cachevet, "-C", "testdata/demo", "./...").
		expect(t, "shop/shop.go invalidation", "site/site.go keyscope", "site/site.go projection", "site/site.go versioncheck")
	run(t, root, cachevet, "-C", "testdata/demo", "-strict", "./fixedsite").expect(t)
}

func TestEditsToTheSettingsTakeEffectAtOnce(t *testing.T) {
	eachFrontEnd(t, func(t *testing.T, check func(string) result) {
		dir := testproject.Module(t, testproject.Files{"lib/lib.go": testproject.Faulty("lib")})
		check(dir).expect(t, "lib/lib.go keyscope")

		testproject.Write(t, dir, testproject.Files{".cachevet.yaml": "scopes: [article]\n"})
		check(dir).expect(t)

		testproject.Write(t, dir, testproject.Files{".cachevet.yaml": "strict: false\nscope: [article]\n"})
		check(dir).expectError(t, `.cachevet.yaml:2: unknown key`)
		check(dir).expectError(t, `.cachevet.yaml:2: unknown key`)

		testproject.Remove(t, dir, ".cachevet.yaml")
		check(dir).expect(t, "lib/lib.go keyscope")

		mustRun(t, dir, cachevet, "baseline")
		check(dir).expect(t)

		testproject.Write(t, dir, testproject.Files{".cachevet-baseline.json": "{\n<<<<<<< HEAD\n"})
		check(dir).expectError(t, ".cachevet-baseline.json:2: this is the marker of a merge conflict")

		testproject.Remove(t, dir, ".cachevet-baseline.json")
		check(dir).expect(t, "lib/lib.go keyscope")
	})
}

func TestCgo(t *testing.T) {
	if goEnv(t, "CGO_ENABLED") != "1" {
		t.Skip("cgo is not available")
	}
	const preamble = "package lib\n\n// static int one(void) { return 1; }\nimport \"C\"\n\n//cachevet:notcache\nvar One = int(C.one())\n"
	eachFrontEnd(t, func(t *testing.T, check func(string) result) {
		source := strings.Replace(testproject.Faulty("lib"), "package lib\n", preamble, 1)
		check(testproject.Module(t, testproject.Files{"lib/lib.go": source})).expect(t, "lib/lib.go directive", "lib/lib.go keyscope")
	})
}

func TestFixesCompileAndLeaveNoFinding(t *testing.T) {
	fixers := map[string]func(t *testing.T, dir string) result{
		"command line":  func(t *testing.T, dir string) result { return run(t, dir, cachevet, "-fix") },
		"go vet":        func(t *testing.T, dir string) result { return vet(t, dir, "-fix", "./...") },
		"golangci-lint": func(t *testing.T, dir string) result { return golangci(t, dir, "--fix") },
	}
	for name, fix := range fixers {
		t.Run(name, func(t *testing.T) {
			dir := testproject.Module(t, testproject.Files{"lib/lib.go": testproject.Fixable("lib")})
			run(t, dir, cachevet).expect(t, "lib/lib.go keydeps")
			fix(t, dir).expect(t)
			mustRun(t, dir, "go", "vet", "./...")
			run(t, dir, cachevet).expect(t)
		})
	}
}

func TestDiffShowsTheFixAndChangesNothing(t *testing.T) {
	source := testproject.Fixable("lib")
	dir := testproject.Module(t, testproject.Files{"lib/lib.go": source})
	run(t, dir, cachevet, "-diff").expectError(t, "\n+\tkey := ")
	vet(t, dir, "-fix", "-diff", "./...").expectError(t, "\n+\tkey := ")
	if got := testproject.Read(t, dir, "lib/lib.go"); got != source {
		t.Errorf("the file became:\n%s", got)
	}
}
