package rules

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// invalidation reports evictions that miss, come too early, are missing, or take too much. This file holds
// the checks on their timing and reach; eviction.go and siblings.go hold those that compare them with others.
func (c *checker) invalidation() {
	for _, sites := range c.Functions {
		for _, site := range sites {
			switch {
			case site.Action == model.Flush:
				c.flushForOneRecord(site)
			case site.Action == model.Set && c.keepsOldName(site):
			case site.Action == model.Set && isData(site.Family) && !site.Op.Has(model.Flight):
				c.fillInTransaction(site)
			case site.Action == model.Evict && site.Family != nil && site.Family.NotCache != family.PlainMap && !c.isExpiry(site):
				_ = c.evictsAnotherShape(site) || c.evictsByAnotherField(site) || c.evictsAnotherValue(site) || c.evictsEarly(site) ||
					c.ignoresEventVersion(site) ||
					c.leavesPartner(site)
			}
		}
	}
	c.shapesMeeting()
	c.siblingWrites()
}

// isExpiry reports whether an eviction follows a read's own finding that the entry is of no use.
func (c *checker) isExpiry(evict *family.Site) bool {
	around, at := c.Around(evict)
	return slices.ContainsFunc(around[:at], func(get *family.Site) bool {
		return get.Action == model.Get && get.Family == evict.Family && get.Op.Has(model.Paired)
	})
}

// changes reports whether an operation can make one of a family's entries stale. A new record does so only
// to a cache of what was missing.
func changes(write *family.Site, f *family.Family) bool {
	return write.Action == model.Update || write.Action == model.Create && f.Evidence.Has(family.Negative)
}

// caches reports whether a family's key, store or type is named after the subject of a write.
func (c *checker) caches(f *family.Family, subject string) bool {
	if c.nouns[f] == nil {
		c.nouns[f] = map[string]bool{}
		for _, entry := range f.Entries {
			names := []string{entry.Pattern, model.WithoutPackage(entry.Store)}
			for _, t := range entry.Types {
				names = append(names, model.ShortName(t.Name))
			}
			for _, word := range c.Words.Words(strings.Join(names, " ")) {
				c.nouns[f][singular(word)] = true
			}
		}
	}
	words := c.Words.Words(subject)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !c.nouns[f][singular(word)] })
}

// concerns reports whether a write is given something that a key is made from.
func concerns(write *family.Site, key *model.Value) bool {
	return slices.ContainsFunc(model.Inputs(key), func(part *model.Value) bool {
		return !part.Root().Marked(model.Receiver) && slices.ContainsFunc(write.Op.Value.Args, func(input *model.Value) bool {
			return overlap(part, input) || part.Root().Is(input.Root()) && part.Root().Kind == model.Param
		})
	})
}

// renews reports whether an operation removes or replaces entries of the family that site is in.
func renews(other, site *family.Site) bool {
	return other.Action == model.Flush && other.SharesStore(&site.Entry) ||
		(other.Action == model.Evict || other.Action == model.Set && !other.Op.Has(model.Filled)) && other.Family == site.Family
}

// evictsEarly reports an eviction that comes before the write or its commit, with none after. A reader in
// between stores the old value again.
func (c *checker) evictsEarly(evict *family.Site) bool {
	if !isData(evict.Family) || evict.Op.Has(model.Later|model.UnderLock) ||
		evict.Family.Evidence.Has(family.Checked|family.VersionInKey) {
		return false
	}
	late := c.changeAfter(evict)
	if late == nil || !borneOut(evict, func(caller *family.Site) bool { return !c.isRenewedLater(caller, caller) }) {
		return false
	}
	what := "the write in " + late.Op.Name
	if late.Action == model.Commit {
		what = "the commit"
	}
	c.report(
		report.Invalidation,
		evict,
		"key %q is evicted before %s, so a reader can store the old value again; evict after it",
		evict.Key,
		what,
	)
	return true
}

func (c *checker) changeAfter(evict *family.Site) *family.Site {
	around, at := c.Around(evict)
	mayChange := func(write *family.Site) bool {
		return changes(write, evict.Family) && !write.Op.When.Excludes(evict.Op.When)
	}
	isRelated := func(write *family.Site) bool { return mayChange(write) && concerns(write, evict.Op.Key) }
	written := slices.ContainsFunc(around[:at], mayChange) ||
		slices.ContainsFunc(around[at:], func(write *family.Site) bool { return write.Op.Pos == evict.Op.Pos && mayChange(write) })
	var late *family.Site
	for _, site := range around[at+1:] {
		if site.Action < model.Create || site.Action > model.Commit || site.Op.Has(model.Later) ||
			site.Op.When.Excludes(evict.Op.When) {
			continue
		}
		if site.Action == model.Begin && written {
			break // another transaction, for something else
		}
		// What one callee does in the wrong order is reported there.
		if (site.Action == model.Commit && written && late == nil || !written && isRelated(site)) && site.Op.Pos != evict.Op.Pos {
			late = site
			break
		}
		written = written || isRelated(site)
	}
	if late == nil || c.isRenewedLater(late, evict) {
		return nil
	}
	return late
}

func (c *checker) isRenewedLater(from, evict *family.Site) bool {
	around, at := c.Around(from)
	return slices.ContainsFunc(around[at+1:], func(site *family.Site) bool {
		return renews(site, evict) && (from != evict || site.Op.Pos != evict.Op.Pos)
	}) ||
		slices.ContainsFunc(around, func(site *family.Site) bool { return renews(site, evict) && site.Op.Has(model.Later) })
}

// fillInTransaction reports a Set of what a transaction wrote, before its commit, which may never come.
func (c *checker) fillInTransaction(set *family.Site) {
	around, at := c.Around(set)
	written := false
	for _, earlier := range slices.Backward(around[:at]) {
		if earlier.Action == model.Commit && !earlier.Op.When.Excludes(set.Op.When) {
			return
		}
		if earlier.Action == model.Begin {
			break
		}
		written = written || (earlier.Action == model.Update || earlier.Action == model.Create) && concerns(earlier, set.Op.Key)
	}
	i := slices.IndexFunc(around[at:], func(site *family.Site) bool {
		return (site.Action == model.Begin || site.Action == model.Commit) && !site.Op.When.Excludes(set.Op.When)
	})
	if i < 0 || !written || set.Op.Has(model.Later) {
		return
	}
	if commit := around[at+i]; commit.Action == model.Commit && commit.Op.Pos != set.Op.Pos && !c.isRenewedLater(commit, set) {
		c.report(
			report.Invalidation,
			set,
			"key %q is filled inside an open transaction, which may roll back; fill it after the commit",
			set.Key,
		)
	}
}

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
		c.report(
			report.Invalidation,
			evict,
			"key %q is evicted whatever %s says, so a late event drops a current entry; evict only an older one",
			evict.Key,
			name,
		)
	}
	return name != ""
}

// flushForOneRecord reports a store that is cleared because one record changed.
func (c *checker) flushForOneRecord(flush *family.Site) {
	if catalog.MaintenanceWords.In(c.Words.Words(model.ShortName(flush.Func.Name))) {
		return
	}
	around, _ := c.Around(flush)
	for _, f := range c.Families {
		entry := f.Entries[0]
		if !isData(f) || !entry.SharesStore(&flush.Entry) || !f.Evidence.Has(family.KeyedByID) {
			continue
		}
		changesOne := func(write *family.Site) bool {
			cachesIt := func(other *family.Family) bool { return c.caches(other, write.Op.Subject) }
			isSpecialCase := slices.ContainsFunc(flush.Op.When, func(cond *model.Value) bool {
				return !cond.Holds(model.HasSource) && cond.Holds(model.HasParam) && !slices.ContainsFunc(write.Op.When, cond.Is) &&
					slices.ContainsFunc(model.Inputs(cond), func(input *model.Value) bool { return !input.Root().Marked(model.Receiver) })
			})
			return !isSpecialCase && write.Op.Pos != flush.Op.Pos && !write.Op.When.Excludes(flush.Op.When) &&
				slices.ContainsFunc(write.Op.Value.Args, namesOneRecord) &&
				(cachesIt(f) || !slices.ContainsFunc(c.Families, cachesIt))
		}
		if flush.Func.TakesEvent && flush.Op.Level <= 1 ||
			slices.ContainsFunc(around, func(write *family.Site) bool { return write.Action == model.Update && changesOne(write) }) {
			finding := c.report(
				report.Invalidation,
				flush,
				"one record's change clears all of %s; evict only its key, %q",
				model.ShownName(flush.Op.Store),
				f.Key(),
			)
			finding.Family, finding.Key = f.ID, entry.Pattern
			return
		}
	}
}

func namesOneRecord(input *model.Value) bool {
	root := input.Root()
	return root.Kind == model.Param && !root.Marked(model.Receiver) && !root.Type.Has(model.Handle) &&
		root.Type.Class != model.Slice &&
		(input.Bare().Marked(model.Identity) || input.Type.Class == model.Struct)
}
