package shape

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
)

const cloneRemedy = "or set Options.Clone"

// Check says why values of type t must not be cached: a forbidden field, or a
// part that cannot be inspected or copied.
func Check(t reflect.Type) error {
	return checker{copies: true, seen: map[reflect.Type]bool{}}.check(t, t.String())
}

// CheckTags is Check for a type that its user copies.
func CheckTags(t reflect.Type) error {
	return checker{seen: map[reflect.Type]bool{}}.check(t, t.String())
}

type checker struct {
	copies bool
	seen   map[reflect.Type]bool
}

func (c checker) check(t reflect.Type, path string) error {
	if c.seen[t] || immutable(t) {
		return nil
	}
	c.seen[t] = true
	switch kind := t.Kind(); {
	case c.copies && kind == reflect.Interface:
		return fmt.Errorf("%s is an interface, which cannot be copied for each reader; use a concrete type, %s", path, cloneRemedy)
	case c.copies && (kind == reflect.Chan || kind == reflect.Func || kind == reflect.UnsafePointer):
		return fmt.Errorf("%s is a %s, which cannot be copied for each reader; leave it out, %s", path, kind, cloneRemedy)
	case kind == reflect.Map:
		if c.copies && !plain(t.Key()) {
			return fmt.Errorf("%s has keys that hold references, which cannot be copied for each reader; use plain keys, %s", path, cloneRemedy)
		}
		if err := c.check(t.Key(), path); err != nil {
			return err
		}
		return c.check(t.Elem(), path)
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Array:
		return c.check(t.Elem(), path)
	case kind == reflect.Struct:
		for field := range t.Fields() {
			if err := c.checkField(field, path+"."+field.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c checker) checkField(field reflect.StructField, path string) error {
	for word := range strings.SplitSeq(field.Tag.Get("cachevet"), ",") {
		if strings.TrimSpace(word) == "forbidden" {
			return fmt.Errorf(`%s is tagged cachevet:"forbidden"; use a type without it`, path)
		}
	}
	if err := c.check(field.Type, path); err != nil {
		return err
	}
	if c.copies && !reachable(field) && !plain(field.Type) {
		return fmt.Errorf("%s is unexported and holds a reference, which cannot be copied for each reader; export it, %s", path, cloneRemedy)
	}
	return nil
}

// clean holds the types found in interfaces that have passed CheckTags.
var clean sync.Map

// Inspect looks for a forbidden field in what a value's interfaces hold, which
// its type does not show. It also fails on a cycle.
func Inspect[T any](value T) error {
	return walk(reflect.ValueOf(&value).Elem(), 0, func(v reflect.Value) error {
		if v.Kind() != reflect.Interface || v.IsNil() {
			return nil
		}
		t := v.Elem().Type()
		if _, known := clean.Load(t); known {
			return nil
		}
		err := CheckTags(t)
		if err == nil {
			clean.Store(t, true)
		}
		return err
	})
}
