package skeleton_test

import (
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/skeleton"
)

func TestStrip(t *testing.T) {
	for source, want := range map[string]string{
		"func F() { if x { y() } }":                         "func F() {}",
		"func F() { _ = \"}\\\"}\" + `}\\` + '}' + '\\'' }": "func F() {}",
		"func F() { // }\n /* } */ a / b }":                 "func F() {}",
		"func F() struct{ a interface{ M() } } { return }":  "func F() struct{ a interface{ M() } } {}",
		"type T struct /* c */ { A int `k:\"{//}\"` }":      "type T struct   { A int `k:\"{//}\"` }",
		"var V = mystruct{1, 2}":                            "var V = mystruct{}",
		"var V = éstruct{1, 2}":                             "var V = éstruct{}",
		"var V = New(func() int { return 1 }, T{a: 1})":     "var V = New(func() int {}, T{})",
		"var V = [...]struct{ a int }{{1}, 5: {2}}":         "var V = [...]struct{ a int }{{}, 5: {}}",
		"var V = [... ]int{1, 2}":                           "var V = [... ]int{1, 2}",
		"var V = [...]int{1}; var W = []int{1}":             "var V = [...]int{1}; var W = []int{}",
		"func F(a ...int) { g() }":                          "func F(a ...int) {}",
		"const A = 4 / 2 // two\nconst B = 1 /*\n*/ var C":  "const A = 4 / 2 \nconst B = 1 \n var C",
		"func F() { unclosed":                               "func F() {",
	} {
		if got := string(skeleton.Strip([]byte(source))); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

// Whatever parses whole must parse stripped, with the same declarations.
func FuzzStrip(f *testing.F) {
	f.Add("package p\nvar A = [...]T{{1}} // {\nfunc F[T interface{ ~int }]() (s struct{}) { return /* } */ }\nconst C = '{'")
	f.Fuzz(func(t *testing.T, source string) {
		stripped := skeleton.Strip([]byte(source))
		whole, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
		if err != nil {
			return
		}
		reduced, err := parser.ParseFile(token.NewFileSet(), "", stripped, parser.SkipObjectResolution)
		if err != nil || len(reduced.Decls) != len(whole.Decls) {
			t.Errorf("%q became %q: %v", source, stripped, err)
		}
	})
}

func TestPrune(t *testing.T) {
	const source = `package p
import ("bodies"; "fields"; "hidden"; _ "effects"; . "dotted"; renamed "values"; "initial"; "unknown")
type T struct{ f fields.F; inner inner }
func (T) method() {}
type inner int
func (*inner) Method() {}
type alias = T
func (alias) ByAlias() {}
type unused struct{ hidden.H }
func (unused) Method() {}
const (first = iota; Second)
const private = 1
var Inferred = build()
var Stated int = initial.Value
var _ = hidden.H{}
func build() renamed.V {}
func helper(T) {}
`
	const want = `package p import ( . "dotted" "fields" "unknown" renamed "values" ) ` +
		`type T struct { f fields.F inner inner } func (T) method() {} type inner int func (*inner) Method() {} ` +
		`type alias = T func (alias) ByAlias() {} const ( first = iota Second ) ` +
		`var Inferred = build() var Stated int func build() renamed.V {}`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	skeleton.Prune([]*ast.File{file}, func(imported string) string { return strings.TrimPrefix(path.Base(imported), "unknown") })
	var out strings.Builder
	if err := format.Node(&out, fset, file); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(strings.Fields(out.String()), " "); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
