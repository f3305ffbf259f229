package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// layered returns a module whose key takes its prefix from a constant two imports away, and the directory of a new cache.
func layered(t *testing.T) (dir, cache string) {
	cache = t.TempDir()
	t.Setenv(diskcache.Variable, cache)
	return testproject.Module(t, files{
		"base/base.go": base("article:", ""),
		"keys/keys.go": "package keys\n\nimport \"example.com/m/base\"\n\nconst prefix = base.Prefix\n\nconst Prefix = prefix\n",
		"app/app.go": strings.NewReplacer(`"article:"`, "keys.Prefix", "package app\n", "package app\n\nimport \"example.com/m/keys\"\n").
			Replace(testproject.Faulty("app")),
	}), cache
}

func base(prefix, body string) string {
	return "package base\n\nconst Prefix = \"" + prefix + "\"\n\nfunc F() {" + body + "}\n"
}

func entries(t *testing.T, cache string) []string {
	names, err := filepath.Glob(filepath.Join(cache, "[0-9a-f]*"))
	if err != nil {
		t.Fatal(err)
	}
	return names
}

func TestOnlyWhatAnEditTouchesIsDoneAgain(t *testing.T) {
	dir, cache := layered(t)
	cachevet(t, dir).expect(t, 1, "app/app.go")
	for _, c := range []struct {
		edit, source string
		findings     []string
		// An edit to base adds its skeleton, its unit and the link; and the units of its importers if they may differ.
		added int
	}{
		{"none", base("article:", ""), []string{"app/app.go"}, 0},
		{"a body", base("article:", "println()"), []string{"app/app.go"}, 3},
		{"a comment and a helper", "// Comment.\n" + base("article:", "") + "func helper() {}\n", []string{"app/app.go"}, 3},
		{"a constant", base("article:public:", ""), nil, 5},
		{"back again", base("article:", ""), []string{"app/app.go"}, 0},
	} {
		before := len(entries(t, cache))
		testproject.Write(t, dir, files{"base/base.go": c.source})
		cachevet(t, dir).expect(t, len(c.findings), c.findings...)
		if added := len(entries(t, cache)) - before; added != c.added {
			t.Errorf("%s: %d new entries, want %d", c.edit, added, c.added)
		}
	}
}

func TestAnEditToAnUnpublishedDependencyIsSeen(t *testing.T) {
	dir := withDependency(t, files{"dep.go": "package dep\n\nconst N = 1\n"}, "import \"example.com/dep\"\n\nvar N int = dep.N")
	cachevet(t, dir).expect(t, 1, "app/app.go")
	testproject.Write(t, dir, files{"_dep/dep.go": "package dep\n\nconst N = \"1\"\n"})
	cachevet(t, dir).expect(t, 2).says(t, "cannot use dep.N")
	testproject.Remove(t, dir, "_dep/dep.go")
	for range 2 {
		cachevet(t, dir).expect(t, 2, "app/app.go").says(t, "example.com/dep could not be loaded", "app.N")
	}
}

func TestNoStateOfTheCacheChangesTheReport(t *testing.T) {
	dir, cache := layered(t)
	report := func() string {
		return cachevet(t, dir, "-format", "json").String() + cachevet(t, dir, "keys", "-format", "json").String()
	}
	t.Setenv(diskcache.Variable, "off")
	want := report()
	if len(entries(t, cache)) > 0 || !strings.Contains(want, "keyscope") {
		t.Fatalf("with the cache off: %d entries, and %s", len(entries(t, cache)), want)
	}

	t.Setenv(diskcache.Variable, cache)
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			if got := report(); got != want {
				t.Errorf("beside other runs: %s", got)
			}
		})
	}
	running.Wait()
	for _, entry := range entries(t, cache) {
		damaged := strings.ReplaceAll(testproject.Read(t, entry, ""), "article:", "public::")
		if err := os.WriteFile(entry, []byte(damaged), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := report(); got != want {
		t.Errorf("after damage: %s", got)
	}
}
