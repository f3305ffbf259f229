package shape

import (
	"fmt"
	"reflect"
)

// MaxDepth is how deeply a value may nest. It is what stops a cycle.
const MaxDepth = 1000

var errTooDeep = fmt.Errorf("the value has a cycle or nests more than %d levels deep", MaxDepth)

// Copier returns a function that copies a T deeply, or nil if assignment
// already does. T must have passed Check.
func Copier[T any]() func(T) (T, error) {
	p := planFor(reflect.TypeFor[T](), map[reflect.Type]*plan{})
	if p == nil {
		return nil
	}
	return func(value T) (T, error) {
		err := p.detach(reflect.ValueOf(&value).Elem(), 0)
		return value, err
	}
}

// A plan lists the parts of a type that hold references. A plain type has none.
type plan struct {
	elem   *plan
	fields []fieldPlan
}

type fieldPlan struct {
	index int
	plan  *plan
}

func planFor(t reflect.Type, known map[reflect.Type]*plan) *plan {
	if p, ok := known[t]; ok || plain(t) {
		return p
	}
	p := &plan{}
	known[t] = p
	if t.Kind() != reflect.Struct {
		p.elem = planFor(t.Elem(), known)
		return p
	}
	for i := range t.NumField() {
		if inner := planFor(t.Field(i).Type, known); inner != nil {
			p.fields = append(p.fields, fieldPlan{i, inner})
		}
	}
	return p
}

// detach replaces each reference in v with one to a copy.
func (p *plan) detach(v reflect.Value, depth int) error {
	if p == nil {
		return nil
	}
	if depth++; depth > MaxDepth {
		return errTooDeep
	}
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range p.fields {
			if err := field.plan.detach(v.Field(field.index), depth); err != nil {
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
	elem := reflect.New(v.Type().Elem()).Elem()
	for iter := v.MapRange(); iter.Next(); {
		elem.SetIterValue(iter)
		if err := p.elem.detach(elem, depth); err != nil {
			return err
		}
		entries.SetMapIndex(iter.Key(), elem)
	}
	v.Set(entries)
	return nil
}
