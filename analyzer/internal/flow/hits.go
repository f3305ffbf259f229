package flow

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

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
	answers := slices.ContainsFunc(
		in.results,
		func(t *model.Type) bool { return t.Class != model.ErrorClass && t.Class != model.Number },
	)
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
