package rules

import (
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
	for _, sites := range c.Functions {
		reported := map[uint64]bool{} // by the memory that is written
		for _, site := range sites {
			op := site.Op
			if op.Action != model.Mutate || reported[op.Value.ID()] || op.When.Requires(model.FoundAt(op.Site), false) || isGuarded(op) {
				continue
			}
			if f := c.familyOfHit(site, sites); f.IsCache() {
				reported[op.Value.ID()] = true
				finding := c.report(report.SharedMutation, site, "write to %s%s changes the value cached under key %q for every later reader; copy it first",
					op.Value, op.Name, model.ShapeOf(op.Value.Root().Args[1]).Brief())
				finding.Family, finding.Key = f.ID, f.Entries[0].Pattern
			}
		}
	}
}

// isGuarded reports whether the value has a lock of its own, or the write is a store's own bookkeeping.
func isGuarded(op *model.Op) bool {
	store := op.Store.Root()
	return store.Marked(model.Receiver) && store.Type.Has(model.Wrapper|model.NamesCache) && op.Value.Root().Args[1].Bare().Kind == model.Param ||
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
	if i := slices.IndexFunc(c.Families, func(f *family.Family) bool { return f.Entries[0].Store == mutation.Store }); i >= 0 {
		return c.Families[i]
	}
	return nil
}
