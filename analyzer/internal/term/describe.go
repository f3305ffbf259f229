package term

import (
	"strconv"
	"strings"
)

// maxDescribed is how deep a description goes into a term.
const maxDescribed = 6

// String names a term as its code does.
func (t *Term) String() string { return t.describe(maxDescribed) }

func (t *Term) describe(depth int) string {
	if depth == 0 {
		return "..."
	}
	if t.Name != "" && t.Kind != Field && t.Kind != Const {
		return t.Name
	}
	switch t.Kind {
	case Zero:
		return "nil"
	case Const:
		if t.Type.IsText() {
			return strconv.Quote(t.Text)
		}
		return t.Text
	case Global:
		return t.Symbol.Name
	case Clock:
		return "the time"
	case Random:
		return "a random value"
	case Hit:
		return "the hit"
	case Field, Addr:
		return t.describeField(depth)
	case Elem, ElemAddr:
		if t.Args[1].Kind == Const {
			return t.Args[0].describe(depth-1) + "[" + t.Args[1].String() + "]"
		}
		return t.Args[0].describe(depth-1) + "[]"
	case Decoded:
		if name := t.Type.Pointee().Name; name != "" {
			return name
		}
	case Source:
		return t.Text + "()"
	case Param, Captured, Context:
		return t.Text
	}
	for _, arg := range t.Args {
		if !arg.IsConstant() {
			return arg.describe(depth - 1)
		}
	}
	if t.Kind == Call && t.Text != "" {
		return t.Text + "()"
	}
	return "a value"
}

func (t *Term) describeField(depth int) string {
	owner := t.Args[0]
	switch {
	case t.Symbol != nil && t.Symbol.Embedded:
		return owner.describe(depth - 1)
	case strings.HasPrefix(t.Text, "["):
		return owner.describe(depth-1) + t.Text
	case owner.Name == "" && owner.Kind != Field && owner.Kind != Param && owner.Kind != Global && t.Symbol != nil && t.Symbol.Owner != "":
		return t.Symbol.String()
	case owner.Kind == Source && owner.Name == "":
		return t.Text
	}
	return owner.describe(depth-1) + "." + t.Text
}
