// Package keyshape reads a key as literal text and holes, and tells whether two keys can be the same.
package keyshape

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// PartKind says what a Part of a key is.
type PartKind uint8

// The kinds of part.
const (
	Literal    PartKind = iota // Text
	Hole                       // Term
	Hash                       // a digest of Inner[0]
	List                       // Inner[0], any number of times
	Choice                     // one of Inner
	Struct                     // the fields in Inner
	Unresolved                 // Text says why
)

// A Part is one piece of a key.
type Part struct {
	Kind  PartKind
	Text  string
	Term  *term.Term
	Width term.Width
	// Bits is the size of a hash, or of what is left of a hole that was cut short; 0 if that is not known.
	Bits int
	// Cut is set if only the start of it is kept.
	Cut   bool
	Inner []Shape
}

// A Shape is a key as a sequence of parts.
type Shape []Part

// maxParts is the most parts, at any depth, that a shape is worked out for.
const maxParts = 3000

// Of returns the shape of a key.
func Of(key *term.Term) Shape {
	b := builder{left: maxParts}
	return b.extend(nil, key)
}

type builder struct{ left int }

func (b *builder) of(t *term.Term) Shape { return b.extend(nil, t) }

func (b *builder) extend(s Shape, t *term.Term) Shape {
	if b.left--; b.left < 0 {
		return append(s, Part{Kind: Unresolved, Term: t, Text: "it has more than " + strconv.Itoa(maxParts) + " parts"})
	}
	switch t.Kind {
	case term.Zero:
		return s
	case term.Const:
		return s.literal(t.Text, t)
	case term.Concat:
		for _, part := range t.Args {
			s = b.extend(s, part)
		}
		return s
	case term.Spelled:
		return s.spelled(b.of(t.Args[0]), t.Width)
	case term.Cut:
		return append(s, b.cut(t))
	case term.Digest:
		if t.Args[0].IsZero() {
			return append(s, Part{Kind: Unresolved, Term: t, Text: "what it hashes is not in view"})
		}
		return append(s, Part{Kind: Hash, Term: t, Width: term.Fixed, Bits: t.Index, Inner: []Shape{b.of(t.Args[0])}})
	case term.Repeat:
		return append(s, Part{Kind: List, Term: t, Inner: []Shape{b.of(t.Args[0])}})
	case term.Joined:
		return append(s, Part{Kind: List, Term: t, Inner: []Shape{b.extend(b.of(term.EachTurn(t.Args[0])), t.Args[1])}})
	case term.Choice:
		return b.choice(s, t)
	case term.Record, term.List, term.Tuple:
		return append(s, b.structure(t))
	case term.Unknown:
		return append(s, Part{Kind: Unresolved, Term: t, Text: t.Text})
	case term.Call:
		if t.Text == term.Matching {
			return append(s, b.of(t.Args[0]).withWildcards(t)...)
		}
	}
	if root := t.Root(); root.Kind == term.Hit || root.Kind == term.Decoded && root.Holds(term.Hit) || t.Kind == term.Source && t.Load.Gap != "" {
		return append(s, Part{Kind: Unresolved, Term: t, Text: "a part of it is only known at run time"})
	}
	return append(s, Part{Kind: Hole, Term: t, Width: naturalWidth(t)})
}

func (s Shape) literal(text string, t *term.Term) Shape {
	if last := len(s) - 1; last >= 0 && s[last].Kind == Literal {
		s[last].Text += text
		return s
	}
	if text == "" {
		return s
	}
	return append(s, Part{Text: text, Term: t})
}

// withWildcards reads each "*" of a pattern as any text.
func (s Shape) withWildcards(t *term.Term) Shape {
	var read Shape
	for _, part := range s {
		if part.Kind != Literal {
			read = append(read, part)
			continue
		}
		for i, piece := range strings.Split(part.Text, "*") {
			if i > 0 {
				read = append(read, Part{Kind: List, Term: t, Text: "*"})
			}
			read = read.literal(piece, part.Term)
		}
	}
	return read
}

// spelled applies an encoding to a shape. Encoding several parts together does nothing to keep them apart.
func (s Shape) spelled(inner Shape, width term.Width) Shape {
	for _, part := range inner {
		if part.Kind == Literal {
			s = s.literal(part.Text, part.Term)
			continue
		}
		if width != term.Natural && len(inner) == 1 && part.Width != term.Fixed && part.Kind != List {
			part.Width = width
		}
		s = append(s, part)
	}
	return s
}

func (b *builder) cut(t *term.Term) Part {
	bitsPerByte, whole := 8, t.Args[0]
	if whole.Kind == term.Spelled && whole.Width == term.Hex {
		bitsPerByte = 4
	}
	part := Part{Kind: Hole, Term: t}
	if inner := b.of(whole); len(inner) == 1 && inner[0].Kind != Literal {
		part = inner[0]
	}
	part.Width, part.Bits, part.Cut = term.Fixed, t.Index*bitsPerByte, true
	return part
}

func (b *builder) choice(s Shape, t *term.Term) Shape {
	part := Part{Kind: Choice, Term: t}
	isWorded := false
	for _, alternative := range t.Args {
		shape := b.of(alternative)
		isWorded = isWorded || len(shape) > 1 || len(shape) == 1 && shape[0].Kind != Hole && shape[0].Kind != Literal && shape[0].Kind != Unresolved
		if !slices.ContainsFunc(part.Inner, func(other Shape) bool { return other.Pattern() == shape.Pattern() && len(other) == len(shape) }) {
			part.Inner = append(part.Inner, shape)
		}
	}
	// A choice among plain values, such as one and its default, is a hole like any other.
	for _, inner := range part.Inner {
		if !isWorded && len(inner) == 1 && inner[0].Kind == Hole {
			return append(s, Part{Kind: Hole, Term: t, Width: inner[0].Width})
		}
	}
	if len(part.Inner) == 1 {
		return s.spelled(part.Inner[0], term.Natural)
	}
	return append(s, part)
}

func (b *builder) structure(t *term.Term) Part {
	part := Part{Kind: Struct, Term: t, Width: term.Fixed, Text: t.Type.Name}
	fields := t.Args
	switch t.Kind {
	case term.Tuple:
		part.Text = t.Text
	case term.Record:
		fields = slices.SortedStableFunc(slices.Values(t.Args[1:]), func(a, b *term.Term) int { return strings.Compare(a.Text, b.Text) })
		if !t.Args[0].IsZero() {
			fields = append(fields, t.Args[0])
		}
	}
	for _, field := range fields {
		if field.Kind == term.Entry || field.Kind == term.Splice {
			field = field.Args[0]
		}
		part.Inner = append(part.Inner, b.of(field))
	}
	return part
}

func naturalWidth(t *term.Term) term.Width {
	switch kind := t.Type.Pointee().Kind; {
	case t.Root().Kind == term.Global, t.Kind == term.Random, t.Kind == term.Encoded, kind == ir.Bool, kind == ir.Array, t.Type.Is("time", "Time"):
		return term.Fixed
	case kind == ir.Number:
		return term.Digits
	case t.Type.IsText():
		return term.Free
	}
	return term.Natural
}

// All returns the parts of s and the parts within them.
func (s Shape) All() []Part {
	var all []Part
	for _, part := range s {
		all = append(all, part)
		for _, inner := range part.Inner {
			all = append(all, inner.All()...)
		}
	}
	return all
}

// Holes returns the terms of the holes in s, at any depth.
func (s Shape) Holes() []*term.Term {
	var holes []*term.Term
	for _, part := range s.All() {
		if part.Kind == Hole {
			holes = append(holes, part.Term)
		}
	}
	return holes
}

// Gap says why a part of the key is not known, or is empty.
func (s Shape) Gap() string {
	for _, part := range s.All() {
		if part.Kind == Unresolved {
			return part.Text
		}
	}
	return ""
}

// Words returns the literal text of s, with a space in place of each other part.
func (s Shape) Words() string {
	var words []string
	for _, part := range s.All() {
		if part.Kind == Literal || part.Kind == Struct {
			words = append(words, part.Text)
		}
	}
	return strings.Join(words, " ")
}
