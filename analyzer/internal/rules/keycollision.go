package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// keyCollision reports a key that two different things can spell.
//
//	cache.Get(owner + name)
func (c *checker) keyCollision(f *family.Family) {
	c.sharedShape(f)
	if slices.ContainsFunc(f.Sites, computedFromKey) {
		return
	}
	for _, site := range f.Sites {
		if site.Action != model.Get && site.Action != model.Set {
			continue
		}
		if problem := arises(site, c.ambiguousKey); problem != "" {
			c.report(report.KeyCollision, site, "key %q %s", site.Key, problem).RunTogether = strings.HasPrefix(problem, runsTogether)
			return
		}
	}
}

// computedFromKey reports whether the value depends on the finished key alone, so that a collision is harmless.
func computedFromKey(set *family.Site) bool {
	return set.Action == model.Set && set.Op.Key.Kind == model.Concat && set.Op.Value.Find(set.Op.Key.Is) != nil &&
		!slices.ContainsFunc(model.Inputs(model.Assume(set.Op.Value, set.Op.Key, true)), func(input *model.Value) bool {
			return slices.ContainsFunc(model.Inputs(set.Op.Key), input.Is)
		})
}

func (c *checker) ambiguousKey(op *model.Op) string {
	if op.Has(model.Open | model.Runtime) {
		return ""
	}
	return c.ambiguity(model.ShapeOf(op.Key))
}

const (
	runsTogether = "runs "
	maxWeakBits  = 32
)

func (c *checker) ambiguity(shape model.Shape) string {
	for i, part := range shape {
		switch {
		case part.Kind == model.HashPart && part.Bits > 0 && part.Bits <= maxWeakBits:
			return fmt.Sprintf("rests on a hash of only %d bits; use one of 128 or more", part.Bits)
		case part.Kind == model.HolePart && part.Bits > 0 && !part.Value.Marked(model.Checksum) &&
			part.Value.Root().Kind == model.Param:
			return fmt.Sprintf("holds only the start of %s; use all of it, or a hash", part.Value)
		case part.Kind == model.ListPart && c.joinsFreeText(part.Inner[0]):
			return fmt.Sprintf("joins the elements of %s without escaping them; quote each", part.Value)
		case i > 0 && c.runTogether(shape[:i], part):
			return fmt.Sprintf(runsTogether+"%s and %s together; quote them, or put a length before each", shape[i-1].Value, part.Value)
		case c.strict && i > 1 && isFreeText(shape[:i], part) && shape[i-1].Kind == model.LiteralPart && isFreeText(shape[:i-2], shape[i-2]):
			return fmt.Sprintf(
				"puts %q between %s and %s, which may both hold it; quote them",
				shape[i-1].Text,
				shape[i-2].Value,
				part.Value,
			)
		}
		for _, inner := range part.Inner {
			if problem := c.ambiguity(inner); problem != "" {
				return problem
			}
		}
	}
	return ""
}

// isVariable reports whether a part's end cannot be told: its width varies, and no length comes before it.
func isVariable(before model.Shape, part model.Part) bool {
	if part.Kind != model.HolePart || part.Width == model.Natural || part.Width >= model.Fixed ||
		part.Value.Root().Marked(model.Receiver|model.Captured) && part.Value.Owner.Has(model.Handle|model.Wrapper) {
		return false
	}
	// A value from a call may have a form, or a separator, of its own.
	if !part.Value.IsInput() && part.Width != model.Digits && part.Value.Kind != model.Field || part.Value.Marked(model.KeyLike) ||
		isLength(part.Value) {
		return false
	}
	return !slices.ContainsFunc(before, func(earlier model.Part) bool {
		return earlier.Kind == model.HolePart && isLength(earlier.Value) && earlier.Value.Args[0].Bare().Is(part.Value.Bare())
	})
}

func isLength(v *model.Value) bool {
	return v.Kind == model.Call && v.Text == "len" && len(v.Args) == 1
}

func isFreeText(before model.Shape, part model.Part) bool {
	return part.Width == model.Free && isVariable(before, part)
}

func (c *checker) runTogether(before model.Shape, second model.Part) bool {
	last := len(before) - 1
	return isVariable(before[:last], before[last]) && isVariable(before, second) &&
		!catalog.PathWords.Ends(c.Words.Words(second.Value.String()))
}

func (c *checker) joinsFreeText(item model.Shape) bool {
	// Text hardly ever holds such a character, which is why it was chosen.
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	if !c.strict && slices.ContainsFunc(item, func(part model.Part) bool { return strings.ContainsFunc(part.Text, isControl) }) {
		return false
	}
	for i, part := range item {
		if isFreeText(item[:i], part) && part.Value.Root().Kind == model.Param &&
			!catalog.TokenListWords.Ends(c.Words.Words(part.Value.String())) {
			return true
		}
	}
	return false
}
