package family

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// PlainMap is the NotCache of a map that nothing shows to be a store at all.
const PlainMap = "a plain map"

// classify says why a family is no cache. It stays one unless there is evidence of something else.
func (f *Family) classify(storeIsCache bool) string {
	e := f.Evidence
	all := func(test func(*Entry) bool) bool {
		return !slices.ContainsFunc(f.Entries, func(e *Entry) bool { return !test(e) })
	}
	everySet := func(test func(*Entry) bool) bool {
		return f.Has(model.Set) && all(func(e *Entry) bool { return e.Action != model.Set || test(e) })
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
	case everySet(func(e *Entry) bool { return e.Loader == model.Channel }):
		return "a mirror: a watch feeds it, and no reader does"
	case !e.Has(Sourced|HoldsRecord) && everySet(func(e *Entry) bool { return e.Flags&model.IfAbsent != 0 }):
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
