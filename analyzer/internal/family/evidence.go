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
	e.note(Defining, op.Defines())
	e.note(Relayed, op.From != nil && op.From.Has(model.Filled))
	e.note(Declared, op.Declared&model.DeclaredCache != 0)
	e.note(Disowned, op.Declared&model.DeclaredNotCache != 0)
	e.note(Windowed, op.Declared&model.DeclaredStale != 0)
	e.note(ShortLived, model.IsShortLived(op.Store) && !op.Has(model.Remote))
	e.note(RandomKey, slices.ContainsFunc(shape.All(), func(part model.Part) bool { return part.Kind == model.HolePart && isRandom(part.Value) }))
	e.note(KeyedByID, slices.ContainsFunc(shape.All(), func(part model.Part) bool {
		return part.Kind == model.HolePart && part.Value.Bare().Marked(model.Identity) && !part.Value.Bare().Marked(model.KeyLike)
	}))
	e.note(StateName, catalog.StateWords.In(p.Words.Words(site.Key)) || catalog.StateWords.In(p.Words.Words(model.WithoutPackage(site.Store))) ||
		op.Defines() && catalog.StateWords.In(p.Words.Words(site.Func.Name)))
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
	return root.Marked(model.Receiver|model.Captured) || root.Kind == model.Global || root.Kind == model.Source && !root.Holds(model.HasContext) ||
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
			return v.Marked(model.Freshness|model.Checksum) || v.Kind == model.Call && v.Holds(model.Freshness) || v.Kind == model.Encoded && v.Args[0].Type.Version != "" ||
				v == key && v.Type.Version != ""
		case model.StructPart:
			return v.Type.Version != "" || v.Holds(model.Freshness)
		case model.HashPart:
			return slices.ContainsFunc(part.Inner[0], func(inner model.Part) bool { return inner.Kind == model.HolePart && inner.Value.Marked(model.Content) })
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
	if results := site.Func.Results; len(results) > 0 && !op.Has(model.Paired|model.Loads) && results[len(results)-1].Mentions(op.Site) {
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

func (p *Package) describeSet(site *Site) {
	op, e := site.Op, &site.Evidence
	payload := op.Payload()
	origins := op.Value.Origins(op.Site)
	if len(origins) > 0 {
		site.Loader = loaderName(payload, op.Site, origins)
	}
	if payload.Type.Concrete() && !payload.Type.Has(model.Envelope|model.Generic) && !op.Has(model.Flight) && !payload.IsConstant() && (payload.Type.Class != model.Text || !op.Has(model.Serialises)) {
		site.Types = []model.Type{outline(payload.Type)}
	}
	isMark := len(origins) == 0 && !payload.Holds(model.HasParam|model.HasContext|model.HasRandom|model.HasHit|model.HasUnknown) &&
		(payload.Type.Class != model.Struct || payload.Kind == model.Nil) && payload.Root().Kind != model.Global
	fromHit := op.Modifies()
	e.note(Sourced, len(origins) > 0 && !fromHit)
	e.note(FromHit, fromHit)
	e.note(Introspects, !fromHit && slices.ContainsFunc(payload.Origins(op.Site), func(origin *model.Value) bool {
		return origin.Kind == model.Source && slices.ContainsFunc(model.Inputs(op.Key), func(part *model.Value) bool {
			return part.Marked(model.Credential) && slices.ContainsFunc(origin.Args, part.Is)
		})
	}))
	e.note(HoldsData, !isMark)
	e.note(HoldsRecord, payload.Type.Class == model.Struct || payload.Type.Class == model.Slice || payload.Type.Class == model.Map)
	e.note(HoldsLive, payload.Type.Has(model.Live) || payload.Type.Has(model.Handle) && (payload.Type.Class == model.Interface || payload.Type.Has(model.Locked)) || payload.Type.Class == model.Func)
	e.note(RandomValue, isRandom(payload))
	get := p.Partner(site)
	if !op.Has(model.Filled) || get == nil {
		return
	}
	if isMark {
		e.note(Negative, !op.Has(model.Unnamed) && slices.ContainsFunc(op.When, func(cond *model.Value) bool {

			return cond.Holds(model.HasSource) && !succeeded(cond) && !slices.Contains(get.Op.When, cond) && !slices.ContainsFunc(cond.Origins(op.Site), isLibraryCall)

		}))
		return
	}
	served := get.Evidence.Has(Served)
	isComputed := len(origins) > 0 || payload.Find(isComputation) != nil
	if op.Has(model.Unnamed) {
		served = served && isComputed && answersWithEither(site, origins)
	}
	e.note(Fills, (served || op.Has(model.Flight)) && !e.Has(RandomValue))
	e.note(Accumulates, !isComputed && payload.Kind != model.Concat && !op.Has(model.Serialises) &&
		(coveredBy(payload, get.Op.Key) || p.isMutated(get)))
	e.note(Memoises, len(origins) == 0 && coveredBy(op.Value, get.Op.Key))
}

// answersWithEither reports whether a function gives its caller the hit or, in its place, what it stores.
// An index or a set is read and written under one key too, but not so.
func answersWithEither(set *Site, origins []*model.Value) bool {
	payload := set.Op.Payload()
	if len(set.Func.Results) == 0 {
		return len(origins) > 0 && payload.Type.Class != model.Number
	}
	isComputed := func(v *model.Value) bool {
		return !v.Mentions(set.Op.Site) && (v.Holds(model.HasSource) || v.Find(isComputation) != nil)
	}
	return slices.ContainsFunc(set.Func.Results, func(result *model.Value) bool {
		choice := result.Find(func(v *model.Value) bool { return v.Kind == model.If && v.HoldsHit(set.Op.Site) })
		return result.Type.Class != model.ErrorClass && choice != nil && slices.ContainsFunc(choice.Alternatives(), isComputed) &&
			slices.ContainsFunc(choice.Alternatives(), func(v *model.Value) bool { return v.HoldsHit(set.Op.Site) })
	})
}

func (p *Package) isMutated(get *Site) bool {
	return slices.ContainsFunc(p.byFunc[get.Func], func(site *Site) bool { return site.Action == model.Mutate && site.Op.Site == get.Op.Site })
}

// succeeded reports whether a condition says only that a call did not fail, which is no sign of absence.
func succeeded(cond *model.Value) bool {
	return cond.Kind == model.Compare && cond.Args[0].Type.Class == model.ErrorClass && cond.Args[1].Kind == model.Nil
}

func isLibraryCall(call *model.Value) bool {
	return call.Marked(model.Method) && call.Args[0].Type.Has(model.Library)
}

func isComputation(v *model.Value) bool {
	return v.Kind == model.Call && len(v.Args) > 0 || v.Kind == model.Unknown || v.Kind == model.Decoded || v.Kind == model.Digest
}

// coveredBy reports whether every argument that a value is computed from is in the key.
func coveredBy(value, key *model.Value) bool {
	inKey := model.Inputs(key)
	return !slices.ContainsFunc(model.Inputs(value), func(input *model.Value) bool {
		root := input.Root()
		varies := root.Kind == model.Context || root.Kind == model.Param && !root.Marked(model.Receiver|model.Captured)
		return varies && !slices.ContainsFunc(inKey, func(part *model.Value) bool { return part.Contains(input) })
	})
}

// loaderName prefers the call that gives the content to one that only decides about it.
func loaderName(payload *model.Value, site uint64, origins []*model.Value) string {
	if own := payload.Origins(site); len(own) > 0 {
		origins = own
	}
	if origins[0].Kind == model.Hit {
		return model.WithoutPackage(model.StoreName(origins[0].Args[0].Bare()))
	}
	return origins[0].Text
}

// PlainMap is the NotCache of a map that nothing shows to be a store at all.
const PlainMap = "a plain map"

// classify says why a family is no cache. It stays one unless there is evidence of something else.
func (f *Family) classify(storeIsCache bool) string {
	e := f.Evidence
	all := func(test func(*Entry) bool) bool {
		return !slices.ContainsFunc(f.Entries, func(e *Entry) bool { return !test(e) })
	}
	switch {
	case e.Has(Disowned):
		return "declared so"
	case e.Has(Declared):
		return ""
	case !e.Has(Fills|Negative) && !storeIsCache && all(func(e *Entry) bool { return e.Flags&model.Unnamed != 0 }):
		return PlainMap
	case e.Has(ShortLived):
		return "lives for one call or request"
	case f.Has(model.Queue):
		return "a queue"
	case f.Has(model.Count), e.Has(FromHit) && !e.Has(Sourced|HoldsRecord):
		return "a counter"
	case e.Has(Replays):
		return "an idempotency record"
	case e.Has(HoldsLive):
		return "a pool of live objects"
	case e.Has(Accumulates) && !e.Has(Sourced):
		return "a registry of shared objects"
	case e.Has(Fills | Negative):
		return ""
	case f.Has(model.Set) && all(func(e *Entry) bool { return e.Action != model.Set || e.Loader == model.Channel }):
		return "a mirror: a watch feeds it, and no reader does"
	case f.Has(model.Set) && !e.Has(Sourced|HoldsRecord) && all(func(e *Entry) bool { return e.Action != model.Set || e.Flags&model.IfAbsent != 0 }):
		return "a lock"
	case e.Has(RandomKey), e.Has(RandomValue) && !e.Has(Sourced):
		return "login state or a one-time code: it is random"
	case f.Has(model.Set) && !e.Has(HoldsData), f.Has(model.Get) && !e.Has(Served|HoldsData):
		return "a marker: only its presence is read"
	case e.Has(StateName) && !e.Has(Introspects):
		return "login state, a code or a status: nothing fills it on a miss"
	case e.Has(MissIsError|FromHit) && !e.Has(Sourced), !all(func(e *Entry) bool { return e.Flags&model.Consumes == 0 }):
		return "the system of record: a miss is final"
	}
	return ""
}
