package flow

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// settle works out, now that all of the function's operations are known, which of them fill on a miss, whose
// keys are complete, and which its callers need.
func (f *frame) settle(summary *model.Summary) *model.Function {
	function := &model.Function{
		Name:     f.name,
		Exported: f.fn.Parent() == nil && token.IsExported(f.fn.Name()),
		Results:  summary.Results,
	}
	if len(f.ops) == 0 {
		return function
	}
	for _, op := range f.ops {
		if isSweep(op) {
			*op = model.Op{Action: model.Announce, Pos: op.Pos}
		}
	}
	if slices.ContainsFunc(f.ops, isStoreOp) {
		function.Forwards, function.Fields = f.forwards(), f.parameterFields()
		results := f.resultTypes(f.fn.Signature)
		function.ReturnsError = len(results) > 0 && results[len(results)-1].Class == model.ErrorClass
		function.TakesEvent = slices.ContainsFunc(f.fn.Params, func(param *ssa.Parameter) bool {
			return f.typeOf(param.Type()).Has(model.Event) &&
				slices.ContainsFunc(
					function.Fields[f.values[param].Index],
					func(field *model.Value) bool { return field.Marked(model.Identity) },
				)
		})
		f.pair(summary)
		for _, op := range f.ops {
			if op.Action == model.Set && !op.Has(model.Paired) && op.Value.Kind == model.Nil && op.Value.Type.Class != model.Struct {
				op.Action, op.Value = model.Evict, nil // a deletion, spelled as a store of nil
			}
			if op.Action.Keyed() {
				settleKey(op, function.Forwards)
			}
		}
	}
	function.Ops = f.ops
	summary.Ops = f.rising(function, summary)
	return function
}

// isSweep reports whether a store reads or evicts an entry that it picked from its own contents.
func isSweep(op *model.Op) bool {
	if op.Action != model.Evict && op.Action != model.Get || op.Has(model.Paired) || op.Key.IsConstant() ||
		model.ShapeOf(op.Key).Worded() {
		return false
	}
	root := op.Store.Root()
	return !slices.ContainsFunc(model.Inputs(op.Key), func(input *model.Value) bool {
		switch input.Root().Kind {
		case model.Hit, model.Counter, model.Clock:
			return false
		}
		return !op.Store.Contains(input) && (!input.Root().Is(root) || !root.Type.Has(model.Wrapper|model.NamesCache))
	}) && (op.Key.Holds(model.HasParam|model.HasCounter|model.HasHit) || root.Type.Has(model.Wrapper) && root.Marked(model.Receiver))
}

// forwards reports whether the function looks like a general-purpose store's method: named by a bare verb,
// or passing values of any type.
func (f *frame) forwards() bool {
	if verb := catalog.StoreVerb(f.words.Words(f.fn.Name())); verb.Action != 0 && len(verb.Noun) == 0 {
		return !slices.ContainsFunc(f.ops, isWrite)
	}
	for _, variables := range []*types.Tuple{f.fn.Signature.Params(), f.fn.Signature.Results()} {
		for variable := range variables.Variables() {
			if t := f.typeOf(variable.Type()); t.Class == model.Any || t.Class == model.Func || t.Elem == model.Any {
				return true
			}
		}
	}
	return false
}

func (f *frame) parameterFields() map[int][]*model.Value {
	all := map[int][]*model.Value{}
	for i, param := range f.fn.Params {
		if fields := structOf(param.Type()); fields != nil {
			for index := range fields.NumFields() {
				all[i] = append(all[i], model.Select(f.values[param], f.field(param.Type(), index)))
			}
		}
	}
	return all
}

// pair joins each Set to the Get whose miss leads to it.
func (f *frame) pair(summary *model.Summary) {
	served := f.servedHits()
	gets, order := map[uint64][]*model.Op{}, map[uint64]int{}
	var sinceWrite []uint64
	for i, op := range f.ops {
		op.Flags &^= model.Filled | model.Supplied
		switch op.Action {
		case model.Create, model.Update:
			// What is stored after a write is no answer to a miss before it.
			if op.Level <= 1 {
				for _, site := range sinceWrite {
					if before := gets[site]; before != nil && !before[0].Has(model.Paired) {
						delete(gets, site)
					}
				}
				sinceWrite = nil
			}
		case model.Get:
			gets[op.Site], order[op.Site] = append(gets[op.Site], op), i
			sinceWrite = append(sinceWrite, op.Site)
			if served[op.Site] {
				op.Flags |= model.Serves
			}
			if slices.ContainsFunc(summary.Results, func(v *model.Value) bool { return fallsBack(v, op.Site) }) {
				op.Flags |= model.FallsBack
			}
		case model.Set:
			for _, get := range missesBefore(op, gets) {
				// The first lookup is the one that answers; a later one only looks again under a lock.
				if len(gets[op.Site]) == 0 || order[get.Site] < order[op.Site] {
					op.Site = get.Site
				}
				flags := fillFlags(get, op)
				op.Flags, get.Flags = op.Flags|flags, get.Flags|flags
			}
		}
	}
}

func (f *frame) servedHits() map[uint64]bool {
	served := map[uint64]bool{}
	for _, op := range f.ops {
		if op.Action == model.Use {
			op.Value.Walk(func(v *model.Value) bool {
				if v.Kind == model.Hit {
					served[v.Site] = true
				}
				return v.Holds(model.HasHit)
			})
		}
	}
	return served
}

func fallsBack(result *model.Value, site uint64) bool {
	return result.Kind == model.If && result.Type.Class != model.ErrorClass && result.Args[0].Mentions(site) &&
		slices.ContainsFunc(result.Alternatives(), func(v *model.Value) bool { return v.Holds(model.HasSource) && !v.Mentions(site) })
}

func fillFlags(get, set *model.Op) model.Flags {
	// A store's own Put looks for the entry too, but hands it to nobody.
	isPut := !get.Has(model.Serves|model.Flight) && set.Value.Holds(model.HasParam) && !set.Value.Holds(model.HasSource)
	if isPut || !isLoaded(set) {
		return model.Paired
	}
	// A parameter called "key" that the value is loaded by is an id. Otherwise the caller built the key.
	loadedBy := model.Inputs(set.Value)
	for _, part := range parameterParts(get.Key) {
		if isKeyLike(part) && part.Type.Class != model.Struct && !slices.ContainsFunc(loadedBy, part.Contains) {
			return model.Paired | model.Filled | model.Supplied
		}
	}
	return model.Paired | model.Filled
}

func missesBefore(set *model.Op, gets map[uint64][]*model.Op) []*model.Op {
	var misses []*model.Op
	consider := func(site uint64) {
		for _, get := range gets[site] {
			fillsItself := get.From != nil && get.From.Has(model.Paired|model.FallsBack) && set.Site != site
			if !fillsItself && !slices.Contains(misses, get) && model.StoreName(get.Store) == model.StoreName(set.Store) &&
				sameKey(get, set) &&
				!set.When.Requires(model.FoundAt(site), true) {
				misses = append(misses, get)
			}
		}
	}
	consider(set.Site)
	for _, v := range set.When.And(set.Value) {
		v.Walk(func(part *model.Value) bool {
			if part.Kind == model.Found || part.Kind == model.Hit && v != set.Value {
				consider(part.Site)
			}
			return part.Holds(model.HasHit)
		})
	}
	return misses
}

// sameKey allows a key made from what was loaded. Far from the store, though, the same shape is as likely
// to name another record, as in a copy.
func sameKey(get, set *model.Op) bool {
	return get.Key.Is(set.Key) || set.Site == get.Site ||
		isNear(get) && isNear(set) && model.ShapeOf(get.Key).Pattern() == model.ShapeOf(set.Key).Pattern()
}

func isNear(op *model.Op) bool {
	return op.From == nil || op.From.Has(model.Open) || op.From.Level == 0
}

// isLoaded reports whether the origin of a stored value is in view: neither handed in by a caller, nor
// the entry's own earlier value.
func isLoaded(set *model.Op) bool {
	value, payload := set.Value, set.Payload()
	isSupplied := func(v *model.Value) bool { return v.Kind == model.Param && !v.Marked(model.Captured) }
	if isSupplied(payload) || value.Holds(model.HasPending) && value.Find(func(v *model.Value) bool {
		return v.Kind == model.Pending && isSupplied(v.Args[0].Root()) && v.Args[0].Kind != model.Elem
	}) != nil {
		return false
	}
	return !set.Modifies()
}

// suppliesKey reports whether a part of the key is a parameter that is itself called a key.
func suppliesKey(key *model.Value) bool { return slices.ContainsFunc(parameterParts(key), isKeyLike) }

func isKeyLike(v *model.Value) bool {
	return v.Along(func(step *model.Value) bool { return step.Marked(model.KeyLike) })
}

// parameterParts returns the parts of a key that a caller's argument replaces.
func parameterParts(key *model.Value) []*model.Value {
	var parts []*model.Value
	for _, part := range model.ShapeOf(key).All() {
		v := part.Value
		if part.Kind == model.UnresolvedPart && v.Kind == model.Formatted && v.Args[0].Kind == model.Param {
			v = v.Args[0].Named("", model.KeyLike)
		} else if part.Kind != model.HolePart {
			continue
		}
		if v.Kind == model.Call && len(v.Args) == 1 { // a key that is only normalised or hashed
			v = v.Args[0]
		}
		if root := v.Root(); root.Kind == model.Param && !root.Marked(model.Receiver) && v.Type.Class != model.Number {
			parts = append(parts, v)
		}
	}
	return parts
}

// settleKey decides whether this function completes an operation's key, and so gives it its family.
func settleKey(op *model.Op, forwards bool) {
	shape := model.ShapeOf(op.Key)
	inherited := op.From != nil && !op.From.Has(model.Open)
	op.Flags &^= model.Open
	if inherited && !refines(shape, op.From) {
		op.Pattern = op.From.Pattern
		op.Holder = cmp.Or(op.Holder, model.HolderName(op.Store))
		return
	}
	if !op.Has(model.Filled) && leavesOpen(op.Key, shape, forwards) {
		op.Flags |= model.Open
	}
	op.Pattern, op.Level, op.Holder = shape.Pattern(), 0, model.HolderName(op.Store)
}

func leavesOpen(key *model.Value, shape model.Shape, forwards bool) bool {
	if shape.Worded() {
		return forwards && suppliesKey(key) && len(parameterParts(key)) == 1
	}
	parts := parameterParts(key)
	return suppliesKey(key) ||
		forwards && len(parts) == 1 &&
			(parts[0].Type.Class == model.Any || parts[0].Text == "name" || parts[0].Kind == model.Elem || key.Kind == model.Param && key.Type.Class == model.Text && !key.Marked(model.Identity))
}

// refines reports whether a caller put a key of its own where the callee's key had a hole.
func refines(shape model.Shape, callee *model.Op) bool {
	own, holes := shape.Pattern(), strings.Count(callee.Pattern, model.Wildcard)
	loadsByKey := callee.Has(model.Filled) && !callee.Has(model.Supplied)
	if loadsByKey || !shape.Worded() || strings.Count(own, model.Wildcard) < holes || len(own) <= len(callee.Pattern)+1 {
		return false
	}
	// An id stays an id, however its callers spell it.
	return slices.ContainsFunc(parameterParts(callee.Key), func(part *model.Value) bool {
		return part.Kind == model.Param && !slices.Contains(catalog.Split(part.Text), "id") || isKeyLike(part)
	})
}
