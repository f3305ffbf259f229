package cli_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// withDependency returns a module that requires example.com/dep, whose files are given.
// Its package app has a finding in app.go, and the given code in use.go.
func withDependency(t *testing.T, dependency files, use string) string {
	dir := testproject.Module(t, files{
		"go.mod":      testproject.GoMod("example.com/m") + "\nrequire example.com/dep v1.0.0\n\nreplace example.com/dep => ./_dep\n",
		"_dep/go.mod": testproject.GoMod("example.com/dep"),
		"app/app.go":  testproject.Faulty("app"),
		"app/use.go":  "package app\n\n" + use + "\n",
	})
	testproject.Write(t, filepath.Join(dir, "_dep"), dependency)
	return dir
}

func TestNothingIsCompiled(t *testing.T) {
	dir := withDependency(t, files{"dep.go": "package dep\n\nimport \"strings\"\n\nvar B strings.Builder\n"},
		"import \"example.com/dep\"\n\nvar N = dep.B.Len()")
	cache := t.TempDir()
	t.Setenv("GOCACHE", cache)
	cachevet(t, dir).expect(t, 1, "app/app.go")
	err := filepath.WalkDir(cache, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(testproject.Read(t, path, ""), "!<arch>") {
			t.Errorf("%s is the compiler's work", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhatOnlyABuildNeedsMayBeMissing(t *testing.T) {
	const (
		embeds = "import _ \"embed\"\n\n//go:embed dist/index.html\nvar Page string\n"
		header = "// #include <absent.h>\nimport \"C\"\n\ntype Conn struct{ handle *C.conn }\n\nfunc Open() *Conn { return &Conn{C.open()} }\n"
	)
	for name, dependency := range map[string]string{
		"an embedded file":        embeds + "\nfunc Open() int { return 0 }\n",
		"a C header":              header,
		"an import of its bodies": "import \"example.com/dep/absent\"\n\nfunc Open() int { return absent.N }\n",
		"a type that is not used": "import \"example.com/dep/absent\"\n\nvar Other absent.T\n\nfunc Open() int { return 0 }\n",
		"a body that compiles":    "func Open() int { return \"\" }\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("CC", filepath.Join(t.TempDir(), "absent"))
			t.Setenv("CGO_ENABLED", "")
			dir := withDependency(t, files{"dep.go": "package dep\n\n" + dependency},
				"import \"example.com/dep\"\n"+embeds+"\nfunc Use() any { return dep.Open() }")
			cachevet(t, dir).expect(t, 1, "app/app.go").omits(t, "NOT CHECKED")
		})
	}
}

func TestABrokenDependencyCostsOnlyTheCodeThatNeedsIt(t *testing.T) {
	const use = `import ("example.com/dep/a"; "example.com/dep/b")

var Initial = a.New()

type Holder struct{ b.T }

func Use() int {
	//cachevet:ignore keyscope it is not known whether this is needed
	return a.New().Count()
}

func Other(h Holder) { h.Close() }`
	for name, dependency := range map[string]files{
		"missing packages": nil,
		"missing types": {
			"a/a.go": "package a\n\nfunc New() Absent { return nil }\n", "b/b.go": "package b\n\ntype T Absent\n",
		},
		"syntax errors": {"a/a.go": "package a\n\nfunc func New(\n", "b/b.go": "package b\n\ntype type\n"},
		"a missing import": {
			"a/a.go": "package a\n\nimport \"example.com/dep/c\"\n\nfunc New() c.T { return nil }\n",
			"b/b.go": "package b\n\nimport \"example.com/dep/c\"\n\ntype T c.T\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := cachevet(t, withDependency(t, dependency, use)).expect(t, 2, "app/app.go").
				says(t, "example.com/dep could not be loaded", "app.Initial", "app.Other", "app.Use", "NOT CHECKED")
			if strings.Count(r.stderr, "could not be loaded") != 1 || strings.Count(r.stderr, "\n") != 4 {
				t.Errorf("want the module named once, briefly; got %v", r)
			}
		})
	}
}

func TestOwnCodeThatUsesCIsCheckedWithoutACompiler(t *testing.T) {
	const preamble = "package lib\n\n// #include <absent.h>\nimport \"C\"\n\nfunc One() int { return int(C.one()) }\n"
	dir := testproject.Module(t, files{
		"lib/lib.go": strings.Replace(testproject.Faulty("lib"), "package lib\n", preamble, 1),
		"app/app.go": "package app\n\nimport \"example.com/m/lib\"\n\nvar N = lib.One()\n",
	})
	t.Setenv("CGO_ENABLED", "")
	t.Setenv("CC", "")
	t.Setenv("PATH", filepath.Join(strings.TrimSpace(goCommand(t, dir, "env", "GOROOT")), "bin"))
	cachevet(t, dir).expect(t, 1, "lib/lib.go").says(t, "lib/lib.go:6:1: One was not checked")

	t.Setenv("CGO_ENABLED", "0")
	cachevet(t, dir).expect(t, 2).says(t, "build constraints exclude all Go files")
}

func TestOverlay(t *testing.T) {
	dir := testproject.Module(t, files{
		"a/a.go": testproject.Sound("a"), "gone/doc.go": "package gone\n", "gone/gone.go": testproject.Faulty("gone"),
		"_edits/a.txt": testproject.Fixable("a"), "_edits/new.txt": testproject.Faulty("added"),
		"my overlay.json": `{"Replace": {"a/a.go": "_edits/a.txt", "added/added.go": "_edits/new.txt", "gone/gone.go": ""}}`,
	})
	cachevet(t, dir, "-overlay", "my overlay.json").expect(t, 1, "a/a.go", "added/added.go")
	cachevet(t, dir, "-overlay", "my overlay.json", "-fix").expect(t, 1, "a/a.go", "added/added.go")
	cachevet(t, dir, "-overlay", "absent.json").expect(t, 2).says(t, "absent.json")
	cachevet(t, dir).expect(t, 1, "gone/gone.go")
	t.Setenv("GOFLAGS", "'-overlay=my overlay.json'")
	cachevet(t, dir).expect(t, 1, "a/a.go", "added/added.go")
}

func TestTheGoEnvFile(t *testing.T) {
	// This constant is negative, and the file does not compile, unless a pointer has four bytes.
	const narrow = "//go:build pro\n\npackage m\n\nimport \"unsafe\"\n\nconst _ = 4 - unsafe.Sizeof(uintptr(0))\n"
	dir := testproject.Module(t, files{
		"narrow.go": narrow, "m_386.go": testproject.Faulty("m"), "env": "GOOS=linux\nGOARCH=386\nGOFLAGS=-tags=pro\n",
	})
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOENV", filepath.Join(dir, "env"))
	cachevet(t, dir).expect(t, 1, "m_386.go")
}

func TestAModulePathWithNoDotIsOwnCode(t *testing.T) {
	dir := testproject.New(t, files{"go.mod": testproject.GoMod("app"), "keys/keys.go": keys, "site/site.go": usingKeys("site", "app/keys")})
	cachevet(t, dir).expect(t, 1, "site/site.go").says(t, `"article:{id}"`)
}
