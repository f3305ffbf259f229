package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// evictsAnotherShape reports an eviction of a key that nothing stores, next to a similar one that is stored.
//
//	cache.Set("article:public:"+id, card)
//	cache.Delete("articles:public:" + id)
func (c *checker) evictsAnotherShape(evict *family.Site) bool {
	if !evict.Op.Defines() {
		return false
	}
	stored := c.intendedBy(&evict.Entry)
	if stored == nil || model.ShapeOf(evict.Op.Key).Unresolved() != "" || !model.WordedPattern(evict.Pattern) && !evict.Evidence.Has(family.KeyedByID) ||
		!borneOut(evict, func(caller *family.Site) bool { return caller.Family == evict.Family }) {
		return false
	}
	c.report(report.Invalidation, evict, missesStoredKey, evict.Key, stored.Function, stored.Key)
	return true
}

const missesStoredKey = "eviction of key %q misses the entry that %s stores under %q; build both with one function"

// shapesMeeting reports such an eviction where its package and the storing one first meet.
func (c *checker) shapesMeeting() {
	for _, f := range c.Families {
		evict := f.Entries[0]
		if evict.Action != model.Evict || !model.WordedPattern(evict.Pattern) || c.importOf(evict.Package) == nil {
			continue
		}
		stored := c.intendedBy(evict)
		if stored == nil || c.importOf(evict.Package, stored.Package) != nil {
			continue
		}
		c.reportAtImport(report.Invalidation, c.Family(stored.ID()), evict, fmt.Sprintf("in %s, "+missesStoredKey, evict.Function, evict.Key, stored.Function, stored.Key))
	}
}

// intendedBy returns the entry that an eviction was meant for, if it can hit none.
func (c *checker) intendedBy(evict *family.Entry) *family.Entry {
	if strings.Contains(evict.Pattern, "*") {
		return nil
	}
	var intended *family.Entry
	for _, f := range c.Families {
		i := slices.IndexFunc(f.Entries, func(e *family.Entry) bool { return e.Action != model.Evict && e.SharesStore(evict) })
		if i < 0 {
			continue
		}
		stored := f.Entries[i]
		if spells(stored.Pattern, evict.Pattern) && stored.Evidence&family.KeyedByID == 0 || spells(evict.Pattern, stored.Pattern) && model.WordedPattern(evict.Pattern) || stored.Pattern == evict.Pattern {
			return nil
		}
		if intended == nil && isData(f) && !f.Has(model.Evict) && stored.Flags&model.Flight == 0 && resembles(evict.Pattern, stored.Pattern) {
			intended = stored
		}
	}
	return intended
}

// spells reports whether a pattern, with one word or one dynamic part in each of its holes, gives another.
func spells(pattern, other string) bool {
	literals := strings.Split(pattern, model.Wildcard)
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	matched, err := regexp.MatchString(`^`+strings.Join(literals, `(?:\{\}|[\w.-]*)`)+`$`, other)
	return err != nil || matched || pattern == model.Wildcard
}

var segment = regexp.MustCompile(`\{\}|[\pL\pN]+`)

// resembles reports whether two patterns differ as a slip would make them: in separators, letter case or a
// plural, in the order of their parts, or by one part.
func resembles(evicted, stored string) bool {
	segments := func(pattern string) []string {
		all := segment.FindAllString(strings.ToLower(pattern), -1)
		for i := range all {
			all[i] = singular(all[i])
		}
		slices.Sort(all)
		return all
	}
	a, b := segments(evicted), segments(stored)
	if evicted == model.Wildcard {
		return strings.Count(stored, model.Wildcard) == 1
	}
	if len(a) > len(b) {
		a, b = b, a
	}
	for i := range b {
		if len(a)+1 == len(b) && len(a) > 1 && slices.Equal(a, slices.Delete(slices.Clone(b), i, i+1)) {
			return true
		}
	}
	return slices.Equal(a, b)
}

// evictsByAnotherField reports an eviction whose key has the stored shape but is fed from another field.
//
//	cache.Set(key(a.ID), card)
//	cache.Delete(key(a.Slug))
func (c *checker) evictsByAnotherField(evict *family.Site) bool {
	fields := feedingFields(evict.Op.Key)
	if !evict.Family.IsCache() || len(fields) == 0 || evict.Op.From != nil && len(feedingFields(evict.Op.From.Key)) > 0 {
		return false
	}
	var stored *family.Site
	for _, site := range evict.Family.Sites {
		others := feedingFields(site.Op.Key)
		switch {
		case site.Action == model.Evict:
			if site.Func == evict.Func && len(others) > 0 && !slices.Equal(others, fields) {
				return false // it evicts under each of the record's names
			}
		case slices.Equal(others, fields):
			return false
		case len(others) == 0 && len(site.Callers) == 0 && site.Action == model.Set:
			return false // its callers may pass that very field
		case site.Action == model.Set && sameOwners(others, fields):
			stored = site
		}
	}
	if stored == nil {
		return false
	}
	c.report(report.Invalidation, evict, "eviction of key %q is fed from %s, but %s stores it from %s; build both with one function",
		evict.Key, strings.Join(fields, " and "), stored.Func.Name, strings.Join(feedingFields(stored.Op.Key), " and "))
	return true
}

// feedingFields returns the record fields, as "Type.Field", that a key spells.
func feedingFields(key *model.Value) []string {
	var fields []string
	for _, part := range model.ShapeOf(key).All() {
		if part.Kind != model.HolePart {
			continue
		}
		if v := part.Value.Bare(); v.Kind == model.Field && v.Owner != nil && !v.Root().Marked(model.Receiver) && !v.Owner.Has(model.Wrapper) {
			fields = append(fields, fieldName(v))
		}
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func sameOwners(a, b []string) bool {
	owner := func(field string) string { name, _, _ := strings.Cut(field, "."); return name }
	return len(a) > 0 && !slices.ContainsFunc(slices.Concat(a, b), func(field string) bool { return owner(field) != owner(a[0]) })
}
