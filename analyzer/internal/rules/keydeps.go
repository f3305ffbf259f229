package rules

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// keyDeps reports a value that depends on an input which its key omits.
//
//	cache.Set("article:public:"+id, translate(a.Title, locale))
func (c *checker) keyDeps(f *family.Family) {
	for _, set := range f.Sites {
		if set.Action == model.Set && !set.Op.Has(model.Paired) {
			c.storedWithoutLookup(set)
		}
		if !isFill(set.Op) || set.Op.From != nil && isFill(set.Op.From) && !set.Op.From.Has(model.Muted) {
			continue
		}
		if around, _ := c.Around(set); set.Op.Has(model.Flight) && slices.ContainsFunc(around, func(other *family.Site) bool {
			return isFill(other.Op) && !other.Op.Has(model.Flight) && other.Exact == set.Exact
		}) {
			continue // one key serves both, and is reported at the cache
		}
		omits := func(site *family.Site) bool { return len(c.newFill(site).missing()) > 0 }
		fill := c.newFill(set)
		if missing := fill.missing(); len(missing) > 0 && (set.Func.Exported || borneOut(set, omits)) {
			c.reportMissing(fill, missing)
		} else if part := fill.needless(); c.strict && part != nil {
			c.reportNeedless(fill, part)
		}
	}
}

// maxNamed is the most missing inputs that one message names.
const maxNamed = 3

func (c *checker) reportMissing(f fill, missing []*model.Value) {
	var names []string
	for _, input := range missing {
		isInner := slices.ContainsFunc(
			missing,
			func(outer *model.Value) bool { return outer.Contains(input) && !input.Contains(outer) },
		)
		if name := input.String(); !isInner && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	route, them := via(f.set.Op.Value, missing[0]), "it"
	if !slices.ContainsFunc(paths(f.set.Op.Value), func(input *model.Value) bool { return overlap(input, missing[0]) }) {
		route = " (via a check that only a miss makes)"
	}
	if len(names) > 1 {
		route, them = route+" and on "+strings.Join(names[1:min(len(names), maxNamed)], " and "), "them"
	}
	finding := c.report(report.KeyDeps, f.set,
		"value depends on %s%s but key %q omits %s; add %[4]s to the key",
		names[0], route, f.get.Key, them)
	if len(names) == 1 {
		finding.Missing = missing[0]
	}
}

// storedWithoutLookup judges a Set of what its function has just read, when the lookup lies elsewhere: in a
// middleware, or after a warm-up.
func (c *checker) storedWithoutLookup(set *family.Site) {
	around, _ := c.Around(set)
	if !set.Op.Defines() || !set.Evidence.Has(family.Sourced) || set.Op.Key.Holds(model.HasUnknown|model.HasPending|model.HasHit) ||
		does(around, model.Create, model.Update) {
		return
	}
	// What is only copied into the entry is the caller's news; what it was loaded by is an input.
	loads := model.Make(
		model.List,
		nil,
		slices.DeleteFunc(set.Op.Value.Origins(0), func(v *model.Value) bool { return v.Kind != model.Source })...)
	f := fill{get: set, set: set, around: around}
	if missing := f.uncovered(loads, model.Inputs(set.Op.Key)); len(missing) > 0 {
		c.reportMissing(f, missing)
	} else if part := f.needless(); c.strict && part != nil {
		c.reportNeedless(f, part)
	}
}

func (c *checker) reportNeedless(f fill, part *model.Value) {
	c.report(report.KeyDeps, f.set, "key %q holds %s, which cannot change the value; drop it from the key", f.get.Key, part)
}

func isFill(op *model.Op) bool {
	return op.Action == model.Set && op.Has(model.Filled) && !op.Has(model.Supplied)
}

// via names the call that an input enters the value through.
func via(value, input *model.Value) string {
	name, loads := "", false
	value.Walk(func(v *model.Value) bool {
		if !slices.ContainsFunc(paths(v), func(path *model.Value) bool { return overlap(path, input) }) {
			return false
		}
		// The outermost load, or else the outermost computation.
		if v.Kind == model.Source && !loads || v.Kind == model.Call && name == "" && strings.Contains(v.Text, ".") {
			name, loads = v.Text, v.Kind == model.Source
		}
		return true
	})
	if name == "" {
		return ""
	}
	return " (via " + name + ")"
}
