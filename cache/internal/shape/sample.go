package shape

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"time"
)

// Sample returns a T with every part set, to find out what a codec loses. Parts
// that marshal themselves may accept only some values, so they stay zero and
// complete is false. T must have passed Check.
func Sample[T any]() (value T, complete bool, err error) {
	s := sampler{open: map[reflect.Type]bool{}}
	v := reflect.ValueOf(&value).Elem()
	s.fill(v, v.Type().String())
	return value, !s.skipped, s.err
}

type sampler struct {
	open    map[reflect.Type]bool // the types being filled, to end recursion
	skipped bool
	err     error
}

func marshalsItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) ||
		p.Implements(reflect.TypeFor[encoding.TextMarshaler]()) ||
		p.Implements(reflect.TypeFor[encoding.BinaryMarshaler]())
}

// fill reports whether it set v.
func (s *sampler) fill(v reflect.Value, path string) bool {
	t := v.Type()
	switch {
	case t == timeType:
		v.Set(reflect.ValueOf(time.Date(2001, 2, 3, 4, 5, 6, 0, time.UTC)))
		return true
	case marshalsItself(t):
		s.skipped = true
		return false
	case s.open[t]:
		return false
	}
	s.open[t] = true
	defer delete(s.open, t)
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		s.fillFields(v, path)
	case kind == reflect.Array:
		return v.Len() > 0 && s.fill(v.Index(0), path)
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
		return s.fillReference(v, path)
	case kind == reflect.String:
		v.SetString("1")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanComplex():
		v.SetComplex(1)
	default:
		v.Set(reflect.ValueOf(1).Convert(t))
	}
	return true
}

func (s *sampler) fillFields(v reflect.Value, path string) {
	for field, value := range v.Fields() {
		switch {
		case reachable(field):
			s.fill(value, path+"."+field.Name)
		case field.Name != "_" && s.err == nil:
			s.err = fmt.Errorf("%s.%s is unexported, so a codec would lose it", path, field.Name)
		}
	}
}

func (s *sampler) fillReference(v reflect.Value, path string) bool {
	t := v.Type()
	elem := reflect.New(t.Elem()).Elem()
	if !s.fill(elem, path) {
		return false
	}
	switch t.Kind() {
	case reflect.Pointer:
		v.Set(elem.Addr())
	case reflect.Slice:
		v.Set(reflect.Append(v, elem))
	default:
		key := reflect.New(t.Key()).Elem()
		s.fill(key, path)
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, elem)
	}
	return true
}
