package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// leavesPartner reports an eviction of one of two entries that are written together. It holds for logins
// too, where the entry left behind keeps a session alive.
func (c *checker) leavesPartner(evict *family.Site) bool {
	around, _ := c.Around(evict)
	isAccessor := evict.Op.Defines() &&
		!does(around, model.Update)
	if isAccessor || evict.Op.Level > 1 {
		return false
	}
	for _, entry := range evict.Family.Entries {
		for _, id := range entry.Partners {
			leaves := func(site *family.Site) bool { return !c.touches(site, id) }
			if partner := c.Family(id); partner != nil && leaves(evict) && borneOut(evict, leaves) && !c.judgedBelow(evict) {
				c.report(report.Invalidation, evict,
					"key %q is evicted but not %s, which %s writes with it; evict both",
					evict.Key, describePartner(evict, partner), entry.Function)
				return true
			}
		}
	}
	return false
}

func describePartner(evict *family.Site, partner *family.Family) string {
	if entry := partner.Entries[0]; entry.Pattern == evict.Pattern {
		return "its copy in " + entry.Store
	}
	return strconv.Quote(partner.Key())
}

// keepsOldName reports a second index that gains a record's current name, while the record that it replaces
// is in hand, and that nothing ever removes from. After a rename the old name still resolves.
//
//	old := byID[r.ID]
//	byID[r.ID], byName[r.Name] = r, r.ID
func (c *checker) keepsOldName(index *family.Site) bool {
	name := index.Op.Key.Find(func(v *model.Value) bool { return v.Kind == model.Field })
	if name == nil || !index.Op.Defines() || index.Op.Has(model.Filled) || !catalog.RenamableWords.Ends(c.Words.Words(name.Text)) {
		return false
	}
	around, _ := c.Around(index)
	replaces := func(primary *family.Site) bool {
		return primary.Action == model.Set && primary.Family != index.Family && isData(primary.Family) &&
			primary.Evidence.Has(family.KeyedByID) &&
			primary.Op.Payload().Is(name.Args[0]) &&
			slices.ContainsFunc(around, func(get *family.Site) bool {
				return get.Action == model.Get && get.Family == primary.Family && get.Op.Key.Is(primary.Op.Key)
			})
	}
	if index.Family.Has(model.Evict) || !slices.ContainsFunc(around, replaces) {
		return false
	}
	c.report(report.Invalidation, index,
		"key %q is added for the record's current %s, but its former one is never evicted; evict that when it differs",
		index.Key, name.Text)
	return true
}

// judgedBelow reports whether a finding already stands on this operation in a function that site's calls.
func (c *checker) judgedBelow(site *family.Site) bool {
	return site.Op.From != nil && slices.ContainsFunc(c.findings, func(f *Finding) bool {
		return f.Rule == report.Invalidation && f.Site != nil && f.Site.Op == site.Op.From.Original
	})
}

// touches reports whether the function around site evicts, replaces or flushes entries of a family.
func (c *checker) touches(site *family.Site, id string) bool {
	around, _ := c.Around(site)
	entry := c.Family(id)
	return entry == nil || slices.ContainsFunc(around, func(other *family.Site) bool {
		if other.Action == model.Announce {
			return true // whoever hears of it may evict
		}
		if other.Action == model.Flush || other.Action == model.Evict && (other.Family == nil || isWholesale(other)) {
			return other.SharesStore(entry.Entries[0])
		}
		return other.Family == entry && (other.Action == model.Evict || other.Action == model.Set && !other.Op.Has(model.Filled))
	})
}

// isWholesale reports whether an eviction is by pattern, or of keys that the store itself listed.
func isWholesale(evict *family.Site) bool {
	return strings.Contains(evict.Pattern, "*") ||
		!model.WordedPattern(evict.Pattern) && !evict.Family.Has(model.Set) && !evict.Family.Has(model.Get)
}

// A habit is a write of one subject that is followed by an eviction.
type habit struct{ write, evict *family.Site }

// siblingWrites reports a write that evicts nothing where its sibling, on the same table or entity, does.
func (c *checker) siblingWrites() {
	habits := c.habits()
	reported := map[*model.Op]bool{}
	for _, sites := range c.Functions {
		for _, write := range sites {
			if write.Op.From != nil && reported[write.Op.From.Original] {
				reported[write.Op] = true
				continue
			}
			for _, h := range habits[write.Op.Subject] {
				if !c.breaks(write, h) || slices.ContainsFunc(sites, func(other *family.Site) bool { return reported[other.Op] }) {
					continue
				}
				reported[write.Op] = true
				finding := c.report(report.Invalidation, write,
					"write to %s evicts nothing, though %s evicts key %q after its own; evict it here too",
					write.Op.Subject, h.write.Func.Name, h.evict.Key)
				finding.Family, finding.Key = h.evict.Family.ID, h.evict.Pattern
			}
		}
	}
}

func (c *checker) habits() map[string][]habit {
	habits := map[string][]habit{}
	for _, sites := range c.Functions {
		var last *family.Site
		for _, site := range sites {
			if site.Action == model.Update || site.Action == model.Create {
				last = site
			}
			f := site.Family
			if last == nil || !c.keepsInStep(site, last) {
				continue
			}
			if !slices.ContainsFunc(habits[last.Op.Subject], func(h habit) bool {
				return h.evict.Family == f && receiver(h.write.Function) == receiver(last.Function)
			}) {
				habits[last.Op.Subject] = append(habits[last.Op.Subject], habit{last, site})
			}
		}
	}
	return habits
}

// keepsInStep reports whether an eviction or a Set is there because of the write before it, in a family that
// has nothing else to keep it current.
func (c *checker) keepsInStep(site, write *family.Site) bool {
	f := site.Family
	if !isData(f) || !f.Has(model.Get) || f.Evidence.Has(family.Checked|family.VersionInKey|family.Windowed) {
		return false
	}
	sideBySide := write.Op.Level <= 1 && site.Op.Level <= 1 && site.Op.Pos != write.Op.Pos
	return sideBySide && renews(site, site) && changes(write, f) && c.caches(f, write.Op.Subject) &&
		concerns(write, site.Op.Key) && !site.Op.When.Excludes(write.Op.When)
}

func (c *checker) breaks(write *family.Site, h habit) bool {
	// Only in the sibling's own layer: below it the cache is out of reach, and above it already dealt with.
	if !changes(write, h.evict.Family) || receiver(write.Function) != receiver(h.write.Function) || write.Op.Level != h.write.Op.Level {
		return false
	}
	if write.Func.Name == h.write.Func.Name {
		return write.Func == h.write.Func && c.bypasses(write, h)
	}
	// It may keep another family of the same subject in step, and have no effect on this one.
	if around, _ := c.Around(write); slices.ContainsFunc(around, func(site *family.Site) bool {
		return isData(site.Family) && renews(site, site) && c.caches(site.Family, write.Op.Subject)
	}) {
		return false
	}
	leaves := func(site *family.Site) bool { return !c.touches(site, h.evict.Family.ID) }
	return leaves(write) && !anyCaller(write, func(caller *family.Site) bool { return !leaves(caller) })
}

// bypasses reports whether a write lies on a branch that reaches none of its own function's evictions.
func (c *checker) bypasses(write *family.Site, h habit) bool {
	around, _ := c.Around(write)
	return len(write.Callers) == 0 && concerns(write, h.evict.Op.Key) && !slices.ContainsFunc(around, func(site *family.Site) bool {
		return (renews(site, site) || site.Action == model.Announce) && !site.Op.When.Excludes(write.Op.When)
	})
}

func anyCaller(site *family.Site, test func(*family.Site) bool) bool {
	return slices.ContainsFunc(site.Callers, func(caller *family.Site) bool { return test(caller) || anyCaller(caller, test) })
}
