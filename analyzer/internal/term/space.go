package term

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
)

// A Space has the conditions of one evaluation, and the operations on terms that need them.
type Space struct {
	logic.Logic
	atoms    []*Term
	atomOf   map[uint64]logic.Atom
	selected map[selection]*Term
	sealed   bool
}

type selection struct {
	choice *Term
	field  string
}

// Term returns what an atom stands for.
func (s *Space) Term(a logic.Atom) *Term { return s.atoms[a-1] }

// AllTests returns the terms that the evaluation has tested.
func (s *Space) AllTests() []*Term { return s.atoms }

// Tests returns the terms that a condition depends on.
func (s *Space) Tests(c logic.Cond) []*Term {
	var tests []*Term
	for _, atom := range s.Atoms(c) {
		tests = append(tests, s.Term(atom))
	}
	return tests
}

// AtomOf returns the atom that stands for a term, if the evaluation has tested it.
func (s *Space) AtomOf(t *Term) (logic.Atom, bool) {
	a, ok := s.atomOf[t.id]
	return a, ok
}

// Cond returns the condition that a boolean term is true.
func (s *Space) Cond(t *Term) logic.Cond {
	switch {
	case t.Kind == Bool:
		return t.Conds[0]
	case t.IsZero():
		return logic.False
	case t.Kind == Const:
		return logic.True
	case t.Kind == Choice:
		return s.where(t, s.Cond)
	}
	a, ok := s.atomOf[t.id]
	if !ok {
		if s.atomOf == nil {
			s.atomOf = map[uint64]logic.Atom{}
		}
		a = s.NewAtom()
		s.atomOf[t.id], s.atoms = a, append(s.atoms, t)
	}
	return s.Holds(a)
}

// Once combining conditions has taken exactWork steps, only the latest recentAtoms are still told apart in a branch.
const (
	exactWork   = 5000
	recentAtoms = 12
	// Past maxWork, a choice is no longer tied to the conditions that it was made under.
	maxWork = 30_000
)

// Branch returns the condition to branch on in place of c. A diagram can double with each old atom that is tested anew,
// so a long evaluation takes such a test as a new one, which depends on the same terms and may go either way.
func (s *Space) Branch(c, path logic.Cond) logic.Cond {
	switch {
	case s.Work() < exactWork, int(s.Oldest(c)) > len(s.atoms)-recentAtoms:
		return c
	case !s.Possible(path, c):
		return logic.False
	case s.Implies(path, c):
		return logic.True
	}
	return s.again(c)
}

// IsFilling reports whether the evaluation should keep the work that is left for its own conditions.
func (s *Space) IsFilling() bool { return s.Work() > maxWork/3 }

// IsCrowded reports whether the evaluation has passed maxWork.
func (s *Space) IsCrowded() bool { return !s.sealed && s.Work() > maxWork }

// Seal ends the evaluation. What is asked of its conditions from then on is answered exactly.
func (s *Space) Seal() {
	s.Compact()
	s.selected, s.sealed = nil, true
}

func (s *Space) again(c logic.Cond) logic.Cond {
	return s.Cond(New(Term{Kind: Call, Text: "again", Serial: len(s.atoms), Type: ir.BoolType, Args: []*Term{s.Term(s.Oldest(c)), s.Term(s.Newest(c))}}))
}

// where returns the condition that the chosen alternative passes a test.
func (s *Space) where(choice *Term, test func(*Term) logic.Cond) logic.Cond {
	holds := logic.False
	for i, alternative := range choice.Args {
		holds = s.Or(holds, s.And(choice.Conds[i], test(alternative)))
	}
	return holds
}

// Boolean returns the term that is true where a condition holds.
func (s *Space) Boolean(c logic.Cond) *Term {
	switch c {
	case logic.True:
		return True
	case logic.False:
		return False
	}
	return New(Term{Kind: Bool, Type: ir.BoolType, Conds: []logic.Cond{c}})
}

// Equal returns the condition that two values are equal.
func (s *Space) Equal(a, b *Term) logic.Cond {
	if b.Kind == Choice && a.Kind != Choice || a.IsConstant() {
		a, b = b, a
	}
	switch {
	case a.Is(b):
		return logic.True
	case a.Type.Kind == ir.Bool && b.Type.Kind == ir.Bool && b.IsConstant():
		return s.Cond(a) ^ s.Cond(b).Not()
	case a.Kind == Choice && b.Kind != Choice && !s.IsCrowded():
		return s.where(a, func(alternative *Term) logic.Cond { return s.Equal(alternative, b) })
	case b.IsZero() && isNeverZero(a, b):
		return logic.False
	case b.IsZero() && a.IsZero():
		return logic.True
	case b.IsZero():
		b = Nil
	}
	x, constantX := a.ConstantText()
	if y, constantY := b.ConstantText(); constantX && constantY {
		if x == y {
			return logic.True
		}
		return logic.False
	}
	if reversed, ok := s.AtomOf(Make(Equal, ir.BoolType, b, a)); ok {
		return s.Holds(reversed)
	}
	return s.Cond(Make(Equal, ir.BoolType, a, b))
}

func isNeverZero(t, zero *Term) bool {
	switch t.Kind {
	case Failure, Object, Addr, ElemAddr, Closure, Digest, Random, Builder, Reply:
		return true
	case Hit, Record:
		return zero.Kind == Zero && zero.Type.Kind != ir.Struct
	case Global:
		return t.Type.IsError()
	case Concat:
		return slices.ContainsFunc(t.Args, func(part *Term) bool { return part.Kind == Const })
	}
	return false
}

// Less returns the condition that a is less than b.
func (s *Space) Less(a, b *Term) logic.Cond {
	x, constantX := a.Int()
	y, constantY := b.Int()
	switch {
	case constantX && constantY && x < y:
		return logic.True
	case constantX && constantY, a.Is(b):
		return logic.False
	case a.Kind == Choice && constantY:
		return s.where(a, func(alternative *Term) logic.Cond { return s.Less(alternative, b) })
	case b.Kind == Choice && constantX:
		return s.where(b, func(alternative *Term) logic.Cond { return s.Less(a, alternative) })
	case constantX && x == 0 && b.Kind == Call && b.Text == "len":
		return s.Equal(b, Nil).Not()
	}
	return s.Cond(Make(Less, ir.BoolType, a, b))
}

// maxAlternatives is the most that a Choice keeps apart.
const maxAlternatives = 24

// Choose returns a where the condition holds, and b elsewhere. What the two have in common stays outside the
// choice, so that n optional parts of a key make n small choices.
func (s *Space) Choose(c logic.Cond, a, b *Term) *Term {
	switch {
	case c == logic.True, a.Is(b) && a.Type.ID == b.Type.ID:
		return a
	case c == logic.False:
		return b
	case s.IsCrowded() && s.Oldest(c) != s.Newest(c):
		return s.Choose(s.again(c), a, b)
	case a.Type.Kind == ir.Bool && b.Type.Kind == ir.Bool && (a.Kind == Bool || b.Kind == Bool || a.IsConstant() && b.IsConstant()):
		return s.Boolean(s.Or(s.And(c, s.Cond(a)), s.And(c.Not(), s.Cond(b))))
	case a.Kind == Tuple && b.Kind == Tuple && len(a.Args) == len(b.Args):
		results := make([]*Term, len(a.Args))
		for i := range results {
			results[i] = s.Choose(c, a.Args[i], b.Args[i])
		}
		return Results(results...)
	case a.Kind == Concat || b.Kind == Concat:
		if shared, restA, restB := splitShared(textParts(a), textParts(b)); len(shared) > 0 {
			return Concatenate(Concatenate(shared...), s.Choose(c, Concatenate(restA...), Concatenate(restB...)))
		}
	case a.Kind == List || b.Kind == List:
		if shared, restA, restB := splitShared(listParts(a), listParts(b)); len(shared) > 0 {
			return Append(a.Type, Make(List, a.Type, shared...), s.Choose(c, Make(List, a.Type, restA...), Make(List, a.Type, restB...)))
		}
	case (a.Kind == Record || b.Kind == Record) && baseOf(a).Is(baseOf(b)) && a.Kind != Zero && b.Kind != Zero && a.Type.ID == b.Type.ID:
		return s.chooseEntries(c, a, b)
	case a.Kind == Builder && b.Kind == Builder:
		shared, restA, restB := splitShared(a.Args[1:], b.Args[1:])
		optional := s.Choose(c, Make(List, nil, restA...), Make(List, nil, restB...))
		return a.WithArgs(slices.Concat([]*Term{s.Choose(c, a.Args[0], b.Args[0])}, shared, []*Term{optional})...)
	}
	return s.choice(a.Type, []*Term{a, b}, []logic.Cond{c, c.Not()})
}

func baseOf(t *Term) *Term {
	if t.Kind == Record {
		return t.Args[0]
	}
	return t
}

func splitShared(a, b []*Term) (shared, restA, restB []*Term) {
	n := 0
	for n < len(a) && n < len(b) && a[n].Is(b[n]) {
		n++
	}
	return a[:n:n], a[n:], b[n:]
}

func (s *Space) chooseEntries(c logic.Cond, a, b *Term) *Term {
	args := []*Term{baseOf(a)}
	for _, record := range []*Term{b, a} {
		for i := 1; record.Kind == Record && i < len(record.Args); i++ {
			entry := record.Args[i]
			if record == b || b.Entry(entry.Text) == nil {
				chosen := s.Choose(c, s.entryValue(a, entry), s.entryValue(b, entry))
				args = append(args, entry.WithValue(chosen))
			}
		}
	}
	return Make(Record, a.Type, args...)
}

// WithValue returns an Entry with another value.
func (t *Term) WithValue(value *Term) *Term {
	if t.Args[0] == value {
		return t
	}
	return t.WithArgs(append([]*Term{value}, t.Args[1:]...)...)
}

// entryValue returns what a record has where another has the entry.
func (s *Space) entryValue(record, entry *Term) *Term {
	switch own := record.Entry(entry.Text); {
	case own != nil:
		return own.Args[0]
	case entry.Symbol != nil:
		return s.Select(record, entry.Symbol, entry.Type, Place{})
	}
	return s.Index(baseOf(record), entry.Args[1], entry.Type)
}

// choice flattens the alternatives, and joins those that are equal.
func (s *Space) choice(t *ir.Type, alternatives []*Term, conds []logic.Cond) *Term {
	made := Term{Kind: Choice, Type: t}
	add := func(alternative *Term, c logic.Cond) {
		isSame := func(other *Term) bool {
			return other.Is(alternative) && (other.Kind == Zero || other.Type.ID == alternative.Type.ID)
		}
		switch i := slices.IndexFunc(made.Args, isSame); {
		case c == logic.False:
		case i >= 0:
			made.Conds[i] = s.Or(made.Conds[i], c)
		default:
			made.Args, made.Conds = append(made.Args, alternative), append(made.Conds, c)
		}
	}
	for i, alternative := range alternatives {
		if made.Type.Kind == ir.Invalid {
			made.Type = alternative.Type
		}
		if alternative.Kind != Choice {
			add(alternative, conds[i])
			continue
		}
		for j, inner := range alternative.Args {
			add(inner, s.And(conds[i], alternative.Conds[j]))
		}
	}
	switch {
	case len(made.Args) == 0:
		return Nil
	case len(made.Args) == 1:
		return made.Args[0]
	case len(made.Args) > maxAlternatives:
		return Gap("it is one of more than "+strconv.Itoa(maxAlternatives)+" values", made.Type, made.Args...)
	}
	return New(made)
}

// Distribute applies f to each alternative of t.
func (s *Space) Distribute(t *Term, f func(*Term) *Term) *Term {
	if t.Kind != Choice {
		return f(t)
	}
	mapped := Map(t.Args, f)
	if slices.Equal(mapped, t.Args) {
		return t
	}
	return s.choice(ir.NoType, mapped, t.Conds)
}

// Given drops the alternatives of t that a condition rules out.
func (s *Space) Given(t *Term, known logic.Cond) *Term {
	if t.Kind != Choice || !slices.ContainsFunc(t.Conds, func(c logic.Cond) bool { return !s.Possible(c, known) }) {
		return t
	}
	conds := slices.Clone(t.Conds)
	for i, c := range conds {
		if !s.Possible(c, known) {
			conds[i] = logic.False
		}
	}
	return s.choice(t.Type, t.Args, conds)
}

// Select returns a field of a struct.
func (s *Space) Select(t *Term, field *ir.Symbol, as *ir.Type, at Place) *Term {
	switch t.Kind {
	case Zero:
		return Nil.Typed(as)
	case Choice:
		// Records that are chosen among share their bases, which are choices again.
		key := selection{t, field.Name}
		if s.selected[key] == nil {
			selected := s.Distribute(t, func(alternative *Term) *Term { return s.Select(alternative, field, as, at) })
			if s.selected == nil {
				s.selected = map[selection]*Term{}
			}
			s.selected[key] = selected
		}
		return s.selected[key]
	case Record:
		if entry := t.Entry(field.Name); entry != nil {
			return heldBy(entry.Args[0], field)
		}
		fallthrough
	case Copy:
		return s.Select(t.Args[0], field, as, at)
	}
	return New(Term{Kind: Field, Text: field.Name, Symbol: field, Type: as, At: at, Args: []*Term{t}})
}

// heldBy keeps what the user has declared of a field with the value that passes through it.
func heldBy(value *Term, field *ir.Symbol) *Term {
	if value.IsConstant() || !strings.Contains(field.Tag, `cachevet:"forbidden"`) {
		return value
	}
	return value.With(func(t *Term) { t.HeldBy = field })
}

// Index returns an element of a list or a map.
func (s *Space) Index(t, index *Term, as *ir.Type) *Term {
	switch t.Kind {
	case Zero:
		return Nil.Typed(as)
	case Choice:
		return s.Distribute(t, func(alternative *Term) *Term { return s.Index(alternative, index, as) })
	case Copy, Splice, Repeat:
		return s.Index(t.Args[0], index, as)
	case List:
		i, isConstant := index.Int()
		if isConstant && i >= 0 && i < len(t.Args) && !slices.ContainsFunc(t.Args[:i+1], func(item *Term) bool { return item.Kind == Splice }) {
			return t.Args[i]
		}
		return s.oneOf(index, as, Map(t.Args, func(item *Term) *Term {
			if item.Kind == Splice {
				return s.Index(item, index, as)
			}
			return item
		}))
	case Record:
		if entry := t.Entry(MapEntry(index, Nil).Text); entry != nil {
			return entry.Args[0]
		}
		candidates := []*Term{s.Index(t.Args[0], index, as)}
		for _, entry := range t.Args[1:] {
			if len(entry.Args) == 2 && (!index.IsConstant() || !entry.Args[1].IsConstant()) {
				candidates = append(candidates, entry.Args[0])
			}
		}
		return s.oneOf(index, as, candidates)
	}
	if index.Kind == Turn {
		return EachTurn(t).Typed(as)
	}
	return Make(Elem, as, t, index)
}

// oneOf returns whichever of the candidates an index picks.
func (s *Space) oneOf(index *Term, as *ir.Type, candidates []*Term) *Term {
	candidates = slices.DeleteFunc(candidates, func(t *Term) bool { return t.Kind == Zero })
	switch {
	case len(candidates) == 0:
		return Nil.Typed(as)
	case len(candidates) > maxAlternatives:
		return Apply("index", as, append(candidates, index)...)
	}
	chosen := candidates[0]
	for i, candidate := range candidates[1:] {
		picks := New(Term{Kind: Call, Text: "picks", Index: i, Type: ir.BoolType, Args: []*Term{index}})
		chosen = s.Choose(s.Cond(picks), candidate, chosen)
	}
	return chosen
}

// Widen returns a variable's value after a loop, given its values before and after one turn.
func (s *Space) Widen(before, after *Term) *Term {
	switch {
	case before.Is(after):
		return before
	case after.Kind == Record && after.Type.Pointee().Kind == ir.Struct:
		args := []*Term{after.Args[0]}
		for _, entry := range after.Args[1:] {
			args = append(args, entry.WithValue(s.Widen(s.entryValue(before, entry), entry.Args[0])))
		}
		return after.WithArgs(args...)
	case slices.ContainsFunc(after.Alternatives(), func(t *Term) bool { return t.Kind == List }):
		if added := s.added(before, after, listParts, func(items ...*Term) *Term { return Make(List, after.Type, items...) }); added != nil {
			return Append(after.Type, before, Make(Repeat, after.Type, added))
		}
	case slices.ContainsFunc(after.Alternatives(), func(t *Term) bool { return t.Kind == Concat }):
		if added := s.added(before, after, textParts, Concatenate); added != nil {
			return Concatenate(before, Make(Repeat, ir.StringType, added))
		}
	}
	return after
}

// added returns what after has at the end of before, or nil if it does not start with it.
func (s *Space) added(before, after *Term, parts func(*Term) []*Term, join func(...*Term) *Term) *Term {
	extends := true
	added := s.Distribute(after, func(alternative *Term) *Term {
		_, lost, rest := splitShared(parts(before), parts(alternative))
		extends = extends && len(lost) == 0
		return join(rest...)
	})
	if !extends {
		return nil
	}
	return added
}
