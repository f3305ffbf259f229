package ir_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/lower"
	"github.com/cachevet/cachevet/analyzer/report"
)

const sample = `package sample

type Getter interface{ Get(key string) (any, bool) }

type Tree []Tree

type Base struct{ ID int "cachevet:\"scope\"" }

type Table[K comparable, V any] struct {
	Base
	entries map[K]V
	next    *Table[K, V]
}

func (t *Table[K, V]) Get(key K) (V, bool) {
	hit, ok := t.entries[key]
	return hit, ok
}

var shared Getter = &Table[string, any]{Base: Base{ID: 1}, entries: map[string]any{"a": Tree{nil}}}

func Sum(done chan int, parts ...int) (sum int) {
	defer func() {
		go func() { done <- -sum }()
	}()
	for _, part := range parts[1:2:2] {
		if part < 0 {
			continue
		}
		sum += part
	}
	for i := 0; i < len(parts); i++ {
		hit, _ := shared.Get("sum")
		sum += *hit.(*int) + int(uint8(<-done))
	}
	return sum
}
`

func encodedSample(t *testing.T) (*ir.Unit, []byte) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "sample.go", sample, 0)
	if err != nil {
		t.Fatal(err)
	}
	in := lower.Input{Fset: fset, Files: []*ast.File{file}, Info: &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{},
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	if in.Package, err = new(types.Config).Check("example.com/sample", fset, in.Files, in.Info); err != nil {
		t.Fatal(err)
	}
	u := lower.Package(in)
	u.Imports, u.Funcs[0].Generated = []string{"example.com/other"}, true
	u.Directives = []ir.Directive{{Kind: "scope", Argument: "public", To: report.Position{File: "sample.go", Line: 9}, Symbols: []string{"a.B"}}}
	data, err := u.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return u, data
}

// difference returns the path to the first one. Unlike reflect.DeepEqual, it takes an empty slice for nil.
func difference(a, b reflect.Value, seen map[[2]uintptr]bool) string {
	switch a.Kind() {
	case reflect.Pointer:
		pair := [2]uintptr{a.Pointer(), b.Pointer()}
		if a.IsNil() != b.IsNil() {
			return " is nil in one"
		} else if !a.IsNil() && !seen[pair] {
			seen[pair] = true
			return difference(a.Elem(), b.Elem(), seen)
		}
	case reflect.Slice:
		if a.Len() != b.Len() {
			return " has another length"
		}
		for i := range a.Len() {
			if d := difference(a.Index(i), b.Index(i), seen); d != "" {
				return "[]" + d
			}
		}
	case reflect.Struct:
		for i := range a.NumField() {
			if d := difference(a.Field(i), b.Field(i), seen); d != "" {
				return "." + a.Type().Field(i).Name + d
			}
		}
	default:
		if !a.Equal(b) {
			return " differs"
		}
	}
	return ""
}

func TestDecodeGivesWhatWasEncoded(t *testing.T) {
	u, data := encodedSample(t)
	decoded, err := ir.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	if d := difference(reflect.ValueOf(u), reflect.ValueOf(decoded), map[[2]uintptr]bool{}); d != "" {
		t.Error("Unit" + d)
	}
	for _, f := range decoded.Funcs {
		if !slices.Contains(decoded.Funcs, f.Top()) {
			t.Errorf("%s lies in a copy of its function", f.Symbol.ID)
		}
	}
	if again, err := decoded.Encode(); err != nil || !bytes.Equal(again, data) {
		t.Errorf("the decoded unit gives other bytes, or %v", err)
	}
}

// Drivers key their caches by the bytes of a fact.
func TestTheSameSourceGivesTheSameBytes(t *testing.T) {
	_, first := encodedSample(t)
	for range 10 {
		if _, next := encodedSample(t); !bytes.Equal(next, first) {
			t.Fatal("the bytes differ")
		}
	}
}

func TestATruncatedUnitIsAnError(t *testing.T) {
	_, data := encodedSample(t)
	for n := 0; n < len(data); n += 13 {
		if _, err := ir.Decode(data[:n]); err == nil {
			t.Fatalf("%d of %d bytes were accepted", n, len(data))
		}
	}
}
