// Package rules judges a package's key families against the cache contract, one file a rule.
package rules

import (
	"fmt"
	"go/token"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// An Import is a package that the analysed one imports directly.
type Import struct {
	Pos token.Pos
	// Packages are those, itself included, whose entries it passed on.
	Packages map[string]bool
}

// A Finding is a fault, with what a fix for it needs.
type Finding struct {
	report.Finding
	Site *family.Site
	// Missing is the input that a key omits.
	Missing *model.Value
	// RunTogether is set if a key's parts have nothing between them.
	RunTogether bool
}

type checker struct {
	*family.Package
	imports  []Import
	strict   bool
	findings []*Finding
	unscoped map[string]bool
	// These are filled on first use.
	bySpelling map[string][]*family.Family
	stored     map[*family.Family][]*family.Site
	intended   map[string]*family.Entry
	nouns      map[*family.Family]map[string]bool
}

// Check runs every rule.
func Check(pkg *family.Package, imports []Import, strict bool) []*Finding {
	c := &checker{
		Package: pkg, imports: imports, strict: strict, unscoped: map[string]bool{}, nouns: map[*family.Family]map[string]bool{},
		intended: map[string]*family.Entry{}, stored: map[*family.Family][]*family.Site{},
	}
	for _, f := range pkg.Families {
		if f.IsCache() {
			c.keyScope(f)
			c.projection(f)
			c.versionCheck(f)
			c.keyDeps(f)
			c.keyCollision(f)
		}
	}
	c.invalidation()
	c.sharedMutation()
	return withoutFlightTwins(c.findings)
}

// withoutFlightTwins drops a finding on a singleflight's key that is also made on the cache around it.
func withoutFlightTwins(findings []*Finding) []*Finding {
	type fault struct{ function, message string }
	isFlight := func(f *Finding) bool { return f.Site != nil && f.Site.Op.Has(model.Flight) }
	onCache := map[fault]bool{}
	for _, f := range findings {
		if !isFlight(f) {
			onCache[fault{f.Function, f.Message}] = true
		}
	}
	return slices.DeleteFunc(findings, func(f *Finding) bool { return isFlight(f) && onCache[fault{f.Function, f.Message}] })
}

func (c *checker) report(rule report.Rule, site *family.Site, format string, args ...any) *Finding {
	finding := &Finding{Site: site, Finding: report.Finding{
		Rule: rule, Pos: site.Op.Pos, Message: fmt.Sprintf(format, args...), Function: site.Func.Name, Key: site.Pattern,
	}}
	if site.Family != nil {
		finding.Family = site.Family.ID
	}
	c.findings = append(c.findings, finding)
	return finding
}

// arises returns the fault of an operation if this function is the first to show it, and the package's
// callers, with the arguments that they really pass, do not all clear it. fault returns "" for none.
func arises(site *family.Site, fault func(*model.Op) string) string {
	found := fault(site.Op)
	if from := site.Op.From; found == "" || from != nil && !from.Has(model.Muted) && fault(from) != "" {
		return ""
	}
	if !borneOut(site, func(caller *family.Site) bool { return fault(caller.Op) != "" }) {
		return ""
	}
	return found
}

// borneOut reports whether a fault persists up some chain of callers to one whose own are not in view.
func borneOut(site *family.Site, persists func(*family.Site) bool) bool {
	return len(site.Callers) == 0 || slices.ContainsFunc(site.Callers, func(caller *family.Site) bool {
		return persists(caller) && borneOut(caller, persists)
	})
}

// isData reports whether a cache holds what a source owns, as against the results of a pure computation.
func isData(f *family.Family) bool {
	return f.IsCache() && (!f.Evidence.Has(family.Memoises) || f.Evidence.Has(family.Sourced))
}

// overlap reports whether one of two paths lies within the other.
func overlap(a, b *model.Value) bool { return a.Contains(b) || b.Contains(a) }

// does reports whether any of the sites has one of the actions.
func does(sites []*family.Site, actions ...model.Action) bool {
	return slices.ContainsFunc(sites, func(site *family.Site) bool { return slices.Contains(actions, site.Action) })
}
