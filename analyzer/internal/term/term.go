// Package term has the symbolic values that the evaluator computes, and their algebra.
package term

import (
	"hash/maphash"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Kind says what a Term stands for, and what its Args are.
type Kind uint8

// The kinds of term.
const (
	Zero    Kind = iota // nil, or the zero value of Type
	Const               // Text
	Failure             // an error that is not nil; Text is the function that made it, if the program did
	Unknown             // a gap. Text says why; Args are known to reach it

	Param    // the parameter Index of the function that is evaluated
	Captured // the variable Index of the function around a literal, at At
	Global   // Symbol
	Context  // a value from a context; Text names its key
	Turn     // what changes with each turn of a loop over Args
	Clock
	Random

	Field    // Args[0].Text
	Elem     // Args[0][Args[1]]
	Copy     // a shallow copy of Args[0], or of what it points to
	Object   // a pointer to Cell
	Addr     // &Args[0].Text
	ElemAddr // &Args[0][Args[1]]

	Record // Args[0] with the Entries in Args[1:] replaced; also a map
	Entry  // Text: Args[0]; the key of a map is Args[1]
	List   // its elements
	Splice // within a List, the elements of Args[0]
	Repeat // the text or List Args[0], once for each turn of a loop
	Tuple  // the results of a call

	Concat  // its parts, as text
	Spelled // Args[0] as text of Width
	Cut     // the first Index bytes of Args[0]; 0 if that is not constant
	Joined  // the elements of Args[0] with Args[1] between them
	Digest  // a hash of Args[0], of Index bits; 0 if not known
	Encoded // Args[0] through the codec Text
	Decoded // the reverse
	Stream  // an encoder or decoder for the codec Text over Args[0]

	Call    // result Index of the pure function Text
	Source  // result Index of Text, which does I/O or reads mutable state
	Closure // Symbol with its Env, and its receiver in Args if it is a method
	Builder // Args[0], a handle, after the Steps in Args[1:]
	Step    // a call of the method Text with Args

	Hit   // what Lookup found
	Found // whether it found anything
	Reply // a library's wrapper of the value Args[0] and the error Args[1]

	Choice  // Args[i] where Conds[i] holds
	Bool    // Conds[0]
	Equal   // Args[0] == Args[1]
	Less    // Args[0] < Args[1]
	HasType // Args[0] is of the type whose ID is Text
)

// Matching is the Text of the Call that stands for each key that fits a pattern.
const Matching = "matching"

// Width says how a piece of text can be told from its neighbours.
type Width uint8

// The widths.
const (
	Natural Width = iota // that of the value's type
	Free                 // any text
	Escaped              // of any length, without separators
	Hex                  // Escaped, at four bits a character
	Digits
	Fixed // of one length, or quoted
)

// A Term is an immutable symbolic value. Build one with New or a constructor.
type Term struct {
	// HeldBy is a tagged field that the value was read back from, or nil. It is no part of the ID.
	HeldBy *ir.Symbol
	Kind   Kind
	Width  Width
	// Folded is set for text in one letter case, and Clipped for a slice with no spare capacity.
	Folded, Clipped bool
	Index           int
	Text            string
	// Serial tells apart terms of equal structure, such as two random numbers.
	Serial int
	Args   []*Term
	Conds  []logic.Cond

	// The rest describes the value, and is no part of its identity.
	Type   *ir.Type
	Symbol *ir.Symbol
	Cell   *Cell
	Env    *Env
	Lookup *Lookup
	Load   *Load
	// Name is that of the variable that it was first assigned to.
	Name string
	At   Place

	id    uint64
	holds uint64
}

// A Cell is the memory of a variable or an allocation.
type Cell struct {
	Value *Term
	// Born is the condition under which it was made.
	Born   logic.Cond
	Serial int
}

// An Env has the variables that a function literal sees.
type Env struct {
	Vars     []*Cell
	TypeArgs []*ir.Type
	Frame    *Frame
	// Called is set once the literal has run.
	Called bool
}

// A Lookup identifies one lookup in a store, also in the callers of the function that makes it.
type Lookup struct {
	// Shared is set if a hit is the very value that the store holds.
	Shared bool
}

// A Load is one call that gave a Source.
type Load struct {
	// Order is the number of events before it.
	Order    int
	When     logic.Cond
	Accesses []Access
	// Outputs name the columns of its rows, if it is SQL.
	Outputs []string
	// Err is its error, or nil if it has none.
	Err *Term
	// Handle is the connection that it used, or nil.
	Handle *Term
	// State is set if it is no call, but a lookup in a map of the program's own.
	State bool
	// Gap says why the call was not followed, if its code is the program's own.
	Gap string
}

// An Access is one to a table, with the values that it compares columns with or sets them to.
type Access struct {
	sqltext.Access
	Filters, Sets []Binding
	// Field is the field of the row that a joined table is loaded into, and Many is set if that is a list.
	Field string
	Many  bool
	// Guessed is set if a repository's method stands for a table that is not in view.
	Guessed bool
}

// A Binding is a column's value.
type Binding struct {
	Column string
	Value  *Term
}

// A Frame is one activation of a function.
type Frame struct {
	Func *ir.Func
	Args []*Term
	// Caller is where it was called; the zero Place for the function that is evaluated.
	Caller Place
	Depth  int
	// Muted is set within a function whose events belong to its own trace.
	Muted bool
}

// A Place is a node in a frame.
type Place struct {
	Frame *Frame
	Node  *ir.Node
}

// Position returns where the place is in the source.
func (p Place) Position() report.Position { return p.Frame.Func.Position(p.Node) }

// In returns the call, in the frame at that depth, that leads to p.
func (p Place) In(depth int) Place {
	for p.Frame.Depth > depth {
		p = p.Frame.Caller
	}
	return p
}

// Meet returns the depth of the innermost frame that leads to both places.
func (p Place) Meet(other Place) int {
	p, other = p.In(other.Frame.Depth), other.In(p.Frame.Depth)
	for p.Frame != other.Frame && p.Frame.Depth > 0 {
		p, other = p.Frame.Caller, other.Frame.Caller
	}
	return p.Frame.Depth
}

// seed is fixed only within a process, so no result may depend on the order of IDs.
var seed = maphash.MakeSeed()

func mix(a, b uint64) uint64 {
	h := (a<<23 | a>>41) ^ b*0x9e3779b97f4a7c15
	h = (h ^ h>>31) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}

// New completes t with its identity, and with the kinds within it.
func New(t Term) *Term {
	//nolint:gosec // the numbers are only hashed
	t.id = mix(mix(maphash.String(seed, t.Text), uint64(t.Kind)<<40|uint64(t.Width)<<32|uint64(uint32(t.Index))), uint64(t.Serial))
	t.holds = 1 << t.Kind
	for _, arg := range t.Args {
		t.id, t.holds = mix(t.id, arg.id), t.holds|arg.holds
	}
	for _, c := range t.Conds {
		t.id = mix(t.id, uint64(c)) //nolint:gosec // only hashed
	}
	if t.Type == nil {
		t.Type = ir.NoType
	}
	return &t
}

// Make returns a term of the kind over args, without simplifying it.
func Make(kind Kind, t *ir.Type, args ...*Term) *Term {
	return New(Term{Kind: kind, Type: t, Args: args})
}

// ID is equal for terms of equal structure.
func (t *Term) ID() uint64 { return t.id }

// Is reports whether two terms have the same structure.
func (t *Term) Is(other *Term) bool { return t.id == other.id }

// Holds reports whether t or a term within it is of one of the kinds. Conditions do not count.
func (t *Term) Holds(kinds ...Kind) bool {
	for _, kind := range kinds {
		if t.holds>>kind&1 == 1 {
			return true
		}
	}
	return false
}

// WithArgs returns t over other arguments, without simplifying it.
func (t *Term) WithArgs(args ...*Term) *Term {
	c := *t
	c.Args = args
	return New(c)
}

// With returns t with a change to what describes it.
func (t *Term) With(change func(*Term)) *Term {
	c := *t
	change(&c)
	return &c
}

// Typed returns t as a value of another type.
func (t *Term) Typed(as *ir.Type) *Term {
	if t.Type == as {
		return t
	}
	c := *t
	c.Type = as
	return &c
}

// IsConstant reports whether t is the same in every call.
func (t *Term) IsConstant() bool { return t.Kind == Zero || t.Kind == Const }

// IsZero reports whether t is the zero value of its type.
func (t *Term) IsZero() bool {
	switch t.Kind {
	case Const:
		return t.Text == "" || !t.Type.IsText() && (t.Text == "0" || t.Text == "false")
	case Record:
		for _, arg := range t.Args {
			if !arg.IsZero() {
				return false
			}
		}
		return true
	case Entry:
		return t.Args[0].IsZero()
	}
	return t.Kind == Zero || t.Kind == List && len(t.Args) == 0
}

// IsStep reports whether t is a part, a copy or the address of Args[0].
func (t *Term) IsStep() bool {
	return t.Kind == Field || t.Kind == Elem || t.Kind == Copy || t.Kind == Addr || t.Kind == ElemAddr
}

// Root returns the term that t is a part of.
func (t *Term) Root() *Term {
	for t.IsStep() {
		t = t.Args[0]
	}
	return t
}

// Alternatives returns those of a Choice, or else t alone.
func (t *Term) Alternatives() []*Term {
	if t.Kind == Choice {
		return t.Args
	}
	return []*Term{t}
}

// Walk visits t and the terms within it, each once. It does not go into a term for which visit gives false.
func (t *Term) Walk(visit func(*Term) bool) {
	seen := map[*Term]bool{}
	var walk func(t *Term)
	walk = func(t *Term) {
		if len(t.Args) > 0 {
			if seen[t] {
				return
			}
			seen[t] = true
		}
		if visit(t) {
			for _, arg := range t.Args {
				walk(arg)
			}
		}
	}
	walk(t)
}

// Find returns the first term of the kind within t that satisfies the test, or nil.
func (t *Term) Find(kind Kind, test func(*Term) bool) (found *Term) {
	if t.Holds(kind) {
		t.Walk(func(part *Term) bool {
			if found == nil && part.Kind == kind && test(part) {
				found = part
			}
			return found == nil && part.Holds(kind)
		})
	}
	return found
}

// All returns the terms of the kind within t.
func (t *Term) All(kind Kind) (all []*Term) {
	t.Find(kind, func(part *Term) bool {
		all = append(all, part)
		return false
	})
	return all
}
