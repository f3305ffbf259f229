package keyshape

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// IsWorded reports whether the key spells a word of its own, as against separators and format numbers.
func (s Shape) IsWorded() bool {
	return slices.ContainsFunc(s, func(part Part) bool {
		if part.Kind == Choice {
			return !slices.ContainsFunc(part.Inner, func(inner Shape) bool { return len(inner) > 0 && !inner.IsWorded() })
		}
		return part.Kind == Literal && SpellsWord(part.Text)
	})
}

// SpellsWord reports whether literal text has a word in it. "u:" is one where a key starts; "|v3" and ".gz" are affixes.
func SpellsWord(text string) bool {
	runs := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(runs, func(run string) bool { return len(run) >= 3 || run != "v" && strings.HasPrefix(text, run) })
}

// maxShown is the most characters of a key that a message or a table shows.
const maxShown = 160

// String gives the key as in "article:{id}", cut short if it is very long.
func (s Shape) String() string {
	var b strings.Builder
	for _, part := range s {
		b.WriteString(part.String())
	}
	if text := []rune(b.String()); len(text) > maxShown {
		return string(text[:maxShown]) + "..."
	}
	return b.String()
}

// String gives the part as it reads in a key.
func (p Part) String() string {
	inner := make([]string, len(p.Inner))
	for i, shape := range p.Inner {
		inner[i] = shape.String()
	}
	switch p.Kind {
	case Literal:
		return p.Text
	case Hole:
		return "{" + holeName(p.Term) + "}"
	case Hash:
		return "hash(" + inner[0] + ")"
	case List:
		if len(inner) == 0 {
			return p.Text
		}
		return "[" + inner[0] + "...]"
	case Choice:
		if p.Term.Name != "" && !slices.ContainsFunc(p.Inner, func(s Shape) bool { return len(s) > 1 }) {
			return "{" + p.Term.Name + "}"
		}
		return "(" + strings.Join(inner, "|") + ")"
	case Struct:
		return p.Text + "[" + strings.Join(inner, ", ") + "]"
	}
	return "{?}"
}

// holeName calls a value that was only tidied, as by "s = escape(s)", what it was called before.
func holeName(t *term.Term) string {
	for t.Kind == term.Call && len(t.Args) > 0 && t.Args[0].Type.ID == t.Type.ID && !t.Args[0].IsConstant() {
		t = t.Args[0]
	}
	return t.String()
}

// Wildcard stands for any run of dynamic parts in a Pattern.
const Wildcard = "{}"

// Pattern gives the key without the names of its parts, as in "article:{}". Baselines hold it, so it must not change.
func (s Shape) Pattern() string {
	var b strings.Builder
	for _, part := range s {
		switch {
		case part.Kind == Literal:
			b.WriteString(part.Text)
		case part.Kind == Struct && part.Term.Kind == term.Tuple && part.Text != "": // the noun of a typed method, such as GetUser
			b.WriteString(part.Text + Wildcard)
		case part.Kind == Choice && b.Len() == 0 && (Shape{part}).IsWorded():
			patterns := make([]string, len(part.Inner))
			for i, inner := range part.Inner {
				patterns[i] = inner.Pattern()
			}
			slices.Sort(patterns)
			b.WriteString("(" + strings.Join(slices.Compact(patterns), "|") + ")")
		case !strings.HasSuffix(b.String(), Wildcard):
			b.WriteString(Wildcard)
		}
	}
	return b.String()
}
