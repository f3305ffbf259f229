package shape

import (
	"reflect"
	"slices"
	"time"
)

// Diff names the first part in which a and b differ, or returns "" if they are
// deeply equal. Times are equal if they have the same instant and offset. A
// struct that hides a reference, as a decimal does, may have an Equal method.
func Diff[T any](a, b T) string { return diffRoots(differ{}, a, b) }

// DiffSample is like Diff, but passes over the parts that Sample leaves zero.
func DiffSample[T any](a, b T) string { return diffRoots(differ{sample: true}, a, b) }

type differ struct {
	sample bool
	depth  int
}

func diffRoots[T any](d differ, a, b T) string {
	if path, differs := d.diff(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem()); differs {
		return reflect.TypeFor[T]().String() + path
	}
	return ""
}

func (d differ) diff(a, b reflect.Value) (path string, differs bool) {
	if d.sample && a.Type() != timeType && marshalsItself(a.Type()) {
		return "", false
	}
	if d.depth++; d.depth > MaxDepth+1 || a.Type() != b.Type() {
		return "", true
	}
	switch a.Kind() {
	case reflect.Struct:
		return d.diffStruct(a, b)
	case reflect.Func:
		return "", !a.IsNil() || !b.IsNil()
	case reflect.Pointer, reflect.Interface:
		if a.IsNil() || b.IsNil() || a.Kind() == reflect.Pointer && a.Equal(b) {
			return "", a.IsNil() != b.IsNil()
		}
		return d.diff(a.Elem(), b.Elem())
	case reflect.Slice, reflect.Array:
		if a.Len() != b.Len() || a.Kind() == reflect.Slice && a.IsNil() != b.IsNil() {
			return "", true
		}
		for i := 0; i < a.Len() && !differs; i++ {
			path, differs = d.diff(a.Index(i), b.Index(i))
		}
		return path, differs
	case reflect.Map:
		if a.Len() != b.Len() || a.IsNil() != b.IsNil() {
			return "", true
		}
		for iter := a.MapRange(); !differs && iter.Next(); {
			other := b.MapIndex(iter.Key())
			if !other.IsValid() {
				return "", true
			}
			path, differs = d.diff(iter.Value(), other)
		}
		return path, differs
	default:
		return "", !a.Equal(b)
	}
}

func (d differ) diffStruct(a, b reflect.Value) (path string, differs bool) {
	if a.Type() == timeType && a.CanInterface() {
		x, _ := reflect.TypeAssert[time.Time](a)
		y, _ := reflect.TypeAssert[time.Time](b)
		_, xOffset := x.Zone()
		_, yOffset := y.Zone()
		return "", !x.Equal(y) || xOffset != yOffset
	}
	if immutable(a.Type()) {
		return "", !a.Equal(b)
	}
	if hasEqual(a.Type()) && a.CanInterface() {
		return "", !a.MethodByName("Equal").Call([]reflect.Value{b})[0].Bool()
	}
	for i := range a.NumField() {
		if path, differs := d.diff(a.Field(i), b.Field(i)); differs {
			return "." + a.Type().Field(i).Name + path, true
		}
	}
	return "", false
}

func hasEqual(t reflect.Type) bool {
	equal, ok := t.MethodByName("Equal")
	return ok && equal.Type == reflect.FuncOf([]reflect.Type{t, t}, []reflect.Type{reflect.TypeFor[bool]()}, false) &&
		slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !reachable(f) && !plain(f.Type) })
}
