package logic_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cachevet/cachevet/analyzer/internal/logic"
)

const atomCount, rowCount = 6, 1 << 6

// A table has a bit for each row, and the bits of a row's number are the values of the atoms.
type table uint64

func tableOf(holds func(row int) bool) (t table) {
	for row := range rowCount {
		if holds(row) {
			t |= 1 << row
		}
	}
	return t
}

func (t table) at(row int) bool { return t>>row&1 == 1 }

func bit(a logic.Atom) int { return 1 << (a - 1) }

func (t table) assume(a logic.Atom, value bool) table {
	return tableOf(func(row int) bool { return value && t.at(row|bit(a)) || !value && t.at(row&^bit(a)) })
}

func (t table) atoms() (atoms []logic.Atom) {
	for a := logic.Atom(1); a <= atomCount; a++ {
		if t.assume(a, true) != t.assume(a, false) {
			atoms = append(atoms, a)
		}
	}
	return atoms
}

func (t table) forced() (literals []logic.Literal) {
	for a := logic.Atom(1); a <= atomCount; a++ {
		if canHold, canFail := t.assume(a, true) != 0, t.assume(a, false) != 0; canHold != canFail {
			literals = append(literals, logic.Literal{Atom: a, Value: canHold})
		}
	}
	return literals
}

type formula struct {
	cond  logic.Cond
	table table
}

// evaluate reads a condition's table off the diagram.
func evaluate(l *logic.Logic, c logic.Cond) table {
	return tableOf(func(row int) bool {
		left := c
		for a := logic.Atom(atomCount); a > 0; a-- {
			left = l.Assume(left, a, row&bit(a) != 0)
		}
		return left == logic.True
	})
}

func TestAgainstTruthTables(t *testing.T) {
	for seed := range uint64(20) {
		random, l := rand.New(rand.NewPCG(seed, 1)), new(logic.Logic)
		pool := []formula{{logic.False, 0}}
		for range atomCount {
			a := l.NewAtom()
			pool = append(pool, formula{l.Holds(a), tableOf(func(row int) bool { return row&bit(a) != 0 })})
		}
		pick := func() formula {
			f := pool[random.IntN(len(pool))]
			if random.IntN(2) == 0 {
				return formula{f.cond.Not(), ^f.table}
			}
			return f
		}
		canonical := map[table]logic.Cond{0: logic.False, ^table(0): logic.True}
		for step := range 500 {
			a, b, atom := pick(), pick(), logic.Atom(1+random.IntN(atomCount))
			expect := func(name string, holds bool) {
				if !holds {
					t.Fatalf("seed %d, step %d: %s is wrong for %016x, %016x and atom %d", seed, step, name, a.table, b.table, atom)
				}
			}
			add := func(name string, f formula) {
				expect(name, evaluate(l, f.cond) == f.table)
				if known, ok := canonical[f.table]; ok {
					expect("the number of "+name, known == f.cond)
				} else {
					canonical[f.table], pool = f.cond, append(pool, f)
				}
			}
			// Possible comes first, since it leaves entries that And must not take for results.
			expect("Possible", l.Possible(a.cond, b.cond) == (a.table&b.table != 0))
			expect("Implies", l.Implies(a.cond, b.cond) == (a.table&^b.table == 0))
			add("And", formula{l.And(a.cond, b.cond), a.table & b.table})
			add("Or", formula{l.Or(a.cond, b.cond), a.table | b.table})
			add("Assume", formula{l.Assume(a.cond, atom, step%2 == 0), a.table.assume(atom, step%2 == 0)})
			expect("Simplify", evaluate(l, l.Simplify(a.cond, b.cond))&b.table == a.table&b.table)
			flips := a.table.assume(atom, true)&b.table.assume(atom, false) | a.table.assume(atom, false)&b.table.assume(atom, true)
			expect("Decides", l.Decides(atom, a.cond, b.cond) == (flips != 0))
			atoms := a.table.atoms()
			expect("Atoms", slices.Equal(l.Atoms(a.cond), atoms))
			expect("Forced", a.table == 0 || slices.Equal(l.Forced(a.cond), a.table.forced()))
			expect("Oldest", len(atoms) == 0 && l.Oldest(a.cond) > atomCount || len(atoms) > 0 && l.Oldest(a.cond) == atoms[0])
			if step%100 == 99 {
				l.Compact()
			}
		}
	}
}

// Pairs of atoms that lie far apart double the diagram with each pair.
func TestAnExponentialConditionEndsAtTheLimit(t *testing.T) {
	const pairs = 40
	l := new(logic.Logic)
	var atoms []logic.Cond
	for range 2 * pairs {
		atoms = append(atoms, l.Holds(l.NewAtom()))
	}
	c := logic.False
	for i := range pairs {
		c = l.Or(c, l.And(atoms[i], atoms[pairs+i]))
	}
	if !l.Exhausted() {
		t.Error("the limit was not reached")
	}
}
