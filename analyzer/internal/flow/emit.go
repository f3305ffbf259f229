package flow

import (
	"cmp"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// place returns the path by which a store is reached, whatever has been written to it.
func place(v *model.Value) *model.Value {
	switch v.Kind {
	case model.Addr:
		return model.Select(place(v.Args[0]), v)
	case model.Record:
		return place(v.Args[0])
	case model.If:
		for _, alternative := range v.Alternatives() {
			if alternative = place(alternative); !model.IsLocal(alternative) {
				return alternative
			}
		}
	}
	return v.Bare()
}

// maxKeyAlternatives is the most keys that one call on a list of keys is split into.
const maxKeyAlternatives = 16

// emit records an operation at the current position, under the current conditions.
func (f *frame) emit(op model.Op) {
	if !op.Pos.IsValid() {
		op.Pos = f.pos
	}
	op.When = trimGuard(f.when().And(op.When...))
	op.Flags |= f.flags
	if f.locked {
		op.Flags |= model.UnderLock
	}
	if op.Store != nil {
		if model.IsLocal(op.Store) && !op.Has(model.Remote) {
			return
		}
		f.impure = true
		op.Origin = cmp.Or(op.Origin, model.Mix(f.sites, uint64(len(f.ops))))
		op.Declared |= op.Store.Held(model.Directives) | f.DeclaredAt(op.Pos)
		if op.Key != nil {
			op.Declared |= op.Key.Held(model.Directives)
		}
		if op.Declared&model.DeclaredCache != 0 || isCacheNamed(op.Store) {
			op.Flags &^= model.Unnamed
		}
	}
	if op.Key == nil {
		f.ops = append(f.ops, &op)
		return
	}
	f.decides = true
	ops := split(op)
	ops = ops[:min(len(ops), maxKeyAlternatives)]
	f.ops = append(f.ops, ops...)
	if op.Action == model.Get {
		if f.lookups == nil {
			f.lookups = map[uint64][]*model.Op{}
		}
		f.lookups[op.Site] = append(f.lookups[op.Site], ops...)
	}
}

func isCacheNamed(store *model.Value) bool {
	return store.Along(func(v *model.Value) bool { return v.Marked(model.CacheNamed) })
}

// maxSpellings is the most ways to spell a part of a key for which each makes a family of its own.
const maxSpellings = 3

// split returns one operation for each key that op's stands for: each element of a list, or each spelling,
// as in "admin:{id}" and "public:{id}".
func split(op model.Op) []*model.Op {
	parts := []*model.Value{op.Key}
	if op.Key.Kind == model.Concat {
		parts = op.Key.Args
	}
	at := slices.IndexFunc(parts, func(part *model.Value) bool {
		if part.Kind != model.If {
			return false
		}
		isOptional := part.Args[1].IsZero() || part.Args[2].IsZero() // as what a loop adds is
		if part.Args[0].Is(model.Either) {
			return len(parts) == 1 || !isOptional && model.ShapeOf(part).Worded()
		}
		if len(parts) == 1 && isOptional {
			return true // the key is only built if the cache is in use
		}
		spellings := part.Alternatives()
		return len(spellings) <= maxSpellings &&
			!slices.ContainsFunc(spellings, func(v *model.Value) bool { return !model.ShapeOf(v).Worded() })
	})
	if at < 0 {
		return []*model.Op{&op}
	}
	var ops []*model.Op
	cond := parts[at].Args[0]
	for i, truth := range []bool{true, false} {
		one, part := op, parts[at].Args[1+i]
		if part.IsZero() && len(parts) == 1 || len(ops) >= maxKeyAlternatives {
			continue
		}
		if !cond.Is(model.Either) { // the key still tells which way the condition went
			part = model.Concatenate(part, model.Make(model.Influence, model.TextType, cond))
			one.When = conjoin(one.When, model.Choose(cond, model.Boolean(truth), model.Boolean(!truth)))
			if one.Value != nil {
				one.Value = model.Assume(one.Value, cond, truth)
			}
		}
		one.Key = model.Concatenate(slices.Replace(slices.Clone(parts), at, at+1, part)...)
		ops = append(ops, split(one)...)
	}
	return ops
}

// noteFetch records that the source has told its version.
func (f *frame) noteFetch(v *model.Value) {
	if v.Kind == model.Source &&
		(v.Type.ModTime != "" || v.Type.Name == "fs.FileInfo" || v.Marked(model.Freshness) && v.Type.Class != model.Struct) {
		f.emit(model.Op{Action: model.Fetch, Value: v})
	}
}

// maxContexts is the most context values that a function is remembered to pass on.
const maxContexts = 4

func (f *frame) noteContexts(values []*model.Value) {
	for _, v := range values {
		if !v.Holds(model.HasContext) {
			continue
		}
		for _, input := range model.Inputs(v) {
			if input.Root().Kind == model.Context && len(f.contexts) < maxContexts && !slices.ContainsFunc(f.contexts, input.Is) {
				f.contexts = append(f.contexts, input)
			}
		}
	}
}
