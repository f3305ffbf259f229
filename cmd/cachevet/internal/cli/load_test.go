package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// keys is a package whose helper another package's key comes from, so that a finding there needs its facts.
const keys = "package keys\n\nfunc Article(id string) string { return \"article:\" + id }\n"

func usingKeys(pkg, path string) string {
	source := strings.Replace(testproject.Faulty(pkg), `"article:" + id`, "keys.Article(id)", 1)
	return strings.Replace(source, "\n", "\n\nimport \""+path+"\"\n", 1)
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestABrokenPackageIsNamedAndTheRestChecked(t *testing.T) {
	for name, broken := range map[string]files{
		"type error":   {"bad/bad.go": "package bad\n\nfunc F() int { return \"\" }\n"},
		"syntax error": {"bad/bad.go": "package bad\n\nfunc F( {\n"},
		"empty file":   {"bad/bad.go": "package bad\n", "bad/empty.go": ""},
		"two names":    {"bad/bad.go": "package bad\n", "bad/other.go": "package other\n"},
		"import cycle": {
			"bad/bad.go": testproject.Importing("bad", "example.com/m/bad/b"), "bad/b/b.go": testproject.Importing("b", "example.com/m/bad"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testproject.Module(t, broken)
			testproject.Write(t, dir, files{
				"other/other.go": testproject.Faulty("other"),
				"user/user.go":   testproject.Faulty("user"), "user/import.go": testproject.Importing("user", "example.com/m/bad"),
			})
			cachevet(t, dir).expect(t, 2, "other/other.go", "user/user.go").says(t, "example.com/m/bad", " was not checked:", "NOT CHECKED")
			cachevet(t, dir, "./user").expect(t, 2, "user/user.go")
			cachevet(t, dir, "./other").expect(t, 1, "other/other.go")
		})
	}
}

func TestUsingABrokenDeclarationIsNoInternalError(t *testing.T) {
	dir := testproject.Module(t, files{
		"bad/bad.go":   "package bad\n\nvar X Missing\n",
		"user/user.go": "package user\n\nimport \"example.com/m/bad\"\n\nfunc F() int { return bad.X.Count() + 1 }\n",
	})
	cachevet(t, dir).expect(t, 2).says(t, "bad/bad.go:3:7: undefined: Missing").omits(t, "internal error")
}

func TestImportsOfNamedPackagesGiveFactsButNoFindings(t *testing.T) {
	dir := testproject.Module(t, files{
		"keys/keys.go": keys, "keys/faulty.go": testproject.Faulty("keys"), "app/app.go": usingKeys("app", "example.com/m/keys"),
	})
	cachevet(t, dir, "./app").expect(t, 1, "app/app.go").says(t, `"article:{id}"`)
}

func TestBuildTags(t *testing.T) {
	dir := testproject.Module(t, files{"doc.go": "package m\n", "pro.go": "//go:build pro && cloud\n\n" + testproject.Faulty("m")})
	cachevet(t, dir).expect(t, 0)
	cachevet(t, dir, "-tags", "pro,cloud").expect(t, 1, "pro.go")
}

func TestWorkspaceModulesAreOwnCode(t *testing.T) {
	dir := testproject.New(t, files{
		"go.work":    "go 1.26.0\n\nuse (\n\t./app\n\t./keys\n)\n",
		"app/go.mod": testproject.GoMod("example.com/app"), "app/app.go": usingKeys("app", "example.com/keys"),
		"keys/go.mod": testproject.GoMod("example.com/keys"), "keys/keys.go": keys,
	})
	cachevet(t, filepath.Join(dir, "app")).expect(t, 1, "app.go")
	cachevet(t, dir, "-all-modules").expect(t, 1, "app/app.go").says(t, "in 2 packages")
}

func TestAVendoredModuleIsReadOnlyIfListed(t *testing.T) {
	dir := testproject.Module(t, files{
		"app/app.go":   usingKeys("app", "example.com/keys"),
		"_keys/go.mod": testproject.GoMod("example.com/keys"), "_keys/keys.go": keys, "_keys/faulty.go": testproject.Faulty("keys"),
	})
	goCommand(t, dir, "mod", "edit", "-require=example.com/keys@v1.0.0", "-replace=example.com/keys=./_keys")
	goCommand(t, dir, "mod", "vendor")
	testproject.Remove(t, dir, "_keys")
	cachevet(t, dir).expect(t, 0)
	testproject.Write(t, dir, files{".cachevet.yaml": "modules: [example.com/key]\n"})
	cachevet(t, dir).expect(t, 2).says(t, `"example.com/key" matches no imported package`)
	for _, listed := range []string{"example.com/keys", "example.com"} {
		testproject.Write(t, dir, files{".cachevet.yaml": "modules: [" + listed + "]\n"})
		cachevet(t, dir).expect(t, 1, "app/app.go")
	}
}

func TestADependencyThatImportsOwnCodeSharesItsTypes(t *testing.T) {
	dir := testproject.Module(t, files{
		"core/core.go":      "package core\n\ntype ID string\n",
		"_plugin/go.mod":    testproject.GoMod("example.com/plugin"),
		"_plugin/plugin.go": "package plugin\n\nimport \"example.com/m/core\"\n\nfunc New() core.ID { return \"\" }\n",
		"app/app.go":        "package app\n\nimport (\n\t\"example.com/m/core\"\n\t\"example.com/plugin\"\n)\n\nvar ID core.ID = plugin.New()\n",
	})
	goCommand(t, dir, "mod", "edit", "-require=example.com/plugin@v1.0.0", "-replace=example.com/plugin=./_plugin")
	cachevet(t, dir).expect(t, 0)
}

func TestAllModules(t *testing.T) {
	dir := testproject.New(t, files{
		".cachevet.yaml": "exclude: [examples]\n",
		"a/go.mod":       testproject.GoMod("example.com/a"), "a/a.go": testproject.Faulty("a"),
		"b/go.mod": testproject.GoMod("example.com/b"), "b/b.go": testproject.Faulty("b"), "b/.cachevet.yaml": "scopes: [article]\n",
		"tools/go.mod":      testproject.GoMod("example.com/tools"),
		"examples/go.mod":   "nonsense",
		"a/testdata/go.mod": "nonsense",
	})
	cachevet(t, dir, "-all-modules").expect(t, 1, "a/a.go").omits(t, "warning")
	testproject.Write(t, dir, files{"tools/go.mod": "nonsense"})
	cachevet(t, dir, "-all-modules").expect(t, 2, "a/a.go").says(t, "the module in tools was not checked")
	cachevet(t, t.TempDir(), "-all-modules").expect(t, 2).says(t, "no go.mod in or below")
}

func TestADirectoryReachedThroughALink(t *testing.T) {
	dir := testproject.Module(t, files{
		".cachevet.yaml": "exclude: [b]\n", "a/a.go": testproject.Faulty("a"), "b/b.go": testproject.Faulty("b"),
	})
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Skip(err)
	}
	cachevet(t, link).expect(t, 1, "a/a.go")
	cachevet(t, link, "-all-modules").expect(t, 1, "a/a.go")
}
