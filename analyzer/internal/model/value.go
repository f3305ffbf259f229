// Package model is the plain data that the evaluator produces and the rules read: symbolic values, key
// shapes, cache operations and function summaries. It knows nothing of SSA or go/types.
package model

// Kind says what a Value stands for, and what its Args are.
type Kind uint8

// The kinds of value.
const (
	Void    Kind = iota // a value on a path where nobody reads it
	Nil                 // nil, or the zero value of any type
	Const               // Text
	Failure             // an error that is not nil
	Unknown             // Text says why; Args are the inputs known to reach it

	Param   // Index; captured variables follow the parameters
	Global  // Text
	Context // a value read from a context; Text names its key
	Counter // a variable that changes with each turn of a loop
	Random
	Clock

	Field    // Args[0].Text
	Elem     // Args[0][Args[1]]
	Deref    // *Args[0]
	Addr     // &Args[0].Text
	ElemAddr // &Args[0][Args[1]]
	Object   // a pointer to fresh memory that first held Args[0]

	Record // Args[0] with the Entries in Args[1:] replaced; also a map
	Entry  // Text: Args[0]; a map's key that is not a constant is Args[1]
	List   // its elements
	Splice // within a List, the elements of Args[0]
	Repeat // text or a List, Args[0], once for each turn of a loop
	Tuple  // the results of a call

	Concat    // its parts, as text
	Spelled   // Args[0] as text; Index is a Width
	Cut       // the first Index bytes of Args[0]
	Joined    // the elements of Args[0] with Args[1] between them
	Formatted // Sprintf of a format that is not known yet, Args[0], and a List
	Digest    // a hash of Args[0], of Index bits; 0 if not known
	Encoded   // Args[0] through the codec Text
	Decoded   // the reverse
	Stream    // an encoder or decoder for the codec Text over Args[0]

	Call      // result Index of the pure function Text
	Source    // result Index of Text, which does I/O or reads mutable state
	Pending   // result Index of calling Args[0], a function that a caller supplies
	Influence // Args bear on a value, and are not within it
	Closure   // Func, with its captured variables

	Hit   // what the lookup at Site found in the store Args[0] under the key Args[1]
	Found // whether that lookup found anything

	If      // Args[1] if Args[0], else Args[2]
	Not     // !Args[0]
	Compare // Args[0] Text Args[1], where Text is "==" or "<"
)

// Channel is the Text of a Source that was received from one.
const Channel = "a channel"

// A Value is an immutable symbolic term. Build one with New or a constructor, never as a bare literal.
type Value struct {
	Kind  Kind
	Marks Marks
	Index int
	Text  string
	// Site tells apart the objects, lookups and loops of different places and calls.
	Site uint64
	Args []*Value
	Func *Summary

	// These describe the value and are no part of its identity.
	Type  *Type
	Owner *Type  // of a field
	Label string // the variable that it was assigned to

	id    uint64
	holds Marks
	// lookups has a bit for each lookup that it may mention.
	lookups uint64
	size    int32
	depth   int32
}

// Values that need no arguments.
var (
	Nothing = New(Value{Kind: Void})
	Zero    = New(Value{Kind: Nil})
	Error   = New(Value{Kind: Failure})
	True    = New(Value{Kind: Const, Text: "true", Type: BoolType})
	False   = New(Value{Kind: Const, Text: "false", Type: BoolType})
	Empty   = Literal("")
	// Either is a condition about which nothing is known.
	Either = New(Value{Kind: Call, Text: "either", Type: BoolType})
)

// A call's arguments weigh less than a value's parts: they are bounded when the call is built, and shared
// by every field read from its result.
const argumentDiscount = 8

// New completes v with its identity, its size and the marks of its parts.
func New(v Value) *Value {
	id := Mix(Mix(HashText(v.Text), uint64(v.Kind)<<32|uint64(uint32(v.Index))), v.Site) //nolint:gosec // only hashed
	v.holds, v.lookups, v.size, v.depth = 0, 0, 0, 0
	for _, arg := range v.Args {
		id = Mix(id, arg.id)
		v.holds |= arg.holds
		v.lookups |= arg.lookups
		v.size += arg.size
		v.depth = max(v.depth, arg.depth)
	}
	switch v.Kind {
	case Source, Pending:
		v.holds &^= Secret // a call's result does not contain its arguments
		v.size /= argumentDiscount
		v.depth++
	case Influence:
		v.holds &^= Secret | HasRecord
	case Found:
		v.lookups = lookupBit(v.Site)
	case Hit:
		v.lookups = lookupBit(v.Site)
		v.holds &= HasParam | HasObject
		v.size /= argumentDiscount
		v.depth++
	}
	v.id, v.size = id, min(v.size+1, 1<<20)
	v.holds |= v.Marks | kindMarks[v.Kind]
	if v.Type == nil {
		v.Type = NoType
	}
	if v.Type.Version != "" || len(v.Type.Secrets) > 0 {
		v.holds |= HasRecord
	}
	return &v
}

var kindMarks = [Compare + 1]Marks{
	Param: HasParam, Hit: HasHit, Found: HasHit, Source: HasSource, Pending: HasSource | HasPending,
	Closure: HasClosure, Object: HasObject, Unknown: HasUnknown, Random: HasRandom, Clock: HasClock,
	Counter: HasCounter, Context: HasContext,
}

func lookupBit(site uint64) uint64 { return 1 << (site % 64) }

// ID is equal for values of equal structure.
func (v *Value) ID() uint64 { return v.id }

// Is reports whether v and w have the same structure.
func (v *Value) Is(w *Value) bool { return v.id == w.id }

// Holds reports whether v or any part of it has one of the marks.
func (v *Value) Holds(marks Marks) bool { return v.holds&marks != 0 }

// Held returns those of the marks that v or any part of it has.
func (v *Value) Held(marks Marks) Marks { return v.holds & marks }

// Marked reports whether v itself has one of the marks.
func (v *Value) Marked(marks Marks) bool { return v.Marks&marks != 0 }

// Size is about the number of nodes in v.
func (v *Value) Size() int { return int(v.size) }

// Depth is the longest chain of calls in v that feed one another.
func (v *Value) Depth() int { return int(v.depth) }

// WithArgs returns v over other arguments, without simplifying it.
func (v *Value) WithArgs(args ...*Value) *Value {
	c := *v
	c.Args = args
	return New(c)
}

// Typed returns v with the type t.
func (v *Value) Typed(t *Type) *Value {
	if v.Type == t {
		return v
	}
	c := *v
	c.Type = t
	return New(c)
}

// Named returns v as it is known by a variable's name and what that name says.
func (v *Value) Named(label string, marks Marks) *Value {
	c := *v
	c.Label = label
	c.Marks |= marks
	c.holds |= marks
	return &c
}

// IsZero reports whether v is the zero value of its type.
func (v *Value) IsZero() bool {
	if v.Kind != Const {
		return v.Kind == Nil
	}
	return v.Text == "" || v.Type.Class != Text && (v.Text == "0" || v.Text == "false")
}

// IsConstant reports whether v is the same in every call.
func (v *Value) IsConstant() bool { return v.Kind <= Failure }

// HashText is FNV-1a. Identities reach facts, so they must not vary between processes as maphash does.
func HashText(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// Mix combines two hashes, in order.
func Mix(a, b uint64) uint64 {
	h := (a<<23 | a>>41) ^ b*0x9e3779b97f4a7c15
	h = (h ^ h>>31) * 0xbf58476d1ce4e5b9
	return h ^ h>>29
}
