package flow

import (
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// These end closures that call one another without end, or each several times.
const (
	maxCallbackDepth = 24
	maxApplied       = 500
	maxInlinedOps    = 500
)

// maxUnrolled is the most elements for which a loop over a known list is spelled out.
const maxUnrolled = 32

// A substitution applies one summary to one call's arguments.
type substitution struct {
	*frame
	args []*model.Value
	site uint64
	done map[*model.Value]*model.Value
	// called holds the results of the callee's calls to functions that this caller supplied.
	called map[uint64]callback
	// turn replaces the counter of the loop that is being spelled out.
	counter uint64
	turn    *model.Value
}

type callback struct {
	results *model.Value
	args    []*model.Value
}

// apply does what a call of the summarised function does, and returns its results.
func (f *frame) apply(summary *model.Summary, args []*model.Value) *model.Value {
	if f.depth == 0 {
		f.applied = 0
	}
	if f.applied++; f.depth == maxCallbackDepth || f.applied > maxApplied {
		return model.New(model.Value{Kind: model.Unknown, Text: "its callbacks nest too deeply"})
	}
	f.depth++
	defer func() { f.depth-- }()
	f.impure = f.impure || summary.Impure
	f.noteContexts(summary.Contexts)
	s := &substitution{frame: f, args: args, site: f.newSite()}

	ops, isLocal := summary.Ops, false
	if closure := f.closures[summary]; closure != nil && f.fn != nil && closure.top == topLevel(f.fn) &&
		len(closure.function.Ops) <= maxInlinedOps {
		ops, isLocal, closure.inlined = closure.function.Ops, true, true
	}
	for _, op := range ops {
		s.raise(op, isLocal)
	}
	results := make([]*model.Value, len(summary.Results))
	for i, r := range summary.Results {
		results[i] = s.value(r)
	}
	var effects []model.Effect
	for _, effect := range summary.Effects {
		// An untyped parameter is only guessed to be a destination. A plain value passed for it is none.
		if pointer := s.value(effect.Pointer); effect.Pointer.Type.Class != model.Any || mayPoint(pointer) {
			effects = append(effects, model.Effect{Pointer: pointer, Content: s.value(effect.Content)})
		}
	}
	for _, effect := range effects {
		if !effect.Content.Is(f.load(effect.Pointer)) { // else the arguments rule the write out
			f.store(effect.Pointer, f.reveal(effect.Content, effect.Pointer.Type))
		}
	}
	return tuple(results...)
}

func mayPoint(v *model.Value) bool {
	switch v.Type.Class {
	case model.Text, model.Number, model.Bool, model.Time, model.Duration:
		return v.Kind == model.Object || v.Kind == model.Addr || v.Kind == model.ElemAddr || v.Marked(model.Pointer)
	}
	return true
}

// raise emits a callee's operation as this function sees it. That of a local closure keeps its position.
func (s *substitution) raise(callee *model.Op, isLocal bool) {
	if callee.Action == model.Use && callee.Has(model.Returned) {
		return // the hit flows on in the results
	}
	op := *callee
	op.When = nil
	for _, cond := range callee.When {
		substituted := s.value(cond)
		if substituted.IsZero() {
			return
		}
		op.When = conjoin(op.When, substituted)
	}
	if op.Action == model.Callback {
		s.under(op.When, op.Flags&model.Later, func() { s.callBack(op.Value) })
		return
	}
	if !isLocal {
		op.Pos, op.From, op.Original = 0, callee, nil
		op.Level++
		op.Flags &^= model.Muted | model.UnderLock
	}
	if op.Site != 0 {
		op.Site = model.Mix(s.site, op.Site)
	}
	if op.Store != nil {
		op.Store = place(s.value(op.Store))
	}
	if op.Key != nil {
		op.Key = s.snapshot(s.value(op.Key))
	}
	if op.Value != nil {
		if op.Value = s.value(op.Value); op.Action != model.Mutate {
			op.Value = s.snapshot(op.Value)
		}
	}
	s.emit(op)
}

func (s *substitution) callBack(pending *model.Value) callback {
	call, done := s.called[pending.Site]
	if !done {
		call.args = s.values(pending.Args[1:])
		results := make([]*model.Type, maxCallbackResults)
		for i := range results {
			results[i] = model.NoType
		}
		call.results = s.callValue(s.value(pending.Args[0]), call.args, results)
		if s.called == nil {
			s.called = map[uint64]callback{}
		}
		s.called[pending.Site] = call
	}
	return call
}

// maxCallbackResults is how many results of a supplied function are followed.
const maxCallbackResults = 4

func (s *substitution) values(values []*model.Value) []*model.Value {
	substituted := make([]*model.Value, len(values))
	for i, v := range values {
		substituted[i] = s.value(v)
	}
	return substituted
}

func (s *substitution) value(v *model.Value) *model.Value {
	if !v.Holds(model.HasParam | model.HasHit | model.HasObject | model.HasCounter) {
		return v
	}
	if v.Kind == model.Param {
		return s.argument(v)
	}
	substituted := s.done[v]
	if substituted == nil {
		substituted = s.rename(model.Bound(s.rebuild(v)), v)
		if s.done == nil {
			s.done = map[*model.Value]*model.Value{}
		}
		s.done[v] = substituted
	}
	return substituted
}

// rename names a parameter that the callee only tidied, as in "s = escape(s)", after the caller's argument.
func (s *substitution) rename(substituted, original *model.Value) *model.Value {
	if original.Kind != model.Call || original.Label == "" {
		return substituted
	}
	if param := original.Find(func(v *model.Value) bool { return v.Kind == model.Param && v.String() == original.Label }); param != nil {
		if arg := s.argument(param); isAtom(arg) {
			return substituted.Named(arg.String(), 0)
		}
	}
	return substituted
}

func (s *substitution) argument(param *model.Value) *model.Value {
	if param.Index >= len(s.args) || s.args[param.Index] == nil {
		return s.readState(param.Text, param.Type) // a library calls back with something of its own
	}
	arg := s.reveal(s.args[param.Index], param.Type)
	if arg.Type.Elem == model.Func && param.Type.Class == model.Struct {
		arg = arg.Typed(param.Type) // functional options, read as what they configure
	}
	if arg.Label == "" && isPlainChoice(arg) && !param.Marked(model.KeyLike) {
		return arg.Named(param.Text, param.Marks&model.Meaning)
	}
	if marks := param.Marks & (model.Meaning | model.Directives | model.Folded); marks&^arg.Marks != 0 && isAtom(arg) {
		arg = arg.Named(arg.Label, marks)
	}
	return arg
}

func (s *substitution) rebuild(v *model.Value) *model.Value {
	switch v.Kind {
	case model.Counter:
		if v.Site == s.counter {
			return s.turn
		}
		return model.New(model.Value{Kind: model.Counter, Site: v.Site, Type: v.Type}) // the callee's own affair
	case model.Deref:
		return s.load(s.value(v.Args[0]))
	case model.Field:
		return s.keepDescription(s.selectField(s.value(v.Args[0]), v), v)
	case model.Elem:
		return s.keepDescription(s.element(s.contents(s.value(v.Args[0])), s.value(v.Args[1]), v.Type), v)
	case model.Pending:
		call := s.callBack(v)
		if v.Index < 0 {
			return s.contents(call.args[-1-v.Index])
		}
		return s.keepDescription(result(call.results, v.Index), v)
	case model.If:
		cond := s.value(v.Args[0])
		if cond.Is(model.True) {
			return s.value(v.Args[1])
		} else if cond.IsZero() {
			return s.value(v.Args[2])
		}
	case model.Repeat:
		if unrolled := s.unroll(v); unrolled != nil {
			return unrolled
		}
	}
	return s.rebuildOver(v, s.values(v.Args))
}

func (s *substitution) rebuildOver(v *model.Value, args []*model.Value) *model.Value {
	node := *v
	switch v.Kind {
	case model.Object, model.Hit, model.Found:
		node.Site, node.Args = model.Mix(s.site, v.Site), args
		return model.New(node)
	case model.Compare:
		if v.Text == "==" {
			return s.equal(args[0], args[1])
		}
	case model.Splice:
		return v.WithArgs(s.contents(args[0]))
	case model.Entry:
		if len(args) == 2 {
			return s.mapEntry(s.snapshot(args[1]), args[0])
		}
		return v.WithArgs(args...)
	case model.If, model.Record, model.List, model.Tuple, model.Closure, model.Stream, model.Addr, model.ElemAddr:
		if v.Kind == model.Record {
			args[0] = s.contents(args[0])
		}
		rebuilt := model.Rebuild(v, args)
		if v.Label != "" && rebuilt.Kind == model.If {
			return rebuilt.Named(v.Label, v.Marks)
		}
		return rebuilt
	case model.Spelled:
		return s.text(args[0], model.Width(v.Index)) //nolint:gosec // it was a Width
	case model.Formatted:
		return s.sprintf(args[0], args[1])
	}
	// The rest consume their arguments as they are at the time of the call.
	node.Args = s.snapshots(args)
	switch v.Kind {
	case model.Call, model.Source:
		if items, known := lengthOf(&node); known {
			return model.Integer(items)
		}
		return model.Invoke(node)
	case model.Decoded:
		if isRequestPart(node.Args[0]) {
			return parsed(node.Args[0], v.Type)
		}
		s.noteReadAs(node.Args[0], v.Type)
	case model.Influence:
		node.Args = model.Inputs(node.Args...)
	}
	return model.Rebuild(v, node.Args)
}

func lengthOf(call *model.Value) (int, bool) {
	if call.Text != "len" || len(call.Args) != 1 || call.Args[0].Kind != model.List {
		return 0, false
	}
	items, known := model.Listed(call.Args[0])
	return len(items), known
}

func (s *substitution) selectField(owner, field *model.Value) *model.Value {
	if field.Marked(model.Getter) {
		if got := s.callMethod(owner, field.Text[:len(field.Text)-len("()")]); got != nil {
			return got
		}
	}
	// A captured pointer is a pointer to one.
	return model.Select(s.contents(s.contents(owner)), field)
}

// keepDescription carries what the callee knew of a value over to the value that takes its place.
func (s *substitution) keepDescription(substituted, original *model.Value) *model.Value {
	substituted = s.reveal(substituted, original.Type)
	if marks := original.Marks & model.Meaning; original.Label != "" && isAtom(substituted) && substituted.Label == "" {
		return substituted.Named(original.Label, marks)
	}
	return substituted
}

// unroll spells out a loop over a list whose elements the caller gives, as in key(parts ...string).
func (s *substitution) unroll(loop *model.Value) *model.Value {
	item := loop.Find(func(v *model.Value) bool { return v.Kind == model.Elem && v.Args[1].Kind == model.Counter })
	if item == nil || s.turn != nil {
		return nil
	}
	items, known := model.Listed(s.contents(s.value(item.Args[0])))
	if !known || len(items) > maxUnrolled {
		return nil
	}
	turns := make([]*model.Value, len(items))
	for i := range turns {
		turn := *s
		turn.counter, turn.turn, turn.done = item.Args[1].Site, model.Integer(i), nil
		turns[i] = turn.value(loop.Args[0])
	}
	if loop.Args[0].Kind == model.List {
		return model.Append(loop.Type, turns...)
	}
	return model.Concatenate(turns...)
}
