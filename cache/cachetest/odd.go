package cachetest

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/cache"
)

// oddIDs asks for a good id together with each of some that a visitor could type.
func (t *trial[S, K, R]) oddIDs(ctx context.Context) error {
	good := t.IDs[0]
	for _, odd := range variants(good) {
		if slices.Contains(t.IDs[:], odd) {
			continue
		}
		for _, m := range t.methods() {
			states, err := m.call(ctx, []K{good, odd})
			if err == nil && !slices.ContainsFunc(states, func(s cache.State[S, K]) bool { return s.ID == good && s.Err == nil }) {
				err = fmt.Errorf("%v was not answered", good)
			}
			if err != nil {
				return fmt.Errorf("%s failed a good id for the sake of %.60v; leave such an id out, or set its State.Err: %w", m.name, odd, err)
			}
		}
	}
	return nil
}

// variants returns the id with each of its numbers and strings replaced in turn.
// Numbers stay positive: a page's offset is rightly refused if it is not.
func variants[K comparable](id K) (ids []K) {
	var vary func(v reflect.Value)
	vary = func(v reflect.Value) {
		original := reflect.New(v.Type()).Elem()
		original.Set(v)
		switch unused := 64 - 8*v.Type().Size(); {
		case v.Kind() == reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() {
					vary(value)
				}
			}
		case v.Kind() == reflect.String:
			for _, text := range []string{"no such id", `'"\,{}%`, "3000000000", "é😀", strings.Repeat("x", 300)} {
				v.SetString(text)
				ids = append(ids, id)
			}
		case v.CanInt():
			v.SetInt(math.MaxInt64 >> unused)
			ids = append(ids, id)
		case v.CanUint():
			v.SetUint(math.MaxUint64 >> unused)
			ids = append(ids, id)
		}
		v.Set(original)
	}
	vary(reflect.ValueOf(&id).Elem())
	return ids
}
