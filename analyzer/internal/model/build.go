package model

import (
	"slices"
	"strconv"
)

// Literal returns constant text.
func Literal(text string) *Value { return New(Value{Kind: Const, Text: text, Type: TextType}) }

// Integer returns a constant number.
func Integer(n int) *Value { return New(Value{Kind: Const, Text: strconv.Itoa(n), Type: IntType}) }

// Boolean returns True or False.
func Boolean(truth bool) *Value {
	if truth {
		return True
	}
	return False
}

// Make returns a value of the kind over args, without simplifying it.
func Make(kind Kind, t *Type, args ...*Value) *Value {
	return New(Value{Kind: kind, Type: t, Args: args})
}

// Concatenate returns the parts as one text.
func Concatenate(parts ...*Value) *Value {
	var flat []*Value
	for _, part := range parts {
		flat = append(flat, textParts(part)...)
	}
	switch len(flat) {
	case 0:
		return Empty
	case 1:
		return flat[0]
	}
	return Make(Concat, TextType, flat...)
}

// Extend is Concatenate for text that grows, as by +=. Its result is a Concat even of one part, so that a
// loop which starts from nothing is seen to repeat.
func Extend(text, more *Value) *Value {
	if text.IsZero() && more.Kind != Concat && !more.IsConstant() {
		return Make(Concat, TextType, more)
	}
	return Concatenate(text, more)
}

func textParts(v *Value) []*Value {
	switch {
	case v.Kind == Concat:
		return v.Args
	case v.Kind <= Nil, v.Kind == Const && v.Text == "":
		return nil
	}
	return []*Value{v}
}

// Spell returns v as text of the given width.
func Spell(v *Value, width Width) *Value {
	switch {
	case v.Kind == Const && width != Subkey:
		return Literal(v.Text)
	case width == Natural && v.Type.Class == Text:
		return v
	}
	return New(Value{Kind: Spelled, Index: int(width), Type: TextType, Args: []*Value{v}})
}

// Append returns the elements of the lists, in order.
func Append(t *Type, lists ...*Value) *Value {
	var items []*Value
	for _, list := range lists {
		items = append(items, listParts(list)...)
	}
	return Make(List, t, items...)
}

func listParts(v *Value) []*Value {
	switch v.Kind {
	case List:
		return v.Args
	case Void, Nil:
		return nil
	}
	return []*Value{Make(Splice, nil, v)}
}

// Listed returns the elements of v, if their number is known.
func Listed(v *Value) ([]*Value, bool) {
	known := v.Kind == Nil || v.Kind == List && !slices.ContainsFunc(v.Args, func(item *Value) bool { return item.Kind == Splice })
	return v.Args, known
}

// Join returns the elements of list with sep between them.
func Join(list, sep *Value) *Value {
	if list.Kind == If {
		return Choose(list.Args[0], Join(list.Args[1], sep), Join(list.Args[2], sep))
	}
	if list.Kind == Repeat {
		return Make(Repeat, TextType, Concatenate(Join(list.Args[0], sep), sep))
	}
	if list.Kind != List && list.Kind != Nil {
		return Make(Joined, TextType, list, sep)
	}
	if len(list.Args) == 0 {
		return Empty
	}
	first := list.Args[0]
	if first.Kind == Splice {
		first = Join(first.Args[0], sep)
	}
	return Concatenate(first, joinAfter(list.WithArgs(list.Args[1:]...), sep))
}

// joinAfter puts sep before each element, so that an absent element leaves no separator behind.
func joinAfter(list, sep *Value) *Value {
	switch list.Kind {
	case Nil:
		return Empty
	case If:
		return Choose(list.Args[0], joinAfter(list.Args[1], sep), joinAfter(list.Args[2], sep))
	case Repeat:
		return Make(Repeat, TextType, joinAfter(list.Args[0], sep))
	case List:
		var parts []*Value
		for _, item := range list.Args {
			if item.Kind == Splice {
				parts = append(parts, joinAfter(item.Args[0], sep))
			} else {
				parts = append(parts, sep, item)
			}
		}
		return Concatenate(parts...)
	}
	return Concatenate(sep, Make(Joined, TextType, list, sep))
}

// Select returns the field of v that like, a Field, Addr or Entry, names.
func Select(v, like *Value) *Value {
	switch v.Kind {
	case Void, Nil:
		return v
	case If:
		return Choose(v.Args[0], Select(v.Args[1], like), Select(v.Args[2], like))
	case Record:
		if entry := v.Entry(like.Text); entry != nil {
			return entry.Args[0]
		}
		if !like.Marked(Getter) || v.Args[0].Kind != Nil {
			return Select(v.Args[0], like)
		}
	case Deref:
		v = v.Args[0]
	}
	return New(
		Value{
			Kind:  Field,
			Text:  like.Text,
			Marks: like.Marks,
			Type:  like.Type,
			Owner: like.Owner,
			Label: like.Label,
			Args:  []*Value{v},
		},
	)
}

// Entry returns a Record's entry of that name, or nil.
func (v *Value) Entry(name string) *Value {
	if v.Kind == Record {
		for _, entry := range v.Args[1:] {
			if entry.Text == name {
				return entry
			}
		}
	}
	return nil
}

// WithContent returns an Entry with another content.
func (v *Value) WithContent(content *Value) *Value {
	return v.WithArgs(append([]*Value{content}, v.Args[1:]...)...)
}

// Replace returns v with the field that like names set to content.
func Replace(v, like, content *Value) *Value {
	entry := New(
		Value{Kind: Entry, Text: like.Text, Marks: like.Marks, Type: like.Type, Owner: like.Owner, Args: []*Value{content}},
	)
	if like.Kind == Entry {
		entry = like.WithContent(content)
	}
	t := v.Type
	if like.Owner != nil && !t.Concrete() {
		t = like.Owner
	}
	if v.Kind != Record {
		return Make(Record, t, v, entry)
	}
	args := slices.Clone(v.Args)
	if i := slices.Index(args, v.Entry(like.Text)); i > 0 {
		args[i] = entry
	} else {
		args = append(args, entry)
	}
	return Make(Record, t, args...)
}

// Index returns the element of a slice, array or map.
func Index(v, index *Value, t *Type) *Value {
	switch v.Kind {
	case Void, Nil:
		return v
	case If:
		a, b := Index(v.Args[1], index, t), Index(v.Args[2], index, t)
		// A constant that is appended on one branch tells which way the condition went.
		if a.Kind == Const && b.Kind == Void {
			b = Zero
		} else if b.Kind == Const && a.Kind == Void {
			a = Zero
		}
		return Choose(v.Args[0], a, b)
	case Splice, Repeat:
		return Index(v.Args[0], index, t)
	case List:
		return listElement(v, index, t)
	case Record:
		if entry := v.Entry(index.Text); entry != nil && index.Kind == Const {
			return entry.Args[0]
		}
		merged := Index(v.Args[0], index, t)
		for _, entry := range v.Args[1:] {
			if len(entry.Args) == 2 && entry.Args[1].Is(index) {
				return entry.Args[0]
			}
			if index.Kind != Const || len(entry.Args) == 2 {
				merged = Choose(Either, entry.Args[0], merged)
			}
		}
		if index.Kind == Const {
			return merged
		}
		return Choose(Make(Influence, BoolType, index), merged, Zero)
	case Deref:
		v = v.Args[0]
	}
	return Make(Elem, t, v, index)
}

func listElement(list, index *Value, t *Type) *Value {
	if items, known := Listed(list); known && index.Kind == Const {
		if i, err := strconv.Atoi(index.Text); err == nil && i >= 0 && i < len(items) {
			return items[i]
		}
	}
	merged := Nothing
	for _, item := range slices.Backward(list.Args) {
		if item.Kind == Splice {
			item = Index(item, index, t)
		}
		if item.Kind != Nil {
			merged = Choose(Either, item, merged)
		}
	}
	return merged
}

// Widen returns the value of a variable after a loop, given its value before and after one turn.
func Widen(before, after *Value) *Value {
	if before.Is(after) || after.Kind == Void {
		return before
	}
	if after.Kind == Repeat || after.Kind == Param && after.Type.Class == Struct {
		return after // it, or a list of functional options, stands for any number of turns already
	}
	if after.Kind == List {
		if shared, rest, added := splitShared(listParts(before), after.Args); len(rest) == 0 {
			return Append(after.Type, Make(List, nil, shared...), Make(Repeat, after.Type, Make(List, after.Type, added...)))
		}
	}
	if after.Kind == Concat {
		if shared, rest, added := splitShared(textParts(before), after.Args); len(rest) == 0 {
			return Concatenate(Concatenate(shared...), Make(Repeat, TextType, Concatenate(added...)))
		}
	}
	return Choose(Either, after, before)
}

func splitShared(a, b []*Value) (shared, restA, restB []*Value) {
	n := 0
	for n < len(a) && n < len(b) && a[n].Is(b[n]) {
		n++
	}
	return a[:n], a[n:], b[n:]
}
