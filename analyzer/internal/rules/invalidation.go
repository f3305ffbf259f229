package rules

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// invalidation reports evictions that miss, come too early, are missing, or take too much. This file holds
// the checks on their timing. The others are in eviction.go and evictedvalue.go (it misses), siblings.go (it
// is missing) and overreach.go (it takes too much).
func (c *checker) invalidation() {
	for _, sites := range c.Functions {
		for _, site := range sites {
			switch {
			case site.Action == model.Flush:
				c.flushForOneRecord(site)
			case site.Action == model.Set && c.keepsOldName(site):
			case site.Action == model.Set && isData(site.Family) && !site.Op.Has(model.Flight):
				_ = c.fillInTransaction(site) || c.storesEarly(site)
			case site.Action == model.Evict && site.Family != nil && site.Family.NotCache != family.PlainMap && !c.isExpiry(site):
				_ = c.evictsByGlob(site) || c.evictsAnotherShape(site) || c.evictsByAnotherField(site) ||
					c.evictsAnotherValue(site) || c.evictsEarly(site) || c.ignoresEventVersion(site) || c.leavesPartner(site)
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
	late := c.unansweredChange(evict)
	if late == nil {
		return false
	}
	what := "the write in " + late.Op.Name
	if late.Action == model.Commit {
		what = "the commit"
	}
	c.report(report.Invalidation, evict,
		"key %q is evicted before %s, so a reader can store the old value again; evict after it",
		evict.Key, what)
	return true
}

// unansweredChange returns a write or commit that comes after an eviction or a Set, if neither the function
// nor its callers renew the entry afterwards. Otherwise it returns nil.
func (c *checker) unansweredChange(site *family.Site) *family.Site {
	late := c.changeAfter(site)
	if late == nil || c.isRenewedLater(late, site) ||
		!borneOut(site, func(caller *family.Site) bool { return !c.isRenewedLater(caller, caller) }) {
		return nil
	}
	return late
}

// maxCallsApart is how far an eviction and a write can lie apart, and still be taken for parts of one change.
const maxCallsApart = 4

// changeAfter returns the write or commit that an eviction should have followed, or nil.
func (c *checker) changeAfter(evict *family.Site) *family.Site {
	around, at := c.Around(evict)
	follows := func(site *family.Site) bool {
		return !site.Op.Has(model.Later) && !site.Op.When.Excludes(evict.Op.When)
	}
	// What one callee does in the wrong order is reported there.
	isApart := func(site *family.Site) bool { return site.Op.Pos != evict.Op.Pos }
	written := slices.ContainsFunc(around[:at], func(site *family.Site) bool { return changes(site, evict.Family) && follows(site) })
	for _, site := range around[at+1:] {
		switch {
		case site.Action == model.Begin && written && follows(site):
			return nil // another transaction, for something else
		case site.Action == model.Commit && written && isApart(site) && follows(site):
			return site
		case !changes(site, evict.Family) || !follows(site):
		case !isApart(site):
			written = true
		case !written && concerns(site, evict.Op.Key) && site.Op.Level+evict.Op.Level <= maxCallsApart:
			return site
		}
	}
	return nil
}

// isRenewedLater reports whether the function evicts or replaces the same entries again after from.
func (c *checker) isRenewedLater(from, evict *family.Site) bool {
	around, at := c.Around(from)
	for i, site := range around {
		isLater := i > at && (from != evict || site.Op.Pos != evict.Op.Pos) || site.Op.Has(model.Later)
		if isLater && renews(site, evict) {
			return true
		}
	}
	return false
}

// fillInTransaction reports a Set of what a transaction wrote, before its commit, which may never come.
func (c *checker) fillInTransaction(set *family.Site) bool {
	around, at := c.Around(set)
	written := false
	for _, earlier := range slices.Backward(around[:at]) {
		if earlier.Action == model.Commit && !earlier.Op.When.Excludes(set.Op.When) {
			return false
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
		return false
	}
	if commit := around[at+i]; commit.Action == model.Commit && commit.Op.Pos != set.Op.Pos && !c.isRenewedLater(commit, set) {
		c.report(report.Invalidation, set,
			"key %q is filled inside an open transaction, which may roll back; fill it after the commit",
			set.Key)
		return true
	}
	return false
}

// storesEarly reports a Set of what is then written to the source, where the write may fail.
func (c *checker) storesEarly(set *family.Site) bool {
	if set.Op.Has(model.Paired|model.Later|model.IfAbsent) || !set.Family.Evidence.Has(family.Fills) || set.Family.Evidence.Has(family.Checked) {
		return false
	}
	write := c.unansweredChange(set)
	if write == nil || write.Action != model.Update || !concerns(write, set.Op.Payload()) || !c.caches(set.Family, write.Op.Subject) {
		return false
	}
	c.report(report.Invalidation, set, "key %q is set before the write in %s, which may fail; set it after the write", set.Key, write.Op.Name)
	return true
}
