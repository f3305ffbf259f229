package flow

import (
	"go/token"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// rising returns the copies of the function's operations that its callers need.
func (f *frame) rising(function *model.Function, summary *model.Summary) []*model.Op {
	var rising []*model.Op
	seen := map[uint64]bool{}
	writes := 0
	for i, op := range f.ops {
		if around, _ := model.Around(f.ops, i); len(rising) == maxRisingOps || !rises(op, around, function, summary) {
			continue
		}
		risen := *op
		risen.Original, risen.From, risen.Pos = op, nil, token.NoPos
		risen.When = slices.DeleteFunc(slices.Clone(op.When), func(cond *model.Value) bool { return !mattersToCaller(op, cond) })
		risen.When = risen.When[max(0, len(risen.When)-maxRisingGuards):]
		id := identity(&risen)
		if seen[id] && op.Action != model.Get {
			continue
		}
		seen[id] = true
		if isWrite(op) {
			if writes++; writes > maxRisingWrites {
				continue
			}
		}
		rising = append(rising, &risen)
	}
	return rising
}

func identity(op *model.Op) uint64 {
	id := model.Mix(model.HashText(op.Name+op.Subject), uint64(op.Action))
	for _, v := range slices.Concat([]*model.Value{op.Store, op.Key, op.Value}, op.When) {
		if v != nil {
			id = model.Mix(id, v.ID())
		}
	}
	return id
}

func mattersToCaller(op *model.Op, cond *model.Value) bool {
	if op.Store == nil && op.Action != model.Callback {
		return cond.Holds(model.HasParam) && !cond.Holds(model.HasSource) && cond.Size() <= 4
	}
	return cond.Holds(decisive|model.HasPending) ||
		cond.Holds(model.HasParam) && !cond.Holds(model.HasSource) && cond.Size() <= plainSize
}

func rises(op *model.Op, around []*model.Op, function *model.Function, summary *model.Summary) bool {
	switch {
	case op.Action == model.Callback:
		return op.Value.Args[0].Root().Kind == model.Param
	case op.Action > model.Callback:
		return false
	case op.Action == model.Announce:
		return op.Level < 2
	case op.Action == model.Get && !op.Has(model.Paired) && op.Has(model.Open) && slices.ContainsFunc(around, changesEntry):
		return handsOut(summary, op.Site) // else it is a store's own look at the entry that it replaces
	case op.Action == model.Evict && isHousekeeping(op, around, summary):
		return false
	case op.Has(model.Open):
		return true
	case op.Has(model.Filled):
		// It has been judged. Private callers may still show that a suspicion is unfounded.
		return op.Level < maxLevel-1 && (!function.Exported || op.Has(model.Supplied) || op.Level == 0)
	}
	return op.Level < maxLevel
}

func changesEntry(op *model.Op) bool { return op.Action == model.Set || op.Action == model.Evict }

func handsOut(summary *model.Summary, site uint64) bool {
	isHit := func(v *model.Value) bool { return v.Mentions(site) }
	return slices.ContainsFunc(summary.Results, isHit) ||
		slices.ContainsFunc(summary.Effects, func(e model.Effect) bool { return isHit(e.Content) })
}

// isHousekeeping reports whether an eviction only drops what a read found expired, or makes room for a Set.
func isHousekeeping(evict *model.Op, around []*model.Op, summary *model.Summary) bool {
	return slices.ContainsFunc(around, func(op *model.Op) bool {
		if op.Key == nil || !op.Key.Is(evict.Key) {
			return false
		}
		if op.Action == model.Set {
			return evict.Has(model.Open) && !op.When.Excludes(evict.When)
		}
		return op.Action == model.Get && len(summary.Results) > 0 && summary.Results[0].Type.Class != model.Bool &&
			handsOut(summary, op.Site) && slices.ContainsFunc(evict.When, func(cond *model.Value) bool { return cond.Mentions(op.Site) })
	})
}
