package term

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// Terms that need no arguments.
var (
	Nil   = New(Term{Kind: Zero})
	Empty = Literal("")
	True  = New(Term{Kind: Const, Text: "true", Type: ir.BoolType})
	False = New(Term{Kind: Const, Text: "false", Type: ir.BoolType})
	Error = New(Term{Kind: Failure, Type: ir.ErrorType})
)

// Literal returns constant text.
func Literal(text string) *Term { return New(Term{Kind: Const, Text: text, Type: ir.StringType}) }

// Integer returns a constant number.
func Integer(n int) *Term { return New(Term{Kind: Const, Text: strconv.Itoa(n), Type: ir.IntType}) }

// Gap returns a value that is not known, and the reason.
func Gap(reason string, t *ir.Type, inputs ...*Term) *Term {
	return New(Term{Kind: Unknown, Text: reason, Type: t, Args: inputs})
}

// Apply returns the result of a pure function.
func Apply(name string, t *ir.Type, args ...*Term) *Term {
	return New(Term{Kind: Call, Text: name, Type: t, Args: args})
}

// Int returns the value of a constant number.
func (t *Term) Int() (int, bool) {
	if t.Kind == Zero {
		return 0, true
	}
	if t.Kind != Const || t.Type.IsText() {
		return 0, false
	}
	n, err := strconv.Atoi(t.Text)
	return n, err == nil
}

// ConstantText returns the value of constant text.
func (t *Term) ConstantText() (string, bool) {
	if t.Kind != Concat {
		return t.Text, t.IsConstant()
	}
	var text strings.Builder
	for _, part := range t.Args {
		if part.Kind != Const {
			return "", false
		}
		text.WriteString(part.Text)
	}
	return text.String(), true
}

// maxParts is the most parts of one text, or elements of one list, that are kept apart.
const maxParts = 1000

// Concatenate joins texts. Neighbouring constants stay apart, so that two texts can be seen to start alike.
func Concatenate(texts ...*Term) *Term {
	var parts []*Term
	for _, text := range texts {
		parts = append(parts, textParts(text)...)
	}
	switch {
	case len(parts) == 0:
		return Empty
	case len(parts) == 1:
		return parts[0]
	case len(parts) > maxParts:
		return Gap("it has more than "+strconv.Itoa(maxParts)+" parts", ir.StringType, parts...)
	}
	return Make(Concat, ir.StringType, parts...)
}

func textParts(t *Term) []*Term {
	switch {
	case t.Kind == Concat:
		return t.Args
	case t.Kind == Zero, t.Kind == Const && t.Text == "":
		return nil
	}
	return []*Term{t}
}

// Spell returns t as text of a width.
func Spell(t *Term, width Width) *Term {
	switch {
	case t.Kind == Const:
		return t.Typed(ir.StringType)
	case t.Kind == Zero && t.Type.Kind == ir.Number:
		return Literal("0")
	case width == Natural && t.Type.IsText():
		return t
	}
	return New(Term{Kind: Spelled, Width: width, Type: ir.StringType, Args: []*Term{t}})
}

// Append returns the elements of the lists, in order.
func Append(t *ir.Type, lists ...*Term) *Term {
	var items []*Term
	for _, list := range lists {
		items = append(items, listParts(list)...)
	}
	if len(items) > maxParts {
		return Gap("it has more than "+strconv.Itoa(maxParts)+" elements", t, items...)
	}
	return Make(List, t, items...)
}

func listParts(t *Term) []*Term {
	switch t.Kind {
	case List:
		return t.Args
	case Zero:
		return nil
	}
	return []*Term{Make(Splice, t.Type, t)}
}

// Elements returns those of a list, if their number is known.
func (t *Term) Elements() ([]*Term, bool) {
	return t.Args, t.Kind == Zero || t.Kind == List && !slices.ContainsFunc(t.Args, func(item *Term) bool { return item.Kind == Splice })
}

// Join returns the elements of a list with a separator between them.
func Join(list, separator *Term) *Term {
	switch {
	case list.Kind == Choice:
		return list.WithArgs(Map(list.Args, func(t *Term) *Term { return Join(t, separator) })...).Typed(ir.StringType)
	case list.Kind == Repeat:
		return Make(Repeat, ir.StringType, Concatenate(Join(list.Args[0], separator), separator))
	case list.IsZero():
		return Empty
	case list.Kind != List:
		return Make(Joined, ir.StringType, list, separator)
	}
	first := list.Args[0]
	if first.Kind == Splice && len(list.Args) > 1 {
		return Concatenate(joinEach(first.Args[0], Empty, separator), Join(list.WithArgs(list.Args[1:]...), separator))
	} else if first.Kind == Splice {
		first = Join(first.Args[0], separator)
	}
	return Concatenate(first, joinEach(list.WithArgs(list.Args[1:]...), separator, Empty))
}

// joinEach puts text around each element, so that an absent element leaves no separator behind.
func joinEach(list, before, after *Term) *Term {
	switch list.Kind {
	case Zero:
		return Empty
	case Choice, Repeat:
		return list.WithArgs(Map(list.Args, func(t *Term) *Term { return joinEach(t, before, after) })...).Typed(ir.StringType)
	case List:
		return Concatenate(Map(list.Args, func(item *Term) *Term {
			if item.Kind == Splice {
				return joinEach(item.Args[0], before, after)
			}
			return Concatenate(before, item, after)
		})...)
	}
	return Concatenate(before, Make(Joined, ir.StringType, list, Concatenate(before, after)), after)
}

// Map returns f of each term.
func Map(terms []*Term, f func(*Term) *Term) []*Term {
	mapped := make([]*Term, len(terms))
	for i, t := range terms {
		mapped[i] = f(t)
	}
	return mapped
}

// Entry returns a Record's entry of that name, or nil.
func (t *Term) Entry(name string) *Term {
	if t.Kind == Record {
		for _, entry := range t.Args[1:] {
			if entry.Text == name {
				return entry
			}
		}
	}
	return nil
}

// FieldEntry returns the Entry that sets a field.
func FieldEntry(field *ir.Symbol, value *Term) *Term {
	return New(Term{Kind: Entry, Text: field.Name, Symbol: field, Type: value.Type, Args: []*Term{value}})
}

// MapEntry returns the Entry that sets a key of a map, or an index of a list.
func MapEntry(key, value *Term) *Term {
	name, ok := key.ConstantText()
	if !ok {
		name = "\x00" + strconv.FormatUint(key.id, 36)
	}
	return New(Term{Kind: Entry, Text: name, Type: value.Type, Args: []*Term{value, key}})
}

// Replace returns a record or map with an entry set.
func Replace(record, entry *Term) *Term {
	if record.Kind != Record {
		return Make(Record, record.Type, record, entry)
	}
	args := slices.Clone(record.Args)
	if i := slices.Index(args, record.Entry(entry.Text)); i > 0 {
		args[i] = entry
	} else {
		args = append(args, entry)
	}
	return record.WithArgs(args...)
}

// Part returns the part of t with a name that no declaration gives, such as a column or a request's header.
func Part(t *Term, name string, as *ir.Type) *Term {
	return New(Term{Kind: Field, Text: name, Type: as, Args: []*Term{t}})
}

// EachTurn returns the element of a collection that a loop is at.
func EachTurn(collection *Term) *Term {
	for collection.Kind == Copy {
		collection = collection.Args[0]
	}
	return Make(Elem, collection.Type.Pointee().Element(), collection, Make(Turn, ir.IntType, collection))
}

// Result returns one of a call's results.
func (t *Term) Result(i int) *Term {
	if t.Kind == Tuple && i < len(t.Args) {
		return t.Args[i]
	}
	return t
}

// Results packs a call's results.
func Results(results ...*Term) *Term {
	if len(results) == 1 {
		return results[0]
	}
	return Make(Tuple, nil, results...)
}
