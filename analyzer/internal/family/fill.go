package family

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

func (p *Package) describeSet(site *Site) {
	op, e := site.Op, &site.Evidence
	payload := op.Payload()
	origins := op.Value.Origins(op.Site)
	if len(origins) > 0 {
		site.Loader = loaderName(payload, op.Site, origins)
	}
	if payload.Type.Concrete() && !payload.Type.Has(model.Envelope|model.Generic) && !op.Has(model.Flight) &&
		!payload.IsConstant() &&
		(payload.Type.Class != model.Text || !op.Has(model.Serialises)) {
		site.Types = []model.Type{outline(payload.Type)}
	}
	isMark := len(origins) == 0 && !payload.Holds(model.HasParam|model.HasContext|model.HasRandom|model.HasHit|model.HasUnknown) &&
		(payload.Type.Class != model.Struct || payload.Kind == model.Nil) && payload.Root().Kind != model.Global
	fromHit := op.Modifies()
	e.note(Sourced, len(origins) > 0 && !fromHit)
	e.note(FromHit, fromHit)
	e.note(Introspects, !fromHit && introspects(op))
	e.note(HoldsData, !isMark)
	e.note(HoldsRecord, payload.Type.Class == model.Struct || payload.Type.Class == model.Slice || payload.Type.Class == model.Map)
	e.note(HoldsLive, isLive(payload.Type) || op.Has(model.Unnamed) && payload.Type.Has(model.Service))
	e.note(RandomValue, isRandom(payload))
	get := p.Partner(site)
	if !op.Has(model.Filled) || get == nil {
		return
	}
	if isMark {
		e.note(Negative, !op.Has(model.Unnamed) && followsAbsence(op, get.Op))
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
	e.note(Accumulates, op.Has(model.Unnamed) && payload.Kind == model.Record && payload.Args[0].Kind == model.Nil)
	e.note(Memoises, len(origins) == 0 && coveredBy(op.Value, get.Op.Key))
}

// answersWithEither reports whether a function gives its caller the hit or, in its place, what it stores.
// An index or a set is read and written under one key too, but not so.
func answersWithEither(set *Site, origins []*model.Value) bool {
	payload := set.Op.Payload()
	if n := len(set.Func.Results); n == 0 || n == 1 && set.Func.ReturnsError && set.Func.TakesRequest { // it writes its answer, as a handler does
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
	return slices.ContainsFunc(
		p.byFunc[get.Func],
		func(site *Site) bool { return site.Action == model.Mutate && site.Op.Site == get.Op.Site },
	)
}

// followsAbsence reports whether a mark is set because of what the source said after the lookup. That a
// call did not fail is no such thing.
func followsAbsence(set, get *model.Op) bool {
	return slices.ContainsFunc(set.When, func(cond *model.Value) bool {
		succeeded := cond.Kind == model.Compare && cond.Args[0].Type.Class == model.ErrorClass && cond.Args[1].Kind == model.Nil
		return cond.Holds(model.HasSource) && !succeeded && !slices.Contains(get.When, cond) &&
			!slices.ContainsFunc(cond.Origins(set.Site), isLibraryCall)
	})
}

func introspects(set *model.Op) bool {
	for _, part := range model.Inputs(set.Key) {
		isAbout := func(origin *model.Value) bool {
			return origin.Kind == model.Source && slices.ContainsFunc(origin.Args, part.Is)
		}
		if part.Marked(model.Credential) && slices.ContainsFunc(set.Payload().Origins(set.Site), isAbout) {
			return true
		}
	}
	return false
}

func isLive(t *model.Type) bool {
	return t.Has(model.Live) || t.Class == model.Func || t.Has(model.Handle) && (t.Class == model.Interface || t.Has(model.Locked))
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
