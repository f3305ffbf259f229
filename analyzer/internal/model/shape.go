package model

import (
	"slices"
	"strings"
	"unicode"
)

// Width says how a part of a key can be told from its neighbours.
type Width uint8

// The widths.
const (
	Natural Width = iota // that of the value's type
	Free                 // any text
	Escaped              // of any length, without separators
	Hex                  // Escaped, at four bits a character
	Digits
	Fixed  // of one length, quoted, or the same in every call
	Subkey // a field within the entry that the rest of the key names
)

// PartKind says what a Part of a key is.
type PartKind uint8

// The kinds of part.
const (
	LiteralPart    PartKind = iota // Text
	HolePart                       // Value
	HashPart                       // a digest of Inner[0]
	ListPart                       // Inner[0], any number of times
	ChoicePart                     // one of Inner
	StructPart                     // the fields in Inner
	UnresolvedPart                 // Text says why
)

// A Part is one piece of a key.
type Part struct {
	Kind  PartKind
	Text  string
	Value *Value
	Width Width
	// Bits is the size of a hash, or of what is left of a hole that was cut short; 0 if not known.
	Bits  int
	Inner []Shape
}

// A Shape is a key as a sequence of parts.
type Shape []Part

// ShapeOf returns the shape of a key.
func ShapeOf(key *Value) Shape { return Shape(nil).extend(key) }

func (s Shape) extend(v *Value) Shape {
	switch v.Kind {
	case Void, Nil, Influence:
		return s
	case Const:
		return s.literal(v.Text)
	case Concat:
		for _, part := range v.Args {
			s = s.extend(part)
		}
		return s
	case Spelled:
		return s.spelled(v.Args[0], Width(v.Index)) //nolint:gosec // it was a Width
	case Cut:
		return append(s, cutPart(v))
	case Digest:
		if v.Args[0].IsZero() {
			return append(s, Part{Kind: UnresolvedPart, Value: v, Text: "what it hashes is not in view"})
		}
		return append(s, Part{Kind: HashPart, Value: v, Width: Fixed, Bits: v.Index, Inner: []Shape{ShapeOf(v.Args[0])}})
	case Repeat:
		return append(s, Part{Kind: ListPart, Value: v, Inner: []Shape{ShapeOf(v.Args[0])}})
	case Joined:
		item := Part{Kind: HolePart, Value: v.Args[0], Width: Free}
		return append(s, Part{Kind: ListPart, Value: v, Inner: []Shape{Shape{item}.extend(v.Args[1])}})
	case If:
		return s.choice(v)
	case Record, List:
		return append(s, structPart(v))
	case Unknown:
		return append(s, Part{Kind: UnresolvedPart, Value: v, Text: v.Text})
	case Formatted:
		return append(s, Part{Kind: UnresolvedPart, Value: v, Text: "its format is not a constant"})
	}
	if v.Kind == Deref && v.Args[0].Kind != Hit {
		return s.extend(v.Args[0].Typed(v.Type))
	}
	return append(s, Part{Kind: HolePart, Value: v, Width: naturalWidth(v)})
}

func (s Shape) literal(text string) Shape {
	if last := len(s) - 1; last >= 0 && s[last].Kind == LiteralPart {
		s[last].Text += text
		return s
	}
	if text == "" {
		return s
	}
	return append(s, Part{Text: text})
}

func (s Shape) spelled(v *Value, width Width) Shape {
	inner := ShapeOf(v)
	if width == Subkey {
		return append(s, Part{Kind: StructPart, Value: v, Width: Subkey, Inner: []Shape{inner}})
	}
	for _, part := range inner {
		if part.Kind == LiteralPart {
			s = s.literal(part.Text)
			continue
		}
		if width != Natural && (part.Width != Fixed || len(inner) > 1) {
			part = part.spelledAs(width, len(inner) == 1)
		}
		s = append(s, part)
	}
	return s
}

// spelledAs applies an encoding to a part. Encoding several parts together does nothing to keep them apart.
func (p Part) spelledAs(width Width, alone bool) Part {
	if alone && p.Kind != ListPart {
		p.Width = width
	}
	return p
}

func cutPart(v *Value) Part {
	bitsPerByte, whole := 8, v.Args[0]
	if whole.Kind == Spelled && Width(whole.Index) == Hex { //nolint:gosec // it was a Width
		bitsPerByte = 4
	}
	part := Part{Kind: HolePart, Value: v, Width: Fixed}
	if inner := ShapeOf(whole); len(inner) == 1 && inner[0].Kind != LiteralPart {
		part = inner[0]
	}
	part.Width, part.Bits = Fixed, v.Index*bitsPerByte
	return part
}

func (s Shape) choice(v *Value) Shape {
	part := Part{Kind: ChoicePart, Value: v}
	for _, alternative := range v.Alternatives() {
		shape := ShapeOf(alternative)
		if !slices.ContainsFunc(part.Inner, func(other Shape) bool { return other.String() == shape.String() }) {
			part.Inner = append(part.Inner, shape)
		}
	}
	// A choice that only tidies one value, such as a default or a leading slash, reads as that value.
	var holes []Part
	for _, inner := range part.Inner {
		holes = append(
			holes,
			slices.DeleteFunc(slices.Clone(inner), func(p Part) bool { return p.Kind == LiteralPart && !spellsWord(p.Text) })...)
	}
	if holes = slices.CompactFunc(holes, func(a, b Part) bool { return a.String() == b.String() }); len(holes) == 1 {
		part.Text = holes[0].String()
	}
	if v.Label != "" {
		part.Text = "{" + v.Label + "}"
	}
	return append(s, part)
}

func structPart(v *Value) Part {
	part := Part{Kind: StructPart, Value: v, Width: Fixed, Text: ShortName(v.Type.Name)}
	for _, field := range v.Args {
		if field.Kind == Entry || field.Kind == Splice {
			field = field.Args[0]
		}
		if field.Kind != Nil {
			part.Inner = append(part.Inner, ShapeOf(field))
		}
	}
	return part
}

func naturalWidth(v *Value) Width {
	root := v.Root()
	switch {
	case root.Kind == Global,
		root.Marked(Receiver|Captured) && v.Marked(KeyLike),
		root.Kind == Random,
		v.Kind == Encoded,
		v.Marked(Checksum):
		return Fixed
	case v.Type.Class == Number, v.Type.Class == Duration:
		return Digits
	case v.Type.Class == Text:
		return Free
	case v.Type.Class == Bool, v.Type.Class == Array, v.Type.Class == Time:
		return Fixed
	}
	return Natural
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

// Unresolved says why a part of the key is not known, or is empty.
func (s Shape) Unresolved() string {
	for _, part := range s.All() {
		if part.Kind == UnresolvedPart {
			return part.Text
		}
	}
	return ""
}

// Worded reports whether the key spells a word of its own, as against separators and format numbers.
func (s Shape) Worded() bool {
	return slices.ContainsFunc(s, func(part Part) bool {
		if part.Kind == ChoicePart {
			return !slices.ContainsFunc(part.Inner, func(inner Shape) bool { return len(inner) > 0 && !inner.Worded() })
		}
		return part.Kind == LiteralPart && spellsWord(part.Text)
	})
}

func spellsWord(text string) bool {
	runs := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	// "u:" is a word where a key starts; "|v3" and ".gz" are affixes.
	return slices.ContainsFunc(runs, func(run string) bool {
		return len(run) >= 3 || run != "v" && strings.HasPrefix(text, run)
	})
}

// String gives the key as in "article:{id}".
func (s Shape) String() string {
	var b strings.Builder
	for _, part := range s {
		b.WriteString(part.String())
	}
	return b.String()
}

// maxShown is the most characters of a key that a message or a table shows.
const maxShown = 160

// Brief is String, cut short if it is very long.
func (s Shape) Brief() string {
	if text := []rune(s.String()); len(text) > maxShown {
		return string(text[:maxShown]) + "..."
	}
	return s.String()
}

// String gives the part as it reads in a key.
func (p Part) String() string {
	inner := make([]string, len(p.Inner))
	for i, shape := range p.Inner {
		inner[i] = shape.String()
	}
	switch p.Kind {
	case LiteralPart:
		return p.Text
	case HolePart:
		if p.Value.Kind == Field && p.Value.Marked(KeyLike) && p.Value.Root().Marked(Receiver) {
			return "{" + p.Value.Text + "}"
		}
		return "{" + withArguments(p.Value) + "}"
	case HashPart:
		return "hash(" + inner[0] + ")"
	case ListPart:
		return "[" + inner[0] + "...]"
	case ChoicePart:
		if p.Text != "" && (p.Value.Label != "" || !slices.Contains(inner, "")) {
			return p.Text
		}
		return "(" + strings.Join(inner, "|") + ")"
	case StructPart:
		return p.Text + "[" + strings.Join(inner, ", ") + "]"
	}
	return "{?}"
}

// withArguments is String, with what a call is given if that is a parameter or two.
func withArguments(v *Value) string {
	name, isCall := strings.CutSuffix(v.String(), "()")
	if !isCall || v.Kind != Call && v.Kind != Source || v.Marked(Method) && len(v.Args) == 1 {
		return v.String()
	}
	var names []string
	for _, input := range Inputs(v) {
		if root := input.Root(); root.Kind == Param && !root.Marked(Receiver) && !root.Type.Has(Handle) && !slices.Contains(names, input.String()) {
			names = append(names, input.String())
		}
	}
	if len(names) > 2 {
		return v.String()
	}
	return name + "(" + strings.Join(names, ", ") + ")"
}

// Wildcard stands for any run of dynamic parts in a Pattern.
const Wildcard = "{}"

// Pattern gives the key without the names of its parts, as in "article:{}". Keys of one family share it.
func (s Shape) Pattern() string {
	var b strings.Builder
	for _, part := range s {
		switch {
		case part.Width == Subkey:
		case part.Kind == LiteralPart:
			b.WriteString(part.Text)
		case part.Kind == StructPart && part.Value.Type.Class == Other: // the noun of a typed method, such as GetUser
			b.WriteString(part.Text + Wildcard)
		case part.Kind == ChoicePart && b.Len() == 0 && (Shape{part}).Worded():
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

// WordedPattern is Worded for a Pattern.
func WordedPattern(pattern string) bool {
	return slices.ContainsFunc(strings.Split(pattern, Wildcard), spellsWord)
}
