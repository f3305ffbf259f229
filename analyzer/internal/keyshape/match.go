package keyshape

import (
	"slices"
	"unicode"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// A Spelling is one way to write a key out: its characters, with these in place of its other parts.
type Spelling []rune

const (
	value    rune = -1 - iota // a hole, which has none of the key's own structure in it
	number                    // a hole for a number
	anything                  // a part that may be any text, or none
)

// maxSpellings is the most ways to write one key that are kept apart.
const maxSpellings = 32

// Spellings returns the ways to write the key, with and without each optional part.
func (s Shape) Spellings() []Spelling {
	all := []Spelling{nil}
	for i, part := range s {
		endings := part.spellings(i == 0 && len(s) > 1)
		if len(all)*len(endings) > maxSpellings {
			endings = []Spelling{{anything}}
		}
		var longer []Spelling
		for _, start := range all {
			for _, ending := range endings {
				longer = append(longer, slices.Concat(start, ending))
			}
		}
		all = longer
	}
	return all
}

func (p Part) spellings(leads bool) []Spelling {
	switch {
	case p.Kind == Literal:
		return []Spelling{Spelling(p.Text)}
	case p.Kind == Choice:
		var all []Spelling
		for _, inner := range p.Inner {
			all = append(all, inner.Spellings()...)
		}
		return all
	case p.Kind == Struct && p.Term.Kind == term.Tuple && p.Text != "":
		return []Spelling{append(Spelling(p.Text+":"), value)}
	case p.Kind == List, p.Kind == Unresolved, p.Kind == Hole && leads && IsPrefix(p.Term):
		return []Spelling{{anything}}
	case p.Width == term.Digits:
		return []Spelling{{number}}
	}
	return []Spelling{{value}}
}

// IsPrefix reports whether a hole is text that is set up once, and may be empty or have separators.
func IsPrefix(t *term.Term) bool {
	root := t.Root()
	isReceiver := root.Kind == term.Param && root.Index == 0 && root.At.Frame.Func.Symbol.Method && t != root
	return t.Type.Kind == ir.String && (root.Kind == term.Global || root.Kind == term.Captured || isReceiver && t.Symbol != nil && t.Symbol.Tag == "")
}

// IsBare reports whether the key is one hole. Whoever gives it may have built any key.
func (s Spelling) IsBare() bool { return len(s) == 1 && s[0] < 0 }

// IsOpen reports whether a part of the key may be any text.
func (s Spelling) IsOpen() bool { return slices.Contains(s, anything) }

// Same reports whether two spellings have the same literal text in the same places.
func (s Spelling) Same(other Spelling) bool {
	return slices.EqualFunc(s, other, func(a, b rune) bool { return a == b || a < 0 && b < 0 })
}

// Outline is equal for spellings that are the Same.
func (s Spelling) Outline() string {
	outline := slices.Clone(s)
	for i, r := range outline {
		if r < 0 {
			outline[i] = 0
		}
	}
	return string(outline)
}

// MayEqual reports whether two spellings can be the same key. A hole can stand for literal text of the other key, or
// for one of its holes, but not for both: "user:{id}" is no spelling of "user:{id}:pages".
func (s Spelling) MayEqual(other Spelling) bool {
	for len(s) > 0 && len(other) > 0 && s[0] >= 0 && other[0] >= 0 {
		if s[0] != other[0] {
			return false
		}
		s, other = s[1:], other[1:]
	}
	failed := map[[2]int]bool{}
	var match func(i, j int) bool
	match = func(i, j int) bool {
		if i == len(s) && j == len(other) {
			return true
		}
		if failed[[2]int{i, j}] {
			return false
		}
		failed[[2]int{i, j}] = true
		return i < len(s) && j < len(other) && (s[i] == other[j] || s[i] < 0 && other[j] < 0) && match(i+1, j+1) ||
			absorbs(s[i:], other[j:], func(n int) bool { return match(i+1, j+n) }) ||
			absorbs(other[j:], s[i:], func(n int) bool { return match(i+n, j+1) })
	}
	return match(0, 0)
}

// absorbs tries each number of symbols at the start of text that the hole at the start of s may stand for.
func absorbs(s, text Spelling, rest func(n int) bool) bool {
	if len(s) == 0 || s[0] >= 0 {
		return false
	}
	if s[0] == anything && rest(0) {
		return true
	}
	for n, r := range text {
		if s[0] != anything && r < 0 || s[0] == number && !unicode.IsDigit(r) && r != '-' {
			return false
		}
		if rest(n + 1) {
			return true
		}
	}
	return false
}

// Any reports whether a test holds for some spelling of each key.
func Any(a, b []Spelling, test func(a, b Spelling) bool) bool {
	return slices.ContainsFunc(a, func(x Spelling) bool {
		return slices.ContainsFunc(b, func(y Spelling) bool { return test(x, y) })
	})
}
