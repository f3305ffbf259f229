package calls

import (
	"regexp"
	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// verbPattern matches a verb of package fmt: its flags, width, precision, argument index and letter.
var verbPattern = regexp.MustCompile(`%([-+# 0]*)(\d*)(?:\.(\d*))?(?:\[(\d+)\])?(.)`)

func (c *call) sprintf(format, args *term.Term) *term.Term {
	var parts []*term.Term
	next := 0
	for _, piece := range piecesOf(format) {
		if piece.Kind != term.Const {
			if piece == format {
				return term.Gap("its format is not a constant", ir.StringType, format, c.Freeze(args))
			}
			parts = append(parts, piece)
			continue
		}
		text, end := piece.Text, 0
		literal := func(text string) *term.Term { return term.Literal(text).With(func(t *term.Term) { t.At = piece.At }) }
		for _, match := range verbPattern.FindAllStringSubmatchIndex(text, -1) {
			group := func(i int) string { return text[max(0, match[2*i]):max(0, match[2*i+1])] }
			parts, end = append(parts, literal(text[end:match[0]])), match[1]
			if group(5) == "%" {
				parts = append(parts, term.Literal("%"))
				continue
			}
			if index, err := strconv.Atoi(group(4)); err == nil {
				next = index - 1
			}
			arg := c.space.Index(c.Content(args), term.Integer(next), ir.AnyType)
			parts, next = append(parts, c.formatted(arg, group(5), group(2) != "", group(3))), next+1
		}
		parts = append(parts, literal(text[end:]))
	}
	return term.Concatenate(parts...)
}

func piecesOf(format *term.Term) []*term.Term {
	if format.Kind == term.Concat {
		return format.Args
	}
	return []*term.Term{format}
}

func (c *call) formatted(arg *term.Term, verb string, padded bool, precision string) *term.Term {
	switch length, err := strconv.Atoi(precision); {
	case verb == "q" && arg.Kind == term.Const:
		return term.Literal(strconv.Quote(arg.Text))
	case verb == "q", verb == "t", padded && arg.Type.Kind == ir.Number:
		return term.Spell(c.Freeze(arg), term.Fixed)
	case verb == "x", verb == "X":
		return term.Spell(c.Freeze(arg), term.Hex)
	case verb == "s" && err == nil:
		return term.New(term.Term{Kind: term.Cut, Index: length, Type: ir.StringType, Args: []*term.Term{c.Freeze(arg)}})
	case verb == "s", verb == "v":
		return c.text(arg)
	}
	return term.Spell(c.Freeze(arg), term.Digits)
}

// text is a value as %v prints it.
func (c *call) text(arg *term.Term) *term.Term {
	return c.space.Distribute(arg, func(arg *term.Term) *term.Term {
		if arg.Type.Kind != ir.Number { // the name of an enum's value tells no more than its number
			if own := c.Method(arg, "String"); own != nil {
				return c.Freeze(own)
			}
		}
		return term.Spell(c.Freeze(arg), term.Natural)
	})
}

// sprint puts a space between two operands if neither is a string, or with spaced between any two.
func (c *call) sprint(args *term.Term, spaced bool) *term.Term {
	items, known := c.Content(args).Elements()
	if !known {
		return term.Join(c.Freeze(args), term.Literal(" "))
	}
	var parts []*term.Term
	for i, item := range items {
		if i > 0 && (spaced || item.Type.Kind != ir.String && items[i-1].Type.Kind != ir.String) {
			parts = append(parts, term.Literal(" "))
		}
		parts = append(parts, c.text(item))
	}
	return term.Concatenate(parts...)
}
