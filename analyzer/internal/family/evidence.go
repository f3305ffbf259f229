package family

import (
	"cmp"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Evidence is what operations show about the nature of their family.
type Evidence uint32

// The kinds of evidence.
const (
	Fills         Evidence = 1 << iota // a miss computes a value, stores it, and a later hit serves it
	Sourced                            // a value from a source is stored
	Introspects                        // a stored value is what a source said of the credential in its key
	Memoises                           // a miss computes the value from the key's inputs alone
	Negative                           // a mark is stored because the source had nothing
	Served                             // a hit's content reaches a reader
	Checked                            // every use of a hit follows a version check
	Unchecked                          // some use of a hit follows none
	VersionInKey                       // the key holds a version, or a digest of the content
	HoldsData                          // a value other than a constant or a time is stored
	HoldsRecord                        // a structured value is stored
	HoldsLive                          // a client, connection or lock is stored
	FromHit                            // the stored value is computed from the hit
	Accumulates                        // a miss stores an empty container, to be written to later
	KeyedByID                          // a part of the key is a record's id
	Discriminated                      // the key starts with a name that its user is configured with
	Defining                           // its function completes the key
	Relayed                            // a callee already showed this fill
	UnresolvedKey                      // a part of the key is not known
	RandomKey
	RandomValue
	MissIsError
	Replays   // it keeps the answer to a request that may be sent again
	StateName // its key or store is named like a session, code or lock
	ShortLived
	Declared
	Disowned
	Windowed
)

// Has reports whether e includes any of the evidence.
func (e Evidence) Has(evidence Evidence) bool { return e&evidence != 0 }

func (e *Evidence) note(evidence Evidence, holds bool) {
	if holds {
		*e |= evidence
	}
}

// describe fills in a site's Entry.
func (p *Package) describe(site *Site) {
	op := site.Op
	if op.Store == nil {
		return
	}
	site.Store, site.Class = cmp.Or(op.Holder, model.StoreName(op.Store)), model.StoreClass(op.Store)
	if op.Key == nil {
		return
	}
	shape := model.ShapeOf(op.Key)
	site.Pattern, site.Exact, site.Key = op.Pattern, shape.Pattern()+subkeys(shape), shape.Brief()

	e := &site.Evidence
	e.note(Replays, catalog.ReplayWords.In(p.Words.Words(site.Key)))
	e.note(UnresolvedKey, shape.Unresolved() != "")
	e.note(Defining, op.Defines())
	e.note(Relayed, op.From != nil && op.From.Has(model.Filled))
	e.note(Declared, op.Declared&model.DeclaredCache != 0)
	e.note(Disowned, op.Declared&model.DeclaredNotCache != 0)
	e.note(Windowed, op.Declared&model.DeclaredStale != 0)
	e.note(ShortLived, model.IsShortLived(op.Store) && !op.Has(model.Remote))
	e.note(
		RandomKey,
		slices.ContainsFunc(shape.All(), func(part model.Part) bool { return part.Kind == model.HolePart && isRandom(part.Value) }),
	)
	e.note(KeyedByID, slices.ContainsFunc(shape.All(), func(part model.Part) bool {
		return part.Kind == model.HolePart && part.Value.Bare().Marked(model.Identity) && !part.Value.Bare().Marked(model.KeyLike)
	}))
	e.note(
		StateName,
		catalog.StateWords.In(p.Words.Words(site.Key)) || catalog.StateWords.In(p.Words.Words(model.WithoutPackage(site.Store))) ||
			op.Defines() && catalog.StateWords.In(p.Words.Words(site.Func.Name)),
	)
	e.note(Discriminated, len(shape) > 1 && shape[0].Kind == model.HolePart && namesItsOwner(shape[0].Value))
	e.note(VersionInKey, hasVersion(op.Key, shape))
	switch op.Action {
	case model.Get:
		p.describeGet(site)
	case model.Set:
		p.describeSet(site)
	}
}

// subkeys spells the fields that a key names within its entry.
func subkeys(shape model.Shape) string {
	if last := len(shape) - 1; last >= 0 && shape[last].Width == model.Subkey {
		return "#" + shape[last].Inner[0].Pattern()
	}
	return ""
}

func namesItsOwner(v *model.Value) bool {
	root := v.Root()
	return root.Marked(model.Receiver|model.Captured) || root.Kind == model.Global ||
		root.Kind == model.Source && !root.Holds(model.HasContext) ||
		v.Along(func(step *model.Value) bool { return step.Marked(model.Getter) })
}

func isRandom(v *model.Value) bool {
	return v.Holds(model.HasRandom) && !v.Holds(model.HasSource|model.HasHit)
}

func hasVersion(key *model.Value, shape model.Shape) bool {
	return slices.ContainsFunc(shape.All(), func(part model.Part) bool {
		v := part.Value
		switch part.Kind {
		case model.HolePart:
			return v.Marked(model.Freshness|model.Checksum) || v.Kind == model.Call && v.Holds(model.Freshness) ||
				v.Kind == model.Encoded && v.Args[0].Type.Version != "" ||
				v == key && v.Type.Version != ""
		case model.StructPart:
			return v.Type.Version != "" || v.Holds(model.Freshness)
		case model.HashPart:
			return slices.ContainsFunc(
				part.Inner[0],
				func(inner model.Part) bool { return inner.Kind == model.HolePart && inner.Value.Marked(model.Content) },
			)
		}
		return false
	})
}

func (p *Package) describeGet(site *Site) {
	op := site.Op
	for _, t := range op.ReadAs {
		if !t.Has(model.Generic) {
			site.Types = append(site.Types, outline(t))
		}
		site.Evidence.note(HoldsLive, t.Has(model.Live))
	}
	site.Evidence |= uses(op, p.byLookup[lookup{site.Func, op.Site}])
	served := site.Evidence.Has(Served)
	site.Evidence.note(Fills, op.Has(model.Loads) || op.Has(model.FallsBack) && served && !op.Has(model.Unnamed|model.Paired))
	if results := site.Func.Results; len(results) > 0 && !op.Has(model.Paired|model.Loads) &&
		results[len(results)-1].Mentions(op.Site) {
		onMiss := model.Assume(results[len(results)-1], model.FoundAt(op.Site), false)
		site.Evidence.note(MissIsError, site.Func.ReturnsError && !slices.ContainsFunc(onMiss.Alternatives(), maySucceed))
	}
}

// outline is what tells one stored type from another.
func outline(t *model.Type) model.Type {
	return model.Type{Name: t.Name, Class: t.Class, Traits: t.Traits & (model.BoxedPointer | model.BoxedValue)}
}

func maySucceed(err *model.Value) bool {
	return err.Kind == model.Nil || err.Kind == model.Const || err.Holds(model.HasSource|model.HasHit)
}
