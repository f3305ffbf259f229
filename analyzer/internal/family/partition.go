package family

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// unions is a union-find structure over the numbers below its length. The least of a set stands for it.
type unions []int

func newUnions(n int) unions {
	u := make(unions, n)
	for i := range u {
		u[i] = i
	}
	return u
}

func (u unions) find(i int) int {
	for ; u[i] != i; i = u[i] {
		u[i] = u[u[i]]
	}
	return i
}

func (u unions) join(i, j int) {
	i, j = u.find(i), u.find(j)
	u[max(i, j)] = min(i, j)
}

// storeClasses numbers the stores so that those that can be one have one number.
func storeClasses(ops []*protocol.Op) map[*trace.Store]int {
	type use struct {
		path string
		op   int
	}
	var uses []use
	for i, op := range ops {
		for _, o := range op.Store.Objects {
			uses = append(uses, use{instanceOf(op.Store.Term) + o.Path, i})
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return strings.Compare(a.path, b.path) })
	joined := newUnions(len(ops))
	for i, first := 1, 0; i < len(uses); i++ {
		if strings.HasPrefix(uses[i].path, uses[first].path) {
			joined.join(uses[i].op, uses[first].op)
		} else {
			first = i
		}
	}
	classes := map[*trace.Store]int{}
	for i, op := range ops {
		classes[op.Store] = joined.find(i)
	}
	return classes
}

// instanceOf names the type arguments of a generic store. Two that differ in those are two stores, whatever else is known.
func instanceOf(store *term.Term) string {
	var name strings.Builder
	for _, arg := range store.Type.Pointee().Args {
		name.WriteString(arg.ID + " ")
	}
	return name.String()
}

// outline is equal for the operations of one family in one store.
func outline(op *protocol.Op) string {
	if op.Store.Library.Indexed {
		return "\x00"
	}
	return slices.MaxFunc(op.Spellings, func(a, b keyshape.Spelling) int { return len(a) - len(b) }).Outline()
}

// partition joins the operations that have one shape in one store, a lookup with its fills, and the back ends or tiers
// that one call reaches.
func (s *Set) partition(ops []*protocol.Op) [][]*protocol.Op {
	type shapeInStore struct {
		class   int
		outline string
	}
	type call struct {
		site term.Place
		kind trace.Kind
	}
	joined, index := newUnions(len(ops)), map[*protocol.Op]int{}
	byShape, byCall := map[shapeInStore]int{}, map[call]int{}
	for i, op := range ops {
		index[op] = i
		shape := shapeInStore{s.classes[op.Store], outline(op)}
		if first, ok := byShape[shape]; ok {
			joined.join(i, first)
		} else {
			byShape[shape] = i
		}
		if first, ok := byCall[call{op.Site, op.Kind}]; !ok {
			byCall[call{op.Site, op.Kind}] = i
		} else if s.classes[ops[first].Store] != shape.class && (areCopies(op, ops[first]) || !op.Trace.Space.Possible(op.When, ops[first].When)) {
			joined.join(i, first)
		}
		if miss, ok := index[op.Miss]; ok {
			joined.join(i, miss)
		}
	}
	s.joinLoneLookups(ops, joined)
	var groups [][]*protocol.Op
	place := map[int]int{}
	for i, op := range ops {
		root := joined.find(i)
		if root == i {
			place[i], groups = len(groups), append(groups, nil)
		}
		groups[place[root]] = append(groups[place[root]], op)
	}
	return groups
}

// areCopies reports whether two operations of one call have the same key, but for what their stores add to it.
func areCopies(a, b *protocol.Op) bool {
	extends := func(a, b keyshape.Shape) bool { return b.IsWorded() && strings.Contains(a.Words(), b.Words()) }
	return a.Store.Library.Flight == b.Store.Library.Flight && a.Store.Named == b.Store.Named &&
		(a.Shape.Words() == b.Shape.Words() || extends(a.Shape, b.Shape) || extends(b.Shape, a.Shape))
}

// joinLoneLookups gives a lookup whose shape nothing stores to the one family that can spell its key.
func (s *Set) joinLoneLookups(ops []*protocol.Op, joined unions) {
	filled, inClass := map[int]bool{}, map[int][]int{}
	for i, op := range ops {
		if op.Kind == trace.Set {
			filled[joined.find(i)], inClass[s.classes[op.Store]] = true, append(inClass[s.classes[op.Store]], i)
		}
	}
	for i, get := range ops {
		if joined.find(i) != i || filled[i] {
			continue
		}
		for _, test := range []func(a, b keyshape.Spelling) bool{keyshape.Spelling.Same, keyshape.Spelling.MayEqual} {
			var matches []int
			for _, j := range inClass[s.classes[get.Store]] {
				if keyshape.Any(get.Spellings, ops[j].Spellings, test) && !slices.Contains(matches, joined.find(j)) {
					matches = append(matches, joined.find(j))
				}
			}
			if len(matches) == 1 {
				joined.join(i, matches[0])
				filled[joined.find(i)] = true
				break
			}
		}
	}
}
