package skeleton

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"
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
		"const A = 4 / 2 // two\nconst B = 1 /*\n*/ var C":  "const A = 4 / 2\nconst B = 1\n var C",
		"func F() { unclosed":                               "func F() {",
	} {
		if got := string(strip([]byte(source))); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

// Whatever parses whole must parse stripped, with the same declarations.
func FuzzStrip(f *testing.F) {
	f.Add("package p\nvar A = [...]T{{1}} // {\nfunc F[T interface{ ~int }]() (s struct{}) { return /* } */ }\nconst C = '{'")
	f.Fuzz(func(t *testing.T, source string) {
		stripped := strip([]byte(source))
		_, _ = Of([]File{{"p.go", []byte(source)}}, func(string) string { return "" }) // it must not panic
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

func TestOnlyWhatExportsLeadToIsKept(t *testing.T) {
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
	const want = `package p
import "fields"
import . "dotted"
import renamed "values"
import "unknown"
type T struct{ f fields.F; inner inner }
func (T) method() {}
type inner int
func (*inner) Method() {}
type alias = T
func (alias) ByAlias() {}
const (first = iota; Second)
var Inferred = build()
var Stated int
func build() renamed.V {}
`
	got, err := Of([]File{{"p.go", []byte(source)}, {"q.go", []byte("package p; func other() {}")}},
		func(path string) string { return strings.TrimPrefix(path, "unknown") })
	if err != nil || len(got.Files) != 1 || string(got.Files[0].Source) != want ||
		!slices.Equal(got.Imports, []string{"dotted", "fields", "unknown", "values"}) {
		t.Errorf("got %s, %v", got, err)
	}
}
