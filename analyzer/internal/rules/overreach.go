package rules

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// ignoresEventVersion reports an eviction for an event that carries a version and may come late.
func (c *checker) ignoresEventVersion(evict *family.Site) bool {
	if !isData(evict.Family) {
		return false
	}
	name := arises(evict, func(op *model.Op) string {
		event := op.Key.Find(func(v *model.Value) bool {
			return v.Kind == model.Field && v.Owner.Has(model.Event) && v.Owner.Version != ""
		})
		if event == nil || op.When.Holds(model.Version) || op.Key.Holds(model.Version) {
			return ""
		}
		return model.ShortName(event.Owner.Name) + "." + event.Owner.Version
	})
	if name != "" {
		c.report(report.Invalidation, evict,
			"key %q is evicted whatever %s says, so a late event drops a current entry; evict only an older one",
			evict.Key, name)
	}
	return name != ""
}

// flushForOneRecord reports a store that is cleared because one record changed.
func (c *checker) flushForOneRecord(flush *family.Site) {
	if catalog.MaintenanceWords.In(c.Words.Words(model.ShortName(flush.Func.Name))) {
		return
	}
	around, _ := c.Around(flush)
	isForEvent := flush.Func.TakesEvent && flush.Op.Level <= 1
	for _, f := range c.Families {
		if !isData(f) || !f.Evidence.Has(family.KeyedByID) || !f.Entries[0].SharesStore(&flush.Entry) {
			continue
		}
		if slices.ContainsFunc(around, func(site *family.Site) bool { return site.Action == model.Evict && site.Family == f }) {
			continue // it evicts the record's own key too, so the flush is for something else
		}
		if isForEvent || slices.ContainsFunc(around, func(write *family.Site) bool { return c.promptsFlush(write, flush, f) }) {
			finding := c.report(report.Invalidation, flush, "one record's change clears all of %s; evict only its key, %q",
				model.ShownName(flush.Op.Store), f.Key())
			finding.Family, finding.Key = f.ID, f.Entries[0].Pattern
			return
		}
	}
}

// promptsFlush reports whether a flush answers a write of one of the family's records.
func (c *checker) promptsFlush(write, flush *family.Site, f *family.Family) bool {
	if write.Action != model.Update || write.Op.Pos == flush.Op.Pos || write.Op.When.Excludes(flush.Op.When) ||
		!slices.ContainsFunc(write.Op.Value.Args, namesOneRecord) {
		return false
	}
	// A flush under a further condition on the arguments is for a case that touches other records too.
	isArgument := func(input *model.Value) bool { return !input.Root().Marked(model.Receiver) }
	for _, cond := range flush.Op.When {
		isFurther := cond.Holds(model.HasParam) && !cond.Holds(model.HasSource) && !slices.ContainsFunc(write.Op.When, cond.Is)
		if isFurther && slices.ContainsFunc(model.Inputs(cond), isArgument) {
			return false
		}
	}
	cachesIt := func(other *family.Family) bool { return c.caches(other, write.Op.Subject) }
	return cachesIt(f) || !slices.ContainsFunc(c.Families, cachesIt)
}

func namesOneRecord(input *model.Value) bool {
	root := input.Root()
	return root.Kind == model.Param && !root.Marked(model.Receiver) && !root.Type.Has(model.Handle) &&
		root.Type.Class != model.Slice &&
		(input.Bare().Marked(model.Identity) || input.Type.Class == model.Struct)
}
