package model

import "slices"

// Choose returns a if cond holds and b otherwise. What both share is kept outside the choice, so that a
// key that n branches extend has n parts and not 2^n.
func Choose(cond, a, b *Value) *Value {
	if cond.Kind == Not {
		cond, a, b = cond.Args[0], b, a
	}
	if !cond.Is(Either) {
		if a.Kind == If && a.Args[0].Is(cond) {
			a = a.Args[1]
		}
		if b.Kind == If && b.Args[0].Is(cond) {
			b = b.Args[2]
		}
	}
	switch {
	case b.Kind == Void, a.Is(b):
		return a
	case a.Kind == Void, cond.IsZero():
		return b
	case cond.Is(True):
		return a
	case a.Is(True) && b.IsZero():
		return cond
	case b.Is(True) && a.IsZero():
		return Negate(cond)
	}
	if merged := factor(cond, a, b); merged != nil {
		return merged
	}
	return choice(cond, a, b)
}

func choice(cond, a, b *Value) *Value {
	t := a.Type
	if a.Kind == Nil || t == NoType {
		t = b.Type
	}
	return Make(If, t, cond, a, b)
}

func factor(cond, a, b *Value) *Value {
	switch {
	case a.Kind == Concat || b.Kind == Concat:
		if shared, restA, restB := splitShared(textParts(a), textParts(b)); len(shared) > 0 {
			return Concatenate(Concatenate(shared...), Choose(cond, Concatenate(restA...), Concatenate(restB...)))
		}
	case a.Kind == List || b.Kind == List:
		t := a.Type
		if a.Kind != List {
			t = b.Type
		}
		shared, restA, restB := splitShared(listParts(a), listParts(b))
		if len(restA)+len(restB) == 0 {
			return Make(List, t, shared...)
		}
		return Append(t, Make(List, t, shared...), choice(cond, Make(List, t, restA...), Make(List, t, restB...)))
	case (a.Kind == Record || b.Kind == Record) && recordBase(a).Is(recordBase(b)) && sameType(a, b):
		return mergeRecords(cond, a, b)
	}
	return nil
}

func sameType(a, b *Value) bool {
	return a.Kind != Record || b.Kind != Record || a.Type.Name == b.Type.Name
}

func recordBase(v *Value) *Value {
	if v.Kind == Record {
		return v.Args[0]
	}
	return v
}

func mergeRecords(cond, a, b *Value) *Value {
	args, t := []*Value{recordBase(a)}, NoType
	for _, record := range []*Value{a, b} {
		if record.Kind != Record {
			continue
		}
		t = record.Type
		for _, entry := range record.Args[1:] {
			inA, inB := a.Entry(entry.Text), b.Entry(entry.Text)
			switch {
			case record == b && inA != nil: // merged with a's entries
			case inA == inB:
				args = append(args, entry)
			default:
				args = append(args, entry.WithContent(Choose(cond, Select(a, entry), Select(b, entry))))
			}
		}
	}
	return Make(Record, t, args...)
}

// Negate returns !cond.
func Negate(cond *Value) *Value {
	switch {
	case cond.Kind == Not:
		return cond.Args[0]
	case cond.Kind == Void:
		return cond
	case cond.Is(True):
		return False
	case cond.IsZero():
		return True
	}
	return Make(Not, BoolType, cond)
}

// Equal returns a == b.
func Equal(a, b *Value) *Value {
	if isFixed(a) && !isFixed(b) {
		a, b = b, a
	}
	switch {
	case a.Kind == Void || b.Kind == Void:
		return Either
	case a.Kind == If && isFixed(b):
		return Choose(a.Args[0], Equal(a.Args[1], b), Equal(a.Args[2], b))
	case a.IsZero() && b.IsZero(), a.Kind == Const && a.Is(b):
		return True
	case a.Kind == Const && b.Kind == Const, a.IsZero() && neverZero(b), b.IsZero() && neverZero(a):
		return False
	case b.Is(True):
		return a
	case b.Is(False):
		return Negate(a)
	case b.IsZero() && a.Kind == Hit:
		return Negate(FoundAt(a.Site))
	}
	return New(Value{Kind: Compare, Text: "==", Type: BoolType, Args: []*Value{a, b}})
}

// Less returns a < b.
func Less(a, b *Value) *Value {
	return New(Value{Kind: Compare, Text: "<", Type: BoolType, Args: []*Value{a, b}})
}

// FoundAt is the condition that the lookup at site found an entry.
func FoundAt(site uint64) *Value { return New(Value{Kind: Found, Site: site, Type: BoolType}) }

func isFixed(v *Value) bool { return v.IsConstant() || isSentinel(v) }

func isSentinel(v *Value) bool {
	if v.Kind == Deref {
		v = v.Args[0]
	}
	return v.Kind == Global && v.Type.Class == ErrorClass
}

func neverZero(v *Value) bool {
	switch v.Kind {
	case Failure, Object, Addr, ElemAddr, Closure:
		return true
	case Const:
		return !v.IsZero()
	}
	return isSentinel(v)
}

// Entails reports whether cond, when it comes out as truth, settles one of its atoms in a way that accept takes.
func Entails(cond *Value, truth bool, accept func(atom *Value, truth bool) bool) bool {
	switch cond.Kind {
	case Void:
		return true
	case Const, Nil:
		return cond.Is(True) != truth // it cannot come out so
	case Not:
		return Entails(cond.Args[0], !truth, accept)
	case If:
		test := cond.Args[0]
		return (Entails(cond.Args[1], truth, accept) || Entails(test, true, accept)) &&
			(Entails(cond.Args[2], truth, accept) || Entails(test, false, accept))
	}
	return accept(cond, truth)
}

// Guard is a conjunction of conditions.
type Guard []*Value

// Entails reports whether one of the conditions settles an atom in a way that accept takes.
func (g Guard) Entails(accept func(atom *Value, truth bool) bool) bool {
	for _, cond := range g {
		if !cond.IsConstant() && Entails(cond, true, accept) {
			return true
		}
	}
	return false
}

// Requires reports whether g holds only when atom comes out as truth.
func (g Guard) Requires(atom *Value, truth bool) bool {
	return g.Entails(func(a *Value, t bool) bool { return t == truth && a.Is(atom) })
}

// Excludes reports whether g and other cannot both hold.
func (g Guard) Excludes(other Guard) bool {
	return slices.ContainsFunc(other, func(cond *Value) bool { return g.outcome(cond) == False }) ||
		slices.ContainsFunc(g, func(cond *Value) bool { return cond.Kind == If && other.outcome(cond) == False })
}

// outcome returns True or False if g's plain conditions settle cond, else nil.
func (g Guard) outcome(cond *Value) *Value {
	switch cond.Kind {
	case Const, Nil:
		return Boolean(!cond.IsZero())
	case Not:
		if inner := g.outcome(cond.Args[0]); inner != nil {
			return Boolean(inner == False)
		}
		return nil
	case If:
		if test := g.outcome(cond.Args[0]); test == True {
			return g.outcome(cond.Args[1])
		} else if test == False {
			return g.outcome(cond.Args[2])
		}
	}
	for _, known := range g {
		if negated := known.Kind == Not; known.Is(cond) || negated && known.Args[0].Is(cond) {
			return Boolean(!negated)
		}
	}
	return nil
}

// Holds reports whether any condition has a part with one of the marks.
func (g Guard) Holds(marks Marks) bool {
	for _, cond := range g {
		if cond.Holds(marks) {
			return true
		}
	}
	return false
}

// And returns g with more conditions. It never writes to g's array, which other guards share.
func (g Guard) And(conds ...*Value) Guard { return append(slices.Clip(g), conds...) }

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
