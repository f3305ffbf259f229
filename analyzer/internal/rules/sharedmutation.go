package rules

import (
	"cmp"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// sharedMutation reports a write through a pointer, slice or map that came out of an in-process cache.
//
//	card, _ := cache.Get(key)
//	card.Title = translated
func (c *checker) sharedMutation() {
	// A callee that writes to a field of its argument is one fault, by however many routes it is called.
	type write struct {
		family   *family.Family
		function string
		memory   uint64
	}
	reported := map[write]bool{}
	for _, sites := range c.Functions {
		for _, site := range sites {
			op := site.Op
			if op.Action != model.Mutate || op.When.Requires(model.FoundAt(op.Site), false) || isGuarded(op) {
				continue
			}
			w, target := write{c.familyOfHit(site, sites), site.Func.Name, op.Value.ID()}, op.Value.String()+op.Name
			if op.Subject != "" {
				w.function, w.memory, target = cmp.Or(op.Name, op.Subject), 0, target+" (in "+op.Subject+")"
			}
			if op.Has(model.Appends) {
				target = "the spare capacity of " + target
			}
			// What is appended to an entry and stored again is the cache's own update.
			isUpdate := op.Has(model.Appends) && slices.ContainsFunc(sites, func(set *family.Site) bool {
				return set.Action == model.Set && set.Family == w.family && set.Op.Modifies()
			})
			if w.family.IsCache() && !holdsOwnState(w.family) && !reported[w] && !isUpdate {
				reported[w] = true
				finding := c.report(report.SharedMutation, site,
					"write to %s changes the value cached under key %q for every later reader; copy it first",
					target, w.family.Key())
				finding.Family, finding.Key = w.family.ID, w.family.Entries[0].Pattern
			}
		}
	}
}

// holdsOwnState reports whether a plain map is filled with objects that its owner makes, to write to them.
func holdsOwnState(f *family.Family) bool {
	return f.Evidence.Has(family.Accumulates) && f.Entries[0].Flags&model.Unnamed != 0
}

// isGuarded reports whether the value has a lock of its own, or the write is a store's own bookkeeping.
func isGuarded(op *model.Op) bool {
	store := op.Store.Root()
	return store.Marked(model.Receiver) && store.Type.Has(model.Wrapper|model.NamesCache) &&
		op.Value.Root().Args[1].Bare().Kind == model.Param ||
		op.Value.Along(func(step *model.Value) bool {
			return step.Type.Has(model.Locked|model.Live) || step.Owner.Has(model.Locked)
		})
}

// familyOfHit finds the family by the lookup, or by the store if the lookup lies too many calls down.
func (c *checker) familyOfHit(mutation *family.Site, around []*family.Site) *family.Family {
	for _, site := range around {
		if site.Action == model.Get && site.Op.Site == mutation.Op.Site {
			return site.Family
		}
	}
	var inStore *family.Family
	pattern := model.ShapeOf(mutation.Op.Value.Root().Args[1]).Pattern()
	for _, f := range c.Families {
		if entry := f.Entries[0]; entry.Store == mutation.Store &&
			(entry.Pattern == pattern || inStore == nil && entry.Pattern == model.Wildcard) {
			inStore = f
		}
	}
	return inStore
}
