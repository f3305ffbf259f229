// Package shape inspects, copies and compares the types that a cache holds.
package shape

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"time"
)

var timeType = reflect.TypeFor[time.Time]()

// immutable reports whether t holds pointers that nobody can write through.
func immutable(t reflect.Type) bool {
	return t == timeType || t == reflect.TypeFor[netip.Addr]() ||
		t == reflect.TypeFor[netip.AddrPort]() || t == reflect.TypeFor[netip.Prefix]()
}

// plain reports whether assignment copies everything mutable in a t.
func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Chan, reflect.Func, reflect.UnsafePointer:
		return false
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		return immutable(t) || !slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !plain(f.Type) })
	default:
		return true
	}
}

// reachable reports whether reflection can set the field or those it promotes.
func reachable(field reflect.StructField) bool {
	return field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct
}

// Fingerprint changes when the label does, or a field's name, tag, kind or
// place in one of the types. It does not depend on the Go release or on what
// the types are called.
func Fingerprint(label string, types ...reflect.Type) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%q", label)
	for _, t := range types {
		describe(&text, t, nil)
	}
	sum := sha256.Sum256([]byte(text.String()))
	return hex.EncodeToString(sum[:8])
}

func describe(text *strings.Builder, t reflect.Type, outer []reflect.Type) {
	if depth := slices.Index(outer, t); depth >= 0 {
		fmt.Fprintf(text, "(^%d)", depth)
		return
	}
	outer = append(outer, t)
	fmt.Fprintf(text, "(%s", t.Kind())
	switch kind := t.Kind(); {
	case immutable(t):
		text.WriteString(t.String())
	case kind == reflect.Struct:
		for field := range t.Fields() {
			fmt.Fprintf(text, " %s %t %q", field.Name, field.Anonymous, field.Tag)
			// What a library hides may change with its release.
			if reachable(field) || plain(field.Type) {
				describe(text, field.Type, outer)
			}
		}
	case kind == reflect.Map:
		describe(text, t.Key(), outer)
		describe(text, t.Elem(), outer)
	case kind == reflect.Array:
		fmt.Fprint(text, t.Len())
		describe(text, t.Elem(), outer)
	case kind == reflect.Pointer, kind == reflect.Slice:
		describe(text, t.Elem(), outer)
	}
	text.WriteByte(')')
}
