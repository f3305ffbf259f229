package rules

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// keyScope reports, once a package, a family whose key does not say who may read its entries.
//
//	cache.Get("article:" + id)
func (c *checker) keyScope(f *family.Family) {
	if !isData(f) {
		return
	}
	for _, site := range f.Sites {
		if from := site.Op.From; !site.Op.Defines() && !from.Has(model.Muted|model.Supplied) {
			continue
		}
		if site.Action != model.Get && site.Action != model.Set || arises(site, c.unscopedKey) == "" {
			continue
		}
		if !c.unscoped[site.Pattern] { // the tiers of one cache are families of their own
			c.report(report.KeyScope, site,
				"key %q names no reader scope; add one, as in %q",
				site.Key, withScope(model.ShapeOf(site.Op.Key)))
		}
		c.unscoped[site.Pattern] = model.WordedPattern(site.Pattern)
		return
	}
}

func (c *checker) unscopedKey(op *model.Op) string {
	shape := model.ShapeOf(op.Key)
	if op.Has(model.Open|model.Supplied) || shape.Unresolved() != "" || c.Scope(op) != "" ||
		slices.ContainsFunc(shape.All(), isBuiltElsewhere) {
		return ""
	}
	isPlain := func(part model.Part) bool {
		return part.Kind == model.LiteralPart || part.Kind == model.HashPart || part.Kind == model.StructPart ||
			part.Kind == model.HolePart && (part.Value.Marked(model.Checksum) || part.Value.Root().Kind == model.Global)
	}
	composed := model.WordedPattern(op.Pattern) && slices.ContainsFunc(shape, func(part model.Part) bool { return !isPlain(part) })
	// A constant that a caller passes leaves the family's key as composed as it was.
	composed = composed ||
		op.Pattern != shape.Pattern() && model.WordedPattern(op.Pattern) && strings.Contains(op.Pattern, model.Wildcard) &&
			op.Level > 0
	if !c.strict && (!composed || catalog.ConfigurationWords.In(c.Words.Words(op.Pattern))) {
		return ""
	}
	return "unscoped"
}

// isBuiltElsewhere reports whether a part is a prefix that is set where the store is made, or a key that came
// through a channel. Either may hold a scope.
func isBuiltElsewhere(part model.Part) bool {
	if part.Kind != model.HolePart || !part.Value.Marked(model.KeyLike) || part.Value.Type.Class != model.Text {
		return false
	}
	root := part.Value.Root()
	return root.Marked(model.Receiver|model.Captured) || part.Value.Owner.Has(model.Wrapper) || root.Text == model.Channel
}

// withScope spells a key with "public" after its leading literal, in the key's own separator.
func withScope(shape model.Shape) string {
	if len(shape) < 2 || shape[0].Kind != model.LiteralPart {
		return "public:" + shape.Brief()
	}
	separator := shape[0].Text[len(shape[0].Text)-1:]
	if !strings.ContainsAny(separator, ":/|._-#") {
		return "public:" + shape.Brief()
	}
	return shape[0].Text + "public" + separator + shape[1:].Brief()
}
