package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

func baselined(t *testing.T) string {
	dir := testproject.Module(t, files{"a/a.go": testproject.Faulty("a"), "b/b.go": testproject.Faulty("b")})
	cachevet(t, dir, "baseline").says(t, ".cachevet-baseline.json accepts 2 findings")
	return dir
}

func TestABaselineSurvivesMovesAndRenamesButAdmitsNothingNew(t *testing.T) {
	dir := baselined(t)
	cachevet(t, dir).expect(t, 0).says(t, "2 more in the baseline", "2 at fault")
	cachevet(t, dir, "-no-baseline").expect(t, 1, "a/a.go", "b/b.go")

	testproject.Remove(t, dir, "a/a.go")
	testproject.Write(t, dir, files{
		"a/moved.go": "// A comment moves every line.\n" + strings.ReplaceAll(testproject.Faulty("a"), "id", "slug"),
		"c/c.go":     testproject.Faulty("c"),
	})
	cachevet(t, dir).expect(t, 1, "c/c.go").omits(t, "no longer match")
}

func TestEntriesThatNoLongerMatchAreNamedAndRemoved(t *testing.T) {
	dir := baselined(t)
	testproject.Write(t, dir, files{"a/a.go": testproject.Sound("a")})
	cachevet(t, dir).expect(t, 0).says(t, "no longer match", `example.com/m/a: keyscope in Title, key "article:{}"`).omits(t, "m/b")
	cachevet(t, dir, "./b").expect(t, 0).omits(t, "no longer match")
	cachevet(t, dir, "-disable", "keyscope").expect(t, 0).omits(t, "no longer match")

	testproject.Remove(t, dir, "b")
	cachevet(t, dir).expect(t, 0).says(t, "example.com/m/b: keyscope")
	cachevet(t, dir, "baseline").says(t, "accepts 0 findings")
}

func TestRecordingKeepsWhatItDidNotCheck(t *testing.T) {
	dir := baselined(t)
	before := testproject.Read(t, dir, baseline.FileName)
	cachevet(t, dir, "baseline").says(t, "accepts 2 findings")
	cachevet(t, filepath.Join(dir, "a"), "baseline").says(t, "../.cachevet-baseline.json accepts 2 findings")
	cachevet(t, dir, "baseline", "-enable", "projection").says(t, "accepts 2 findings")

	testproject.Write(t, dir, files{"b/b.go": "package b\n\nfunc ("})
	cachevet(t, dir, "baseline").expect(t, 2).says(t, "example.com/m/b was not checked", "no baseline was written")
	if after := testproject.Read(t, dir, baseline.FileName); after != before {
		t.Errorf("the baseline changed from\n%s\nto\n%s", before, after)
	}
}

func TestModulesShareABaseline(t *testing.T) {
	// By its path, the second module could be a package of the first.
	dir := testproject.New(t, files{
		"api/go.mod": testproject.GoMod("example.com/m"), "api/api.go": testproject.Faulty("api"),
		"jobs/go.mod": testproject.GoMod("example.com/m/jobs"), "jobs/jobs.go": testproject.Faulty("jobs"),
	})
	cachevet(t, dir, "baseline", "-all-modules").says(t, "accepts 2 findings")
	cachevet(t, dir, "-all-modules").expect(t, 0).omits(t, "no longer match")
	cachevet(t, filepath.Join(dir, "api"), "baseline").says(t, "accepts 2 findings")

	testproject.Write(t, dir, files{"api/go.mod": testproject.GoMod("example.com/renamed")})
	cachevet(t, dir, "-all-modules").expect(t, 1, "api/api.go").says(t, "example.com/m: keyscope")
	cachevet(t, dir, "baseline", "-all-modules").says(t, "accepts 2 findings")
}

func TestADamagedBaselineIsNotOverwritten(t *testing.T) {
	dir := baselined(t)
	const newer = `{"version": 3}`
	testproject.Write(t, dir, files{baseline.FileName: newer})
	cachevet(t, dir, "baseline").expect(t, 2).says(t, "upgrade cachevet")
	if testproject.Read(t, dir, baseline.FileName) != newer {
		t.Error("the file was replaced")
	}
}

func TestANewBaselineGoesWhereEveryRunFindsIt(t *testing.T) {
	modules := files{
		"a/go.mod": testproject.GoMod("example.com/a"), "a/x/x.go": testproject.Faulty("x"),
		"b/go.mod": testproject.GoMod("example.com/b"), "b/b.go": testproject.Faulty("b"),
	}
	for _, c := range []struct {
		name, from, flag, want string
		extra                  files
	}{
		{"module root", "a/x", "./...", "a", nil},
		{"workspace root", "a/x", "./...", ".", files{"go.work": "go 1.26.0\n\nuse ./a\n"}},
		{"beside the configuration", "a/x", "./...", ".", files{".cachevet.yaml": ""}},
		{"above all modules", ".", "-all-modules", ".", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := testproject.New(t, modules)
			testproject.Write(t, dir, c.extra)
			cachevet(t, filepath.Join(dir, c.from), "baseline", c.flag)
			if _, err := os.Stat(filepath.Join(dir, c.want, baseline.FileName)); err != nil {
				t.Fatal(err)
			}
			cachevet(t, filepath.Join(dir, c.from), c.flag).expect(t, 0)
		})
	}
}

func TestRecordingMakesEntriesOfFormat1Exact(t *testing.T) {
	const entry = `{"package":"example.com/m/%s","function":"Title","rule":"keydeps","key":"article:public:{}","count":1}`
	dir := testproject.Module(t, files{
		"a/a.go": testproject.Fixable("a"), "b/b.go": testproject.Fixable("b"),
		baseline.FileName: `{"version": 1, "findings": [` + fmt.Sprintf(entry, "a") + "," + fmt.Sprintf(entry, "b") + "]}",
	})
	cachevet(t, dir).expect(t, 0).says(t, "entries of format 1")
	cachevet(t, dir, "baseline", "./a").says(t, "accepts 2 findings")
	cachevet(t, dir, "./a").expect(t, 0).omits(t, "format 1")
	cachevet(t, dir, "./b").expect(t, 0).says(t, "entries of format 1")
}
