package flow

import (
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
			if alternative = place(alternative); !isLocal(alternative) {
				return alternative
			}
		}
	}
	return v.Bare()
}

// isLocal reports whether the function made the store itself, or took it from its request's context.
func isLocal(store *model.Value) bool {
	switch store.Root().Kind {
	case model.Param, model.Global, model.Source, model.Pending, model.Hit, model.Unknown:
		return false
	}
	return true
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
		if isLocal(op.Store) && !op.Has(model.Remote) {
			return
		}
		f.impure = true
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
		if part.Args[0].Is(model.Either) {
			return len(parts) == 1 || model.ShapeOf(part).Worded()
		}
		spellings := part.Alternatives()
		return len(spellings) <= maxSpellings && !slices.ContainsFunc(spellings, func(v *model.Value) bool { return !model.ShapeOf(v).Worded() })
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

// lookUp emits a Get and returns its hit.
func (f *frame) lookUp(get model.Op, t *model.Type) *model.Value {
	get.Site = f.newSite()
	hit := model.Value{Kind: model.Hit, Site: get.Site, Type: t, Args: []*model.Value{get.Store, get.Key}}
	if get.Has(model.Serialises | model.Consumes) {
		hit.Marks = model.Serialised
	} else if t.Concrete() && !t.Has(model.Envelope) && !get.Has(model.Flight) {
		get.ReadAs = []*model.Type{t}
	}
	if get.Has(model.Unnamed) && !isCacheNamed(get.Store) {
		hit.Marks |= model.FromPlainMap
	}
	f.emit(get)
	return model.New(hit)
}

// noteUse records that a value which may hold a hit reaches a reader.
func (f *frame) noteUse(v *model.Value, when model.Guard, flags model.Flags) {
	if !f.decides {
		return
	}
	if v = f.snapshot(v); v.Holds(model.HasHit) {
		f.emit(model.Op{Action: model.Use, Value: v, When: when, Flags: flags})
	}
}

// noteReturn records the hits that a return statement hands out, unless it reports a failure with them.
func (f *frame) noteReturn(results []*model.Value) {
	if !f.decides {
		return
	}
	success := model.True
	if last := len(results) - 1; last >= 0 {
		switch f.typeOf(f.fn.Signature.Results().At(last).Type()).Class {
		case model.ErrorClass:
			success, results = model.Equal(results[last], model.Zero), results[:last]
		case model.Bool:
			if last > 0 {
				success, results = results[last], results[:last]
			}
		}
	}
	if success.IsZero() {
		return
	}
	for _, v := range results {
		f.noteUse(v, conjoin(nil, success), model.Returned)
	}
	for _, c := range f.foreignCells {
		if root := c.pointer.Root(); root.Kind == model.Param && !root.Marked(model.Receiver) {
			f.noteUse(f.contentAt(c, f.block), conjoin(nil, success), model.Returned)
		}
	}
}

// noteArguments records the hits handed to a call that answers nothing, such as a write to a response.
func (f *frame) noteArguments(in *invocation) {
	answers := slices.ContainsFunc(in.results, func(t *model.Type) bool { return t.Class != model.ErrorClass && t.Class != model.Number })
	if !answers || in.discarded {
		for _, arg := range in.args {
			f.noteUse(arg, nil, 0)
		}
	}
}

// noteMutation records a write through a pointer that came out of an in-process store.
func (f *frame) noteMutation(pointer, content *model.Value) {
	hit := pointer.Root()
	if hit.Kind != model.Hit || hit.Marked(model.Serialised) || f.locked || f.fn == nil {
		return
	}
	op := model.Op{Action: model.Mutate, Value: pointer, Store: place(hit.Args[0]), Site: hit.Site}
	isChanged := func(v *model.Value) bool { return v.Kind == model.Record && v.Args[0].Bare().Root().Is(hit) }
	if record := content.Find(isChanged); record != nil {
		field := record.Args[len(record.Args)-1]
		if len(record.Args) == 2 && setsDefault(field) {
			return
		}
		if !field.Marked(model.InMap) {
			op.Name = "." + field.Text
		}
	}
	f.emit(op)
}

// setsDefault reports whether an entry only puts a constant in place of an empty value, which is the same
// for every reader.
func setsDefault(entry *model.Value) bool {
	content := entry.Args[0]
	if content.Kind != model.If || content.Args[0].Kind != model.Compare {
		return false
	}
	test := content.Args[0]
	return test.Args[1].IsZero() && content.Args[1].IsConstant() && test.Args[0].Is(content.Args[2])
}

// noteAppend records an append to a cached slice, which writes into the spare capacity that readers share.
func (f *frame) noteAppend(slice *model.Value) {
	if slice.Kind == model.If && slice.Holds(model.HasHit) && len(slice.Alternatives()) <= maxAliases {
		f.under(conjoin(nil, slice.Args[0]), 0, func() { f.noteAppend(slice.Args[1]) })
		f.under(conjoin(nil, model.Negate(slice.Args[0])), 0, func() { f.noteAppend(slice.Args[2]) })
	} else if slice.Root().Kind == model.Hit && !slice.Marked(model.Clipped) {
		f.under(nil, model.Appends, func() { f.noteMutation(slice, slice) })
	}
}

// noteAnnouncement records, after a write, that the function tells someone who may evict later.
func (f *frame) noteAnnouncement() {
	if len(f.ops) > 0 && slices.ContainsFunc(f.ops[max(0, len(f.ops)-maxRisingOps):], isWrite) {
		f.emit(model.Op{Action: model.Announce})
	}
}

// noteFetch records that the source has told its version.
func (f *frame) noteFetch(v *model.Value) {
	if v.Kind == model.Source && (v.Type.ModTime != "" || v.Type.Name == "fs.FileInfo" || v.Marked(model.Freshness) && v.Type.Class != model.Struct) {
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
