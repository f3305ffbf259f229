package flow

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// pair joins each Set to the Get whose miss leads to it.
func (f *frame) pair(function *model.Function) {
	served, answers := f.servedHits(), function.Results
	if function.ReturnsError {
		answers = answers[:len(answers)-1]
	}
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
			if slices.ContainsFunc(answers, func(v *model.Value) bool { return fallsBack(v, op.Site) }) {
				op.Flags |= model.FallsBack
			}
			if op.Key.Kind == model.Param && slices.ContainsFunc(answers, func(v *model.Value) bool { return loadsByKey(v, op) }) {
				op.Flags |= model.KeyIsID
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
	return result.Kind == model.If && result.Args[0].Mentions(site) &&
		slices.ContainsFunc(result.Alternatives(), func(v *model.Value) bool { return v.Holds(model.HasSource) && !v.Mentions(site) })
}

// loadsByKey reports whether a miss is answered by asking the source for the very key.
func loadsByKey(result *model.Value, get *model.Op) bool {
	return fallsBack(result, get.Site) && !result.Holds(model.HasPending) && slices.ContainsFunc(result.Origins(get.Site), func(origin *model.Value) bool {
		return origin.Kind == model.Source && origin.Type.Class == model.Struct && slices.ContainsFunc(model.Inputs(origin), get.Key.Is)
	})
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

// sameKey allows a key made from what was loaded. One that is random or made from another call names another entry.
func sameKey(get, set *model.Op) bool {
	if get.Key.Is(set.Key) || set.Site == get.Site {
		return true
	}
	if set.Key.Holds(model.HasRandom) && !get.Key.Holds(model.HasRandom) {
		return false
	}
	// Nothing else says that a plain map is a cache, so a key of the same shape is too little.
	if set.Has(model.Unnamed) && !set.Key.Holds(model.HasSource) && !slices.EqualFunc(model.Inputs(get.Key), model.Inputs(set.Key), (*model.Value).Is) {
		return false
	}
	loads := set.Value.Origins(get.Site)
	isForeign := func(origin *model.Value) bool {
		return origin.Kind == model.Source && !slices.ContainsFunc(loads, func(load *model.Value) bool { return load.Text == origin.Text }) &&
			get.Key.Find(origin.Is) == nil
	}
	return !slices.ContainsFunc(set.Key.Origins(get.Site), isForeign) && model.ShapeOf(get.Key).Pattern() == model.ShapeOf(set.Key).Pattern()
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
