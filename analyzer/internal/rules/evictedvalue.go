package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// evictsAnotherValue reports an eviction whose key has the stored shape, and a part that cannot equal the
// stored one: of another type or letter case, another kind of id, or a name that was just changed.
//
//	cache.Get(key(orgID, userID))
//	cache.Delete(key(userID, orgID))
func (c *checker) evictsAnotherValue(evict *family.Site) bool {
	around, _ := c.Around(evict)
	if !isData(evict.Family) || !evict.Op.Defines() || slices.ContainsFunc(around, func(other *family.Site) bool {
		return other.Action == model.Evict && other.Family == evict.Family && !other.Op.Key.Is(evict.Op.Key)
	}) {
		return false
	}
	stored, known := c.stored[evict.Family]
	if !known {
		stored = slices.DeleteFunc(
			slices.Clone(evict.Family.Sites),
			func(site *family.Site) bool { return site.Action == model.Evict || !site.Op.Defines() },
		)
		c.stored[evict.Family] = stored
	}
	if len(stored) > 0 && !slices.ContainsFunc(stored, func(site *family.Site) bool { return !isShuffled(evict.Op.Key, site.Op.Key) }) {
		c.report(report.Invalidation, evict, missesStoredKey, evict.Key, stored[0].Func.Name, stored[0].Key)
		return true
	}
	for i, hole := range holes(evict.Op.Key) {
		problem := ""
		for _, site := range stored {
			others := holes(site.Op.Key)
			if problem = ""; len(others) == len(holes(evict.Op.Key)) {
				problem = c.mismatch(evict, hole, others[i], site)
			}
			if problem == "" {
				break
			}
		}
		if problem != "" {
			c.report(report.Invalidation, evict, "eviction of key %q misses the stored entry: %s", evict.Key, problem)
			return true
		}
	}
	return false
}

// isShuffled reports whether two keys have parts of the same names, in another order.
func isShuffled(a, b *model.Value) bool {
	names := func(key *model.Value) (names []string) {
		for _, hole := range holes(key) {
			names = append(names, strings.ToLower(model.ShortName(hole.String())))
		}
		return names
	}
	x, y := names(a), names(b)
	return !slices.Equal(x, y) && slices.Equal(slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y)))
}

func holes(key *model.Value) []*model.Value {
	var values []*model.Value
	for _, part := range model.ShapeOf(key).All() {
		if part.Kind == model.HolePart {
			values = append(values, part.Value)
		}
	}
	return values
}

func (c *checker) mismatch(evict *family.Site, evicted, stored *model.Value, at *family.Site) string {
	const remedy = "; build both with one function"
	evictedKey, storedKey := evict.Op.Key.Type, at.Op.Key.Type
	isNumeric := evictedKey.Class == model.Number || storedKey.Class == model.Number
	switch {
	case evicted.Marked(model.NewName):
		return fmt.Sprintf("%s is the record's new name; evict the one that it had before", evicted)
	case isNumeric && evictedKey.Concrete() && storedKey.Concrete() && evictedKey.Name != storedKey.Name:
		return fmt.Sprintf("it is of type %s, and the key in %s of type %s"+remedy, evictedKey.Name, at.Func.Name, storedKey.Name)
	case stored.Marked(model.Folded) && !evicted.Marked(model.Folded) && evicted.Kind == model.Param && evict.Func.Exported:
		return fmt.Sprintf("%s changes the letter case of %s, and this does not"+remedy, at.Func.Name, stored)
	}
	// The id that the entry is stored under is at hand, and another was taken.
	want, got := c.idOf(stored), c.idOf(evicted)
	around, _ := c.Around(evict)
	if want != "" && got != "" && want != got && slices.ContainsFunc(around, func(write *family.Site) bool {
		return write.Action == model.Update &&
			slices.ContainsFunc(write.Op.Value.Args, func(input *model.Value) bool { return c.idOf(input) == want })
	}) {
		return fmt.Sprintf("it has %s where %s has %s; use the same id", evicted, at.Func.Name, stored)
	}
	return ""
}

// idOf returns "user" for a parameter or field such as userID, else "".
func (c *checker) idOf(v *model.Value) string {
	if words := c.Words.Words(v.Bare().Text); v.IsInput() && len(words) == 2 && words[1] == "id" {
		return words[0]
	}
	return ""
}
