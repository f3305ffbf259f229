package shape

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// MaxDepth is how deeply a value may nest. It is what stops a cycle.
const MaxDepth = 1000

var errTooDeep = fmt.Errorf("the value has a cycle or nests more than %d levels deep", MaxDepth)

// Copier returns a function that copies a T deeply, or nil if assignment
// already does. T must have passed Check.
func Copier[T any]() func(T) (T, error) { return copier[T](planner{}) }

// Owner is like Copier, but copies strings too: a short one may be part of a
// long one, and would keep all of it in memory.
func Owner[T any]() func(T) (T, error) { return copier[T](planner{strings: true}) }

func copier[T any](planner planner) func(T) (T, error) {
	planner.known = map[reflect.Type]*plan{}
	p := planner.plan(reflect.TypeFor[T]())
	if p == nil {
		return nil
	}
	return func(value T) (T, error) {
		err := p.detach(reflect.ValueOf(&value).Elem(), 0)
		return value, err
	}
}

// A plan lists the parts of a type that need copying. A nil plan lists none.
type plan struct {
	key, elem *plan
	fields    []fieldPlan
}

type fieldPlan struct {
	index int
	plan  *plan
}

type planner struct {
	strings bool
	known   map[reflect.Type]*plan
}

func (pl planner) plan(t reflect.Type) *plan {
	if p, ok := pl.known[t]; ok || plain(t) && (!pl.strings || !holdsString(t)) {
		return p
	}
	p := &plan{}
	pl.known[t] = p
	switch t.Kind() {
	case reflect.String:
	case reflect.Struct:
		for i := range t.NumField() {
			if inner := pl.plan(t.Field(i).Type); inner != nil {
				p.fields = append(p.fields, fieldPlan{i, inner})
			}
		}
	case reflect.Map:
		p.key, p.elem = pl.plan(t.Key()), pl.plan(t.Elem())
	default:
		p.elem = pl.plan(t.Elem())
	}
	return p
}

// holdsString reports whether a plain type has a string in it.
func holdsString(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsString(t.Elem())
	case reflect.Struct:
		return !immutable(t) && slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return holdsString(f.Type) })
	default:
		return t.Kind() == reflect.String
	}
}

// settable gives access to an unexported field of a copy.
func settable(field reflect.Value) reflect.Value {
	if field.CanSet() {
		return field
	}
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// detach replaces each reference in v with one to a copy.
func (p *plan) detach(v reflect.Value, depth int) error {
	if p == nil {
		return nil
	}
	if v.Kind() == reflect.String {
		v.SetString(strings.Clone(v.String()))
		return nil
	}
	if depth++; depth > MaxDepth {
		return errTooDeep
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range p.fields {
			if err := field.plan.detach(settable(v.Field(field.index)), depth); err != nil {
				return err
			}
		}
		return nil
	case kind == reflect.Array:
		return p.detachElements(v, depth)
	case v.IsNil():
		return nil
	case kind == reflect.Pointer:
		target := reflect.New(v.Type().Elem())
		target.Elem().Set(v.Elem())
		v.Set(target)
		return p.elem.detach(target.Elem(), depth)
	case kind == reflect.Slice:
		elements := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(elements, v)
		v.Set(elements)
		return p.detachElements(v, depth)
	default:
		return p.detachMap(v, depth)
	}
}

func (p *plan) detachElements(v reflect.Value, depth int) error {
	for i := 0; p.elem != nil && i < v.Len(); i++ {
		if err := p.elem.detach(v.Index(i), depth); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) detachMap(v reflect.Value, depth int) error {
	entries := reflect.MakeMapWithSize(v.Type(), v.Len())
	key, elem := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for iter := v.MapRange(); iter.Next(); {
		key.SetIterKey(iter)
		elem.SetIterValue(iter)
		if err := cmp.Or(p.key.detach(key, depth), p.elem.detach(elem, depth)); err != nil {
			return err
		}
		entries.SetMapIndex(key, elem)
	}
	v.Set(entries)
	return nil
}
