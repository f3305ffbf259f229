package load

import (
	"fmt"
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
)

// describe spells out each exported name of a package, with all methods of its types and the values of its constants.
func describe(pkg *types.Package) []string {
	var lines []string
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		lines = append(lines, object.String())
		switch object := object.(type) {
		case *types.Const:
			lines = append(lines, fmt.Sprint(name, " = ", object.Val()))
		case *types.TypeName:
			for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
				lines = append(lines, fmt.Sprint(name, ".", method.Obj().Id(), method.Type()))
			}
		}
	}
	return lines
}

func TestDeclarationsAreThoseOfTheWholeSource(t *testing.T) {
	patterns := []string{"net/http", "database/sql", "text/template", "slices"}
	program, err := Load(t.Context(), Request{Dir: t.TempDir(), Patterns: patterns, Env: []string{"CGO_ENABLED=0"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("CGO_ENABLED", "0")
	whole, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	for p := range packages.Postorder(whole) {
		d := program.Package(p.ID).declared()
		got, want := describe(d.types), describe(p.Types)
		if len(d.faults) > 0 || !slices.Equal(got, want) {
			t.Errorf("%s has faults %v, and lacks %q", p.ID, d.faults, slices.DeleteFunc(want, func(line string) bool { return slices.Contains(got, line) }))
		}
	}
}
