// Package testproject writes small Go projects for the tests of the front ends.
package testproject

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// Files maps slash-separated names to contents.
type Files map[string]string

// New writes the files to a new directory and returns its path.
func New(t *testing.T, files Files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	Write(t, dir, files)
	return dir
}

// Module is like New, and makes the directory the module example.com/m.
func Module(t *testing.T, files Files) string {
	t.Helper()
	dir := New(t, Files{"go.mod": GoMod("example.com/m")})
	Write(t, dir, files)
	return dir
}

// Write creates or replaces the files below dir.
func Write(t *testing.T, dir string, files Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns the content of a file below dir.
func Read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Remove deletes a file or tree below dir.
func Remove(t *testing.T, dir, name string) {
	t.Helper()
	if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

// GoMod returns a go.mod file for the module.
func GoMod(module string) string { return "module " + module + "\n\ngo 1.26.0\n" }

// Cached returns a package, with no imports, that caches titles under prefix + id.
// Its one finding is keyscope, unless the prefix names a scope.
func Cached(pkg, prefix string) string {
	return fmt.Sprintf(`package %s

type Source interface{ Title(id string) string }

var titleCache = map[string]string{}

func Title(source Source, id string) string {
	key := %q + id
	if title, ok := titleCache[key]; ok {
		return title
	}
	title := source.Title(id)
	titleCache[key] = title
	return title
}
`, pkg, prefix)
}

// Faulty returns a package with one keyscope finding.
func Faulty(pkg string) string { return Cached(pkg, "article:") }

// Sound returns a package with one key family and no finding.
func Sound(pkg string) string { return Cached(pkg, "article:public:") }

// Importing returns a package that only imports another.
func Importing(pkg, path string) string { return fmt.Sprintf("package %s\n\nimport _ %q\n", pkg, path) }

// Fixable returns a package with one keydeps finding that has a safe fix.
func Fixable(pkg string) string {
	return "package " + pkg + `

type Source interface{ Title(id string, page int) string }

var titleCache = map[string]string{}

func Title(source Source, id string, page int) string {
	key := "article:public:" + id
	if title, ok := titleCache[key]; ok {
		return title
	}
	title := source.Title(id, page)
	titleCache[key] = title
	return title
}
`
}
