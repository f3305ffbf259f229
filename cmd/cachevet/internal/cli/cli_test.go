package cli_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/cli"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

type files = testproject.Files

// All tests share one cache, so each of them also checks that no result leaks from one program to another.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "cachevet-test-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	os.Setenv(diskcache.Variable, dir)
	m.Run()
}

type result struct {
	code           int
	stdout, stderr string
}

func (r result) String() string {
	return fmt.Sprintf("exit %d\nstdout:\n%s\nstderr:\n%s", r.code, r.stdout, r.stderr)
}

func cachevet(t *testing.T, dir string, args ...string) result { return runOn(t, false, dir, args...) }

func runOn(t *testing.T, terminal bool, dir string, args ...string) result {
	var stdout, stderr strings.Builder
	args = append([]string{"-C", dir}, args...)
	code := cli.Run(t.Context(), args, cli.Stream{Writer: &stdout, Terminal: terminal}, cli.Stream{Writer: &stderr})
	return result{code, stdout.String(), stderr.String()}
}

// expect checks the exit code and the files of the findings, in their order.
func (r result) expect(t *testing.T, code int, want ...string) result {
	t.Helper()
	var got []string
	for line := range strings.Lines(r.stdout) {
		file, _, _ := strings.Cut(line, ":")
		got = append(got, file)
	}
	if r.code != code || !slices.Equal(got, want) {
		t.Fatalf("want exit %d with findings in %q; got %v", code, want, r)
	}
	return r
}

func (r result) says(t *testing.T, texts ...string) result {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout+r.stderr, text) {
			t.Fatalf("want %q; got %v", text, r)
		}
	}
	return r
}

func (r result) omits(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(r.stdout+r.stderr, text) {
		t.Fatalf("want no %q; got %v", text, r)
	}
}

func decode[T any](t *testing.T, r result) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.stdout), &value); err != nil {
		t.Fatalf("%v: %v", err, r)
	}
	return value
}

func TestExitCodesOrderAndSummary(t *testing.T) {
	dir := testproject.Module(t, files{
		"z/z.go": testproject.Faulty("z"), "a/a.go": testproject.Faulty("a"), "ok/ok.go": testproject.Sound("ok"),
	})
	cachevet(t, dir, "./z", "./ok", "./a").expect(t, 1, "a/a.go", "z/z.go").
		says(t, "2 findings in 3 packages; 3 key families checked, 0 unresolved, 2 at fault\n")
	cachevet(t, dir, "./ok").expect(t, 0).says(t, "0 findings in 1 package; 1 key family checked")
	cachevet(t, dir, "a/a.go").expect(t, 1, "a/a.go")
	cachevet(t, dir, "./...", "-disable", "keyscope").expect(t, 0)
	cachevet(t, dir, "-strict", "-enable", "projection, versioncheck", "./ok").expect(t, 1, "ok/ok.go").says(t, "versioncheck")
}

func TestMisuseIsNamed(t *testing.T) {
	dir := testproject.Module(t, files{"ok/ok.go": testproject.Sound("ok"), "empty/README": ""})
	for args, want := range map[string]string{
		"-enable keyscopes":       `unknown rule "keyscopes"; the rules are keyscope, `,
		"-nonsense":               "-nonsense",
		"-format xml":             "the formats are github, json, sarif, text",
		"keys -format sarif":      "the formats are json, markdown, mermaid, table",
		"keys -fix":               "keys takes neither",
		"-diff -format json":      "-diff takes no -format",
		"-all-modules ./ok":       "takes no packages",
		"-config missing.yaml":    "missing.yaml",
		"-C " + dir + "/go.mod":   "is not a directory",
		"./missing":               "missing",
		"./missing/...":           "missing",
		"./empty/...":             "no packages to check",
		"errors":                  "belongs to a dependency",
		"explain keyscope nosuch": `unknown rule "nosuch"`,
	} {
		if r := cachevet(t, dir, strings.Fields(args)...); r.code != 2 || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: want exit 2 with %q; got %v", args, want, r)
		}
	}
	cachevet(t, dir, "./ok", "./empty/...").expect(t, 0).says(t, `"./empty/..." matched no packages`)
	cachevet(t, t.TempDir()).expect(t, 2).says(t, "module")
}

func TestHelpVersionAndExplain(t *testing.T) {
	for args, want := range map[string]string{
		"-h": "cachevet keys", "help": "-strict", "version": "cachevet (devel) go1.",
		"explain": "sharedmutation", "explain keydeps": "\nFixed\n\n    type Translator",
	} {
		if r := cachevet(t, ".", strings.Fields(args)...); r.code != 0 || !strings.Contains(r.stdout, want) {
			t.Errorf("%s: want exit 0 with %q; got %v", args, want, r)
		}
	}
}

func TestSettingsAreFoundUpwardAndFlagsWin(t *testing.T) {
	dir := testproject.Module(t, files{
		".cachevet.yaml": "disable: [keyscope]\nexclude: [legacy]\n",
		"a/a.go":         testproject.Faulty("a"),
		"legacy/old.go":  testproject.Faulty("old"),
		"legacy/x/x.go":  "package x\n\nvar broken int = \"\"\n",
	})
	cachevet(t, filepath.Join(dir, "a")).expect(t, 0)
	cachevet(t, dir, "-enable", "keyscope").expect(t, 1, "a/a.go")
	cachevet(t, dir, "keys").says(t, "a/a.go").omits(t, "legacy")
}

func TestFixKeepsLineEndingsAndReportsWhatRemains(t *testing.T) {
	dir := testproject.Module(t, files{
		"a/a.go": strings.ReplaceAll(testproject.Fixable("a"), "\n", "\r\n"), "b/b.go": testproject.Faulty("b"),
	})
	cachevet(t, dir, "-fix").expect(t, 1, "b/b.go").says(t, "fixed 1 finding in 1 file")
	if fixed := testproject.Read(t, dir, "a/a.go"); strings.Count(fixed, "\n") != strings.Count(fixed, "\r\n") {
		t.Errorf("mixed line endings: %q", fixed)
	}
}
