// Package logic holds the conditions under which code runs, as binary decision diagrams. Equal conditions are
// equal numbers, and whether two can hold at once is a cheap question.
package logic

import (
	"math"
	"math/bits"
	"slices"
)

// Cond is a condition of one Logic. Its lowest bit negates it.
type Cond int32

// The constant conditions.
const (
	False Cond = iota
	True
)

// Not returns the opposite of c.
func (c Cond) Not() Cond { return c ^ 1 }

// Atom numbers a condition that is not analysed further, from 1.
type Atom int32

// A node decides on an atom. Newer atoms are nearer the root, so one more branch on a path adds one node.
type node struct {
	atom, oldest Atom
	low, high    Cond
}

// maxNodes bounds a Logic's memory.
const maxNodes = 200_000

// Logic makes and combines conditions. It is not safe for concurrent use.
type Logic struct {
	nodes  []node
	unique map[node]Cond
	// recent holds the latest conjunctions. A newer one takes the place of an older one with the same hash.
	recent []conjunction
	atoms  Atom
	work   int
}

// A conjunction is the result of And. It is unbuilt if only the fact that it can hold is known.
type conjunction struct{ a, b, both Cond }

const unbuilt Cond = -1

// slot returns the place for the conjunction of two conditions, and whether it has that.
func (l *Logic) slot(a, b Cond) (*conjunction, bool) {
	if wanted := min(l.work+1, maxNodes); len(l.recent) < wanted {
		l.recent = make([]conjunction, 2<<bits.Len(uint(wanted)))
	}
	c := &l.recent[(int64(a)*2654435761+int64(b))*2246822519>>24&int64(len(l.recent)-1)]
	return c, c.a == a && c.b == b
}

// Work counts the steps that combining conditions has taken.
func (l *Logic) Work() int { return l.work }

// Exhausted reports whether the limit on size was reached. From then on, And ignores its second condition.
func (l *Logic) Exhausted() bool { return len(l.nodes) >= maxNodes }

// NewAtom returns a new atom.
func (l *Logic) NewAtom() Atom {
	l.atoms++
	return l.atoms
}

// Holds returns the condition that an atom is true.
func (l *Logic) Holds(a Atom) Cond { return l.decide(a, False, True) }

func (l *Logic) decide(a Atom, low, high Cond) Cond {
	if low == high {
		return low
	}
	if low&1 == 1 {
		return l.decide(a, low.Not(), high.Not()).Not()
	}
	if l.nodes == nil {
		l.nodes, l.unique = []node{{}}, map[node]Cond{}
	}
	n := node{a, min(a, l.Oldest(low), l.Oldest(high)), low, high}
	c, ok := l.unique[n]
	if !ok {
		c = Cond(len(l.nodes) << 1) //nolint:gosec // bounded by maxNodes
		l.nodes, l.unique[n] = append(l.nodes, n), c
	}
	return c
}

// Oldest returns the first of the atoms that c depends on. If there is none, it is above every atom.
func (l *Logic) Oldest(c Cond) Atom {
	if c <= True {
		return math.MaxInt32
	}
	return l.nodes[c>>1].oldest
}

// Newest returns the last of the atoms that c depends on, or 0.
func (l *Logic) Newest(c Cond) Atom {
	if c <= True {
		return 0
	}
	return l.nodes[c>>1].atom
}

// split returns c with the atom false and true. No newer atom may be in c.
func (l *Logic) split(c Cond, a Atom) (low, high Cond) {
	if l.Newest(c) != a {
		return c, c
	}
	n := l.nodes[c>>1]
	return n.low ^ c&1, n.high ^ c&1
}

// And returns the condition that both hold.
func (l *Logic) And(a, b Cond) Cond {
	switch {
	case a == b, b == True:
		return a
	case a == True:
		return b
	case a == False, b == False, a == b.Not():
		return False
	case l.Exhausted():
		return a
	}
	a, b = min(a, b), max(a, b)
	if known, ok := l.slot(a, b); ok && known.both != unbuilt {
		return known.both
	}
	l.work++
	atom := max(l.Newest(a), l.Newest(b))
	a0, a1 := l.split(a, atom)
	b0, b1 := l.split(b, atom)
	both := l.decide(atom, l.And(a0, b0), l.And(a1, b1))
	slot, _ := l.slot(a, b)
	*slot = conjunction{a, b, both}
	return both
}

// Or returns the condition that either holds.
func (l *Logic) Or(a, b Cond) Cond { return l.And(a.Not(), b.Not()).Not() }

// Possible reports whether a and b can hold at once.
func (l *Logic) Possible(a, b Cond) bool {
	if a, b = min(a, b), max(a, b); a <= True || a == b || a == b.Not() {
		return a != False && a != b.Not()
	}
	slot, ok := l.slot(a, b)
	if ok {
		return slot.both != False
	}
	l.work++
	atom := max(l.Newest(a), l.Newest(b))
	a0, a1 := l.split(a, atom)
	b0, b1 := l.split(b, atom)
	both := False
	if l.Possible(a0, b0) || l.Possible(a1, b1) {
		both = unbuilt
	}
	*slot = conjunction{a, b, both}
	return both != False
}

// Implies reports whether b holds whenever a does.
func (l *Logic) Implies(a, b Cond) bool { return !l.Possible(a, b.Not()) }

// Simplify returns a condition that equals c wherever known holds, and is usually smaller.
func (l *Logic) Simplify(c, known Cond) Cond {
	if c <= True || known <= True {
		return c
	}
	return l.simplify(c, known, map[[2]Cond]Cond{})
}

func (l *Logic) simplify(c, known Cond, done map[[2]Cond]Cond) Cond {
	switch {
	case c <= True, known <= True:
		return c
	case c == known:
		return True
	case c == known.Not():
		return False
	}
	atom := max(l.Newest(c), l.Newest(known))
	c0, c1 := l.split(c, atom)
	k0, k1 := l.split(known, atom)
	switch {
	case k0 == False:
		return l.simplify(c1, k1, done)
	case k1 == False:
		return l.simplify(c0, k0, done)
	}
	result, ok := done[[2]Cond{c, known}]
	if !ok {
		if c0 == c1 {
			result = l.simplify(c, l.Or(k0, k1), done)
		} else {
			result = l.decide(atom, l.simplify(c0, k0, done), l.simplify(c1, k1, done))
		}
		done[[2]Cond{c, known}] = result
	}
	return result
}

// Assume returns what is left of c once an atom's value is known.
func (l *Logic) Assume(c Cond, a Atom, value bool) Cond {
	done := map[Cond]Cond{}
	var assume func(c Cond) Cond
	assume = func(c Cond) Cond {
		atom := l.Newest(c)
		if atom < a {
			return c
		}
		low, high := l.split(c, atom)
		if atom == a && value {
			return high
		} else if atom == a {
			return low
		}
		result, ok := done[c]
		if !ok {
			result = l.decide(atom, assume(low), assume(high))
			done[c] = result
		}
		return result
	}
	return assume(c)
}

// Decides reports whether the atom's value alone can turn a case of a into one of b.
func (l *Logic) Decides(atom Atom, a, b Cond) bool {
	return l.Possible(l.Assume(a, atom, true), l.Assume(b, atom, false)) || l.Possible(l.Assume(a, atom, false), l.Assume(b, atom, true))
}

// Atoms returns those that c depends on, oldest first.
func (l *Logic) Atoms(c Cond) []Atom {
	var atoms []Atom
	seen := map[Cond]bool{}
	var visit func(c Cond)
	visit = func(c Cond) {
		if c > True && !seen[c|1] {
			seen[c|1] = true
			n := l.nodes[c>>1]
			atoms = append(atoms, n.atom)
			visit(n.low)
			visit(n.high)
		}
	}
	visit(c)
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// A Literal is an atom with a value.
type Literal struct {
	Atom  Atom
	Value bool
}

// Forced returns the atoms that have one value wherever c holds, oldest first.
func (l *Logic) Forced(c Cond) []Literal {
	// An atom is free if some way to True skips it, or if there are ways through both of its values.
	type ways struct {
		low, high bool
		// reach is the oldest atom that an edge from this one leads to.
		reach Atom
	}
	all, seen := map[Atom]ways{}, map[Cond]bool{}
	var visit func(c Cond)
	visit = func(c Cond) {
		if c <= True || seen[c] {
			return
		}
		atom := l.Newest(c)
		low, high := l.split(c, atom)
		w, ok := all[atom]
		if seen[c] = true; !ok {
			w.reach = atom
		}
		for _, next := range []Cond{low, high} {
			if next != False {
				w.reach = min(w.reach, l.Newest(next))
			}
		}
		all[atom] = ways{w.low || low != False, w.high || high != False, w.reach}
		visit(low)
		visit(high)
	}
	visit(c)
	var forced []Literal
	reach := l.Newest(c)
	for _, atom := range slices.Backward(l.Atoms(c)) {
		w := all[atom]
		if reach >= atom && w.low != w.high {
			forced = append(forced, Literal{atom, w.high})
		}
		reach = min(reach, w.reach)
	}
	slices.Reverse(forced)
	return forced
}

// Compact frees the memory that only makes further work faster.
func (l *Logic) Compact() { l.recent, l.work = nil, 0 }
