package flow

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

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
	if !op.Has(model.Filled|model.KeyIsID) && leavesOpen(op.Key, shape, forwards) {
		op.Flags |= model.Open
	}
	op.Pattern, op.Level, op.Holder = shape.Pattern(), 0, model.HolderName(op.Store)
}

// leavesOpen reports whether it is the caller who makes the key, and not just a part of it.
func leavesOpen(key *model.Value, shape model.Shape, forwards bool) bool {
	parts := parameterParts(key)
	forwardsOne := forwards && len(parts) == 1
	switch {
	case shape.Worded():
		return forwardsOne && suppliesKey(key)
	case suppliesKey(key):
		return true
	case !forwardsOne:
		return false
	}
	isBareText := key.Kind == model.Param && key.Type.Class == model.Text && !key.Marked(model.Identity)
	return isBareText || parts[0].Type.Class == model.Any || parts[0].Text == "name" || parts[0].Kind == model.Elem
}

// refines reports whether a caller put a key of its own where the callee's key had a hole.
func refines(shape model.Shape, callee *model.Op) bool {
	own, holes := shape.Pattern(), strings.Count(callee.Pattern, model.Wildcard)
	isID := callee.Has(model.Filled|model.KeyIsID) && !callee.Has(model.Supplied)
	if isID || !shape.Worded() || strings.Count(own, model.Wildcard) < holes || len(own) <= len(callee.Pattern)+1 {
		return false
	}
	// An id stays an id, however its callers spell it.
	return slices.ContainsFunc(parameterParts(callee.Key), func(part *model.Value) bool {
		return part.Kind == model.Param && !slices.Contains(catalog.Split(part.Text), "id") || isKeyLike(part)
	})
}
