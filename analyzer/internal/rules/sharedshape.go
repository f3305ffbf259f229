package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// maxCompared bounds the pairs compared in a family with very many operations.
const maxCompared = 200

// sharedShape is the part of keycollision that compares operations: one key shape in one store that serves
// two purposes. Two operations are compared in the first package that sees both.
func (c *checker) sharedShape(f *family.Family) {
	if slices.ContainsFunc(f.Entries, func(e *family.Entry) bool { return e.Action == model.Get && len(e.Types) > 1 }) {
		return // a reader expects several types
	}
	entries := slices.DeleteFunc(slices.Clone(f.Entries), func(e *family.Entry) bool { return len(e.Types) == 0 && e.Loader == "" })
	entries = entries[:min(len(entries), maxCompared)]
	for i, b := range entries {
		for _, a := range entries[:i] {
			problem := c.conflict(a, b)
			if problem == "" {
				continue
			}
			if at := slices.IndexFunc(f.Sites, func(site *family.Site) bool { return &site.Entry == b }); at >= 0 {
				if !c.seenTogether(f, a, b) {
					c.report(report.KeyCollision, f.Sites[at], "%s", problem)
				}
			} else if c.importOf(a.Package, b.Package) == nil {
				c.reportAtImport(report.KeyCollision, f, b, problem)
			}
			return
		}
	}
}

// seenTogether reports whether b only repeats, one call further up, an entry that an import compared with a.
func (c *checker) seenTogether(f *family.Family, a, b *family.Entry) bool {
	return slices.ContainsFunc(f.Entries, func(earlier *family.Entry) bool {
		return earlier.Package != b.Package && c.conflict(a, earlier) != "" && c.importOf(a.Package, earlier.Package) != nil
	})
}

func (c *checker) importOf(packages ...string) *Import {
	for i, imported := range c.imports {
		if !slices.ContainsFunc(packages, func(path string) bool { return !imported.Packages[path] }) {
			return &c.imports[i]
		}
	}
	return nil
}

// reportAtImport reports two packages that know nothing of each other, where they first meet.
func (c *checker) reportAtImport(rule report.Rule, f *family.Family, entry *family.Entry, message string) {
	if imported := c.importOf(entry.Package); imported != nil {
		c.findings = append(c.findings, &Finding{Finding: report.Finding{
			Rule: rule, Pos: imported.Pos, Message: message, Key: entry.Pattern, Family: f.ID,
		}})
	}
}

func (c *checker) conflict(a, b *family.Entry) string {
	if (a.Evidence | b.Evidence).Has(family.UnresolvedKey) {
		return "" // they may differ in that part
	}
	if a.Exact != b.Exact || a.Evidence.Has(family.Discriminated) && receiver(a.Function) != receiver(b.Function) ||
		a.Action != model.Set && b.Action != model.Set ||
		!model.WordedPattern(a.Exact) && a.Key != b.Key && !(a.Evidence&b.Evidence).Has(family.KeyedByID) ||
		!model.WordedPattern(a.Exact) && !c.sameKindOfID(a.Key, b.Key) {
		return ""
	}
	if len(a.Types) > 0 && len(b.Types) > 0 && differ(a.Types[0], b.Types[0], (a.Flags|b.Flags)&model.Serialises != 0) {
		return fmt.Sprintf("key %q %s %s in %s and %s %s in %s; give each type a key of its own",
			b.Key, holdsOrReads(a), typeName(a.Types[0]), a.Function, holdsOrReads(b), typeName(b.Types[0]), b.Function)
	}
	if (a.Evidence & b.Evidence).Has(family.Fills) && !(a.Evidence | b.Evidence).Has(family.Relayed) && a.Function != b.Function &&
		c.loadDifferentThings(a.Loader, b.Loader) {
		return fmt.Sprintf(
			"key %q is filled by %s in %s and by %s in %s; give each a prefix of its own",
			b.Key,
			a.Loader,
			a.Function,
			b.Loader,
			b.Function,
		)
	}
	return ""
}

// sameKindOfID reports whether two bare keys can be equal: an id and an address never are.
func (c *checker) sameKindOfID(a, b string) bool {
	wordsA, wordsB := c.Words.Words(a), c.Words.Words(b)
	return len(wordsA) > 0 && len(wordsB) > 0 && singular(wordsA[len(wordsA)-1]) == singular(wordsB[len(wordsB)-1]) &&
		!slices.Contains(wordsA, "key")
}

// receiver drops the last name from "pkg.Type.Method".
func receiver(function string) string { return function[:strings.LastIndexByte(function, '.')+1] }

func singular(word string) string { return strings.TrimSuffix(word, "s") }

func holdsOrReads(e *family.Entry) string {
	if e.Action == model.Get {
		return "is read as"
	}
	return "holds"
}

func typeName(t model.Type) string {
	if t.Has(model.BoxedPointer) {
		return "*" + t.Name
	}
	return t.Name
}

func differ(a, b model.Type, serialised bool) bool {
	if !serialised {
		if a.Traits|b.Traits == model.BoxedPointer|model.BoxedValue {
			return true
		}
		// The evaluator does not tell one way to hold bytes from another.
		isBytes := func(t model.Type) bool { return t.Class == model.Text || t.Class == model.Array }
		return a.Name != b.Name && (!isBytes(a) || !isBytes(b))
	}
	// A codec carries a value from one spelling of a type to another.
	isLoose := func(t model.Type) bool { return t.Class == model.Map || t.Class == model.Text }
	return strings.ReplaceAll(a.Name, "*", "") != strings.ReplaceAll(b.Name, "*", "") && !isLoose(a) && !isLoose(b) &&
		(a.Class != b.Class || a.Class == model.Struct || a.Class == model.Slice)
}

// loadDifferentThings reports whether each loader's name says something that the other's does not. GetUser
// and ListUsers load the same thing; ByID and ByName do not.
func (c *checker) loadDifferentThings(a, b string) bool {
	nouns := func(loader string) []string {
		var nouns []string
		for _, word := range c.Words.Words(model.ShortName(loader)) {
			if !catalog.ReadVerbs[word] && !catalog.FillerWords[word] || word == "count" {
				nouns = append(nouns, singular(word))
			}
		}
		return nouns
	}
	saysMore := func(x, y []string) bool {
		return slices.ContainsFunc(x, func(word string) bool { return !slices.Contains(y, word) })
	}
	ownerA, _, _ := strings.Cut(a, ".")
	ownerB, _, _ := strings.Cut(b, ".")
	return ownerA == ownerB && saysMore(nouns(a), nouns(b)) && saysMore(nouns(b), nouns(a))
}
