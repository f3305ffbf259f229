package sqlsource

import (
	"cmp"
	"database/sql/driver"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A field is a part of a Go value that SQL knows by a name.
type field struct {
	name string
	path []int
	typ  reflect.Type
}

func (f field) in(value reflect.Value) reflect.Value {
	for _, i := range f.path {
		value = value.Field(i)
	}
	return value
}

var valuerType = reflect.TypeFor[driver.Valuer]()

// keyFields returns the leaves of an id or a scope. The names in a struct start
// with prefix; a value that is no struct is called whole.
func keyFields(t reflect.Type, whole, prefix string, path []int) (fields []field) {
	if t.Kind() != reflect.Struct || t.Implements(valuerType) {
		return []field{{whole, path, t}}
	}
	for f := range t.Fields() {
		name := prefix + nameOf(f)
		inner := name + "."
		if f.Anonymous {
			inner = prefix
		}
		fields = append(fields, keyFields(f.Type, name, inner, slices.Concat(path, f.Index))...)
	}
	return fields
}

// columnFields returns the fields of a struct that a row fills.
func columnFields(t reflect.Type, path []int) (fields []field) {
	for f := range t.Fields() {
		switch name, path := nameOf(f), slices.Concat(path, f.Index); {
		case name == "-":
		case f.Anonymous && f.Type.Kind() == reflect.Struct && f.Tag.Get("db") == "":
			fields = append(fields, columnFields(f.Type, path)...)
		case f.IsExported():
			fields = append(fields, field{name, path, f.Type})
		}
	}
	return fields
}

func nameOf(f reflect.StructField) string {
	tag, _, _ := strings.Cut(f.Tag.Get("db"), ",")
	return cmp.Or(tag, snakeCase(f.Name))
}

// snakeCase turns AuthorID into author_id, HTMLBody into html_body, and TagIDs into tag_ids.
func snakeCase(name string) string {
	var text strings.Builder
	letters := []rune(name)
	lower := func(i int) bool { return i < len(letters) && unicode.IsLower(letters[i]) }
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			startsWord := lower(i+1) && (letters[i+1] != 's' || lower(i+2))
			if !unicode.IsUpper(letters[i-1]) || startsWord {
				text.WriteByte('_')
			}
		}
		text.WriteRune(unicode.ToLower(r))
	}
	return text.String()
}

// argument returns a key's field as a driver takes it: a string, an int64, a
// uint64, a bool, bytes, or what its own Value method gives.
func argument(v reflect.Value) (driver.Value, error) {
	if v.Type().NumMethod() > 0 {
		if valuer, ok := reflect.TypeAssert[driver.Valuer](v); ok {
			return valuer.Value()
		}
	}
	switch {
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.CanInt():
		return v.Int(), nil
	case v.CanUint():
		return v.Uint(), nil
	default:
		return v.Bytes(), nil
	}
}
