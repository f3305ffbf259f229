package model

import (
	"slices"
)

// Assume returns v as it is when atom comes out as truth.
func Assume(v, atom *Value, truth bool) *Value {
	done := map[*Value]*Value{}
	var assume func(v *Value) *Value
	assume = func(v *Value) *Value {
		if v.Is(atom) {
			return Boolean(truth)
		}
		if len(v.Args) == 0 {
			return v
		}
		if done[v] == nil {
			args := make([]*Value, len(v.Args))
			for i, arg := range v.Args {
				args[i] = assume(arg)
			}
			done[v] = Rebuild(v, args)
		}
		return done[v]
	}
	return assume(v)
}

// Rebuild returns v over other arguments, simplified by what they reveal.
func Rebuild(v *Value, args []*Value) *Value {
	switch v.Kind {
	case If:
		return Choose(args[0], args[1], args[2])
	case Not:
		return Negate(args[0])
	case Compare:
		if v.Text == "==" {
			return Equal(args[0], args[1])
		}
	case Concat:
		return Concatenate(args...)
	case Spelled:
		return Spell(args[0], Width(v.Index)) //nolint:gosec // it was a Width
	case Joined:
		return Join(args[0], args[1])
	case Field:
		return Select(args[0], v)
	case Elem:
		return Index(args[0], args[1], v.Type)
	case List:
		var items []*Value
		for _, item := range args {
			if item.Kind == Splice {
				items = append(items, listParts(item.Args[0])...)
			} else {
				items = append(items, item)
			}
		}
		return Make(List, v.Type, items...)
	case Record:
		return rebuildRecord(v, args)
	}
	return v.WithArgs(args...)
}

func rebuildRecord(v *Value, args []*Value) *Value {
	base := args[0]
	// An entry that puts back what was there is what a write under a false condition leaves.
	entries := slices.DeleteFunc(slices.Clone(args[1:]), func(entry *Value) bool {
		old := entry.Args[0]
		return old.Kind == Field && old.Text == entry.Text && old.Args[0].Is(base.Bare())
	})
	if base.Kind != Record && len(entries) > 0 {
		return v.WithArgs(append([]*Value{base}, entries...)...)
	}
	for _, entry := range entries {
		base = Replace(base, entry, entry.Args[0])
	}
	return base
}
