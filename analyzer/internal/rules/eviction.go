package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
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
	around, _ := c.Around(evict)
	if !model.WordedPattern(evict.Pattern) &&
		slices.ContainsFunc(
			around,
			func(site *family.Site) bool { return site.Action == model.Evict && site.Family != evict.Family },
		) {
		return false
	}
	stored := c.intendedBy(&evict.Entry)
	if stored == nil || model.ShapeOf(evict.Op.Key).Unresolved() != "" ||
		!model.WordedPattern(evict.Pattern) && !evict.Evidence.Has(family.KeyedByID) ||
		!borneOut(evict, func(caller *family.Site) bool { return caller.Family == evict.Family }) {
		return false
	}
	c.report(report.Invalidation, evict, missesStoredKey, evict.Key, stored.Function, stored.Key)
	return true
}

const missesStoredKey = "eviction of key %q misses the entry that %s stores under %q; build both with one function"

// evictsByGlob reports a wildcard in a key that a library takes literally.
//
//	rdb.Del(ctx, "articles:*")
func (c *checker) evictsByGlob(evict *family.Site) bool {
	op := evict.Op
	if !op.Defines() || !op.Has(model.Remote) || !catalog.IsLibraryName(op.Library) || !strings.HasSuffix(evict.Pattern, "*") ||
		evict.Family.Has(model.Set) || evict.Family.Has(model.Get) {
		return false
	}
	c.report(report.Invalidation, evict, "eviction of key %q takes the * literally; scan for the keys, or put a generation in them", evict.Key)
	return true
}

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
		c.reportAtImport(
			report.Invalidation,
			c.Family(stored.ID()),
			evict,
			fmt.Sprintf("in %s, "+missesStoredKey, evict.Function, evict.Key, stored.Function, stored.Key),
		)
	}
}

// intendedBy returns the entry that an eviction was meant for, if it can hit none.
func (c *checker) intendedBy(evict *family.Entry) *family.Entry {
	// The search reads whole families, so evictions that are alike share its answer.
	alike := fmt.Sprintf("%q %q %q %q %q %d", evict.Package, evict.Function, evict.Store, evict.Class, evict.Pattern, evict.Flags)
	if _, known := c.intended[alike]; !known {
		c.intended[alike] = c.findIntended(evict)
	}
	return c.intended[alike]
}

func (c *checker) findIntended(evict *family.Entry) *family.Entry {
	stored := func(f *family.Family) *family.Entry {
		isStored := func(e *family.Entry) bool { return e.Action != model.Evict && e.SharesStore(evict) }
		if i := slices.IndexFunc(f.Entries, isStored); i >= 0 {
			return f.Entries[i]
		}
		return nil
	}
	if strings.Contains(evict.Pattern, "*") || stored(c.Family(evict.ID())) != nil {
		return nil
	}
	var intended *family.Entry
	for _, f := range c.resembling(evict.Pattern) {
		// If another package evicts it properly, this eviction may be for entries that are out of view.
		isEvicted := slices.ContainsFunc(f.Entries, func(e *family.Entry) bool {
			return e.Action == model.Evict &&
				(e.Function == evict.Function || e.Package != evict.Package && !c.differInScope(e.Pattern, evict.Pattern))
		})
		if entry := stored(f); entry != nil && isData(f) && !isEvicted && entry.Flags&model.Flight == 0 && intended == nil {
			intended = entry
		}
	}
	if intended == nil || slices.ContainsFunc(c.Families, func(f *family.Family) bool { return mayHit(evict, stored(f)) }) {
		return nil
	}
	return intended
}

// differInScope reports whether one of two patterns spells a scope and the other does not.
func (c *checker) differInScope(a, b string) bool {
	return (c.Words.Scope(c.Words.Words(a)) == "") != (c.Words.Scope(c.Words.Words(b)) == "")
}

func mayHit(evict, stored *family.Entry) bool {
	return stored != nil &&
		(stored.Pattern == evict.Pattern || !stored.Evidence.Has(family.KeyedByID) && spells(stored.Pattern, evict.Pattern) ||
			spells(evict.Pattern, stored.Pattern) && model.WordedPattern(evict.Pattern))
}

// spells reports whether a pattern, with one word or one dynamic part in each of its holes, gives another.
func spells(pattern, other string) bool {
	// Most pairs differ at one end, and are not worth a regular expression.
	prefix, _, _ := strings.Cut(pattern, model.Wildcard)
	if !strings.HasPrefix(other, prefix) {
		return false
	}
	literals := strings.Split(pattern, model.Wildcard)
	if !strings.HasSuffix(other, literals[len(literals)-1]) {
		return false
	}
	for i, literal := range literals {
		literals[i] = regexp.QuoteMeta(literal)
	}
	matched, err := regexp.MatchString(`^`+strings.Join(literals, `(?:\{\}|[\w.-]*)`)+`$`, other)
	return err != nil || matched || pattern == model.Wildcard
}

var segment = regexp.MustCompile(`\{\}|[\pL\pN]+`)

// resembling returns the families whose patterns differ from one as a slip would make them: in separators,
// letter case or a plural, in the order of their parts, or by one part.
func (c *checker) resembling(pattern string) []*family.Family {
	if c.bySpelling == nil {
		c.bySpelling = map[string][]*family.Family{}
		for _, f := range c.Families {
			whole, shorter := spellings(f.Entries[0].Pattern)
			c.bySpelling["="+whole] = append(c.bySpelling["="+whole], f)
			if strings.Count(whole, model.Wildcard) == 1 && f.Evidence.Has(family.KeyedByID) {
				shorter = append(shorter, model.Wildcard) // the bare id
			}
			for _, spelling := range shorter {
				c.bySpelling[spelling] = append(c.bySpelling[spelling], f)
			}
		}
	}
	whole, shorter := spellings(pattern)
	similar := slices.Concat(c.bySpelling["="+whole], c.bySpelling[whole])
	for _, spelling := range shorter {
		similar = append(similar, c.bySpelling["="+spelling]...)
	}
	return similar
}

// spellings returns a pattern's segments in a normal form, and each way to leave one of them out.
func spellings(pattern string) (whole string, shorter []string) {
	segments := segment.FindAllString(strings.ToLower(pattern), maxSegments)
	for i := range segments {
		segments[i] = singular(segments[i])
	}
	slices.Sort(segments)
	for i := range segments {
		if len(segments) > 2 {
			shorter = append(shorter, strings.Join(slices.Delete(slices.Clone(segments), i, i+1), " "))
		}
	}
	return strings.Join(segments, " "), shorter
}

const maxSegments = 24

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
	c.report(report.Invalidation, evict,
		"eviction of key %q is fed from %s, but %s stores it from %s; build both with one function",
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
		if v := part.Value.Bare(); v.Kind == model.Field && v.Owner != nil && !v.Root().Marked(model.Receiver) &&
			!v.Owner.Has(model.Wrapper) {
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
