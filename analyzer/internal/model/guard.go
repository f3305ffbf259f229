package model

import (
	"slices"
)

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
	if cond.Holds(HasCounter) {
		return nil // it can come out one way in one turn of a loop, and the other way in the next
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
