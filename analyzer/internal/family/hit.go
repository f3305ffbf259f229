package family

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// uses tells whether the content of a Get's hit reaches a reader, and whether on some path it does so
// without having been found current.
func uses(get *model.Op, around []*Site) Evidence {
	var served, reaches, unchecked bool
	isSafe := func(atom *model.Value, truth bool) bool {
		return atom.Kind == model.Found && atom.Site == get.Site && !truth || isCurrent(atom, truth, get.Site)
	}
	for _, site := range around {
		if use := site.Op; use.Action == model.Use && use.Value.Mentions(get.Site) {
			served = served || use.Value.HoldsHit(get.Site)
			reaches = reaches || serves(use.Value, get.Site, func(*model.Value, bool) bool { return false })
			unchecked = unchecked || !use.When.Entails(isSafe) && serves(use.Value, get.Site, isSafe)
		}
	}
	var evidence Evidence
	evidence.note(Served, served)
	evidence.note(Checked, reaches && !unchecked)
	evidence.note(Unchecked, unchecked)
	return evidence
}

// serves reports whether v holds content of the hit on a branch whose condition isSafe does not accept.
func serves(v *model.Value, site uint64, isSafe func(atom *model.Value, truth bool) bool) bool {
	if !v.Holds(model.HasHit) || v.Kind == model.Influence || v.Kind == model.Source || v.Kind == model.Pending {
		return false
	}
	if v.Kind == model.Hit {
		return v.Site == site
	}
	if v.Kind == model.If {
		return !model.Entails(v.Args[0], true, isSafe) && serves(v.Args[1], site, isSafe) ||
			!model.Entails(v.Args[0], false, isSafe) && serves(v.Args[2], site, isSafe)
	}
	if v.Kind == model.Field && v.Marked(model.Freshness) {
		return false // it is being checked
	}
	return slices.ContainsFunc(v.Args, func(arg *model.Value) bool { return serves(arg, site, isSafe) })
}

// isCurrent reports whether an atom that comes out as truth shows the hit at site to be current.
func isCurrent(atom *model.Value, truth bool, site uint64) bool {
	if atom.Kind == model.Found || !atom.Mentions(site) {
		return false
	}
	if asksSource(atom, site) {
		return true
	}
	if atom.Kind != model.Compare {
		// A call whose body is not in view, given the hit and a version.
		return atom.Holds(model.Freshness) && !atom.Holds(model.HasClock) &&
			slices.ContainsFunc(atom.Args, func(arg *model.Value) bool {
				return !arg.IsConstant() && !arg.Mentions(site)
			})
	}
	cached, current := atom.Args[0], atom.Args[1]
	cachedFirst := cached.Mentions(site) && (!current.Mentions(site) || len(cached.Origins(site)) == 0)
	if !cachedFirst {
		cached, current = current, cached
	}
	if cached.Kind == model.Call && current.IsConstant() { // as in cmp.Compare(cached, current) == 0
		return isCurrent(cached, truth, site)
	}
	isOwn := current.Mentions(site) && len(current.Origins(site)) == 0
	if isOwn || current.IsConstant() || current.Root().Kind == model.Global || !atom.Holds(model.Freshness|model.Checksum) ||
		current.Holds(model.HasClock) && !current.Holds(model.HasSource) {
		return false
	}
	if atom.Text == "==" {
		return truth
	}
	// Not cached < current; or current < cached.
	return truth != cachedFirst
}

// asksSource reports whether a condition rests on a call that was shown the hit, as a conditional request
// or a validating callback is.
func asksSource(atom *model.Value, site uint64) bool {
	return atom.Find(func(v *model.Value) bool {
		if v.Kind != model.Source && v.Kind != model.Pending && v.Kind != model.Unknown {
			return false
		}
		return slices.ContainsFunc(v.Args, func(arg *model.Value) bool {
			return arg.Mentions(site) &&
				(v.Kind != model.Source || arg.Holds(model.Freshness) ||
					atom == v && v.Type.Class == model.Bool && arg.Bare().Kind == model.Hit)
		})
	}) != nil
}
