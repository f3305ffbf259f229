package model

import "strconv"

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
	if a.Kind == Const && b.Kind == Const && a.Type.Class == Number {
		x, errX := strconv.Atoi(a.Text)
		if y, errY := strconv.Atoi(b.Text); errX == nil && errY == nil {
			return Boolean(x < y)
		}
	}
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
