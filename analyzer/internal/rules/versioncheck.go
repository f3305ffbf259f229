package rules

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// versionCheck reports a hit that is served without having been found current.
//
//	if card, ok := cache.Get(key); ok {
//		return card
//	}
func (c *checker) versionCheck(f *family.Family) {
	if !isData(f) || f.Evidence.Has(family.Windowed) {
		return
	}
	for _, get := range f.Sites {
		if get.Action != model.Get || !isRead(get.Op) || get.Op.From != nil && isRead(get.Op.From) && !get.Op.From.Has(model.Muted) {
			continue
		}
		if !mayBeStale(get) || !get.Func.Exported && !borneOut(get, mayBeStale) {
			continue
		}
		set := c.Partner(get)
		if version := c.versionOf(get, set); version != "" {
			c.report(report.VersionCheck, get,
				"hit on key %q is used without checking %s; compare it with the source's, or put it in the key",
				get.Key, version)
		} else if field := c.visibilityOnMiss(get, set); field != "" {
			c.report(report.VersionCheck, get,
				"hit on key %q skips the check of %s that a miss makes; check it, or a version, on a hit too",
				get.Key, field)
		} else if c.strict {
			c.report(report.VersionCheck, get,
				"hit on key %q is never checked against its source; check a version, or state the window with //cachevet:stale",
				get.Key)
		}
	}
}

// isRead reports whether both ways of a read, the hit and the miss, and its whole key are in view.
func isRead(get *model.Op) bool {
	return get.Has(model.Filled|model.FallsBack|model.Loads) && !get.Has(model.Open|model.Supplied|model.Flight)
}

func mayBeStale(get *family.Site) bool {
	return get.Evidence.Has(family.Unchecked) && !get.Evidence.Has(family.VersionInKey) &&
		model.ShapeOf(get.Op.Key).Unresolved() == ""
}

// versionOf names the version that a hit could be checked by, or is empty. set may be nil.
func (c *checker) versionOf(get, set *family.Site) string {
	types := slices.Clone(get.Op.ReadAs)
	if set != nil {
		payload := set.Op.Payload()
		if entry := payload.Entry(payload.Type.Version); entry != nil && isOwnVersion(entry.Args[0]) {
			return ""
		}
		types = append(types, payload.Type)
		types = append(types, sourceRecords(payload, get.Op)...)
	}
	for _, t := range types {
		if t.Version != "" {
			return model.ShortName(t.Name) + "." + t.Version
		}
	}
	around, at := c.Around(get)
	for _, earlier := range around[:at] {
		if fetched := earlier.Op.Value; earlier.Action == model.Fetch && set != nil && describesSame(fetched, get.Op.Key) {
			if fetched.Type.ModTime != "" {
				return model.ShortName(fetched.Type.Name) + "." + fetched.Type.ModTime
			}
			return "what " + fetched.Text + " says"
		}
	}
	return ""
}

// isOwnVersion reports whether an entry's version is that of its format, or a digest that the cache made for
// its own clients. The source has neither.
func isOwnVersion(version *model.Value) bool {
	isDigest := func(part model.Part) bool { return part.Kind == model.HashPart }
	return version.IsConstant() || version.Root().Kind == model.Global || slices.ContainsFunc(model.ShapeOf(version), isDigest)
}

// sourceRecords returns the types of the records whose fields a value is built from.
func sourceRecords(v *model.Value, get *model.Op) []*model.Type {
	inKey := model.Inputs(get.Key)
	var types []*model.Type
	v.Walk(func(part *model.Value) bool {
		root := part.Root()
		switch {
		case root.Kind == model.Hit && root.Site == get.Site,
			root.Marked(model.Receiver),
			part.Kind == model.Compare,
			part.Kind == model.Influence,
			slices.ContainsFunc(inKey, part.Is):
			return false
		case part.Kind == model.Field && part.Owner != nil && !part.Owner.Has(model.Request):
			types = append(types, part.Owner)
		case part.Kind != model.Record && !part.Type.Has(model.Request):
			types = append(types, part.Type)
		}
		// What a call loads by is not what it loads, but a field passed through it, to be rendered, still is.
		if part.Kind == model.Source {
			for _, arg := range part.Operands() {
				if isContent(arg, inKey) {
					types = append(types, arg.Owner)
				}
			}
		}
		return part.Kind != model.Source && part.Kind != model.Hit && part.Kind != model.Pending
	})
	return types
}

// isContent reports whether a call's argument is text of a record that was loaded, or that the key names.
func isContent(arg *model.Value, inKey []*model.Value) bool {
	if arg.Kind != model.Field || arg.Owner == nil || arg.Type.Class != model.Text || arg.Marked(model.Identity) {
		return false
	}
	return arg.Root().Kind != model.Param ||
		!arg.Owner.Has(model.Request) && !slices.ContainsFunc(inKey, arg.Is) && slices.ContainsFunc(inKey, arg.Root().Contains)
}

// describesSame reports whether a version was asked for by a part of the key.
func describesSame(fetched, key *model.Value) bool {
	inKey := model.Inputs(key)
	return slices.ContainsFunc(
		model.Inputs(fetched),
		func(input *model.Value) bool { return slices.ContainsFunc(inKey, input.Contains) },
	)
}

// visibilityOnMiss names the field by which the miss path alone refuses a record, or is empty.
func (c *checker) visibilityOnMiss(get, set *family.Site) string {
	if set == nil {
		return ""
	}
	field := visibilityIn(set.Op.When, get.Op.Site)
	if field == nil || get.Op.When.Holds(model.Visibility) {
		return ""
	}
	around, _ := c.Around(get)
	if !slices.ContainsFunc(around, func(use *family.Site) bool {
		return use.Action == model.Use && use.Op.Value.Mentions(get.Op.Site) &&
			!use.Op.When.Entails(
				func(atom *model.Value, _ bool) bool { return atom.Holds(model.Visibility) || atom.Kind == model.Source },
			)
	}) {
		return ""
	}
	return fieldName(field)
}

func visibilityIn(guard model.Guard, site uint64) *model.Value {
	for _, cond := range guard {
		if field := cond.Find(func(v *model.Value) bool {
			return v.Kind == model.Field && v.Marked(model.Visibility) && len(v.Origins(site)) > 0
		}); field != nil {
			return field
		}
	}
	return nil
}
