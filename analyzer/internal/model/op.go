package model

import (
	"go/token"
	"slices"
)

// Action is what an Op does.
type Action uint8

// Actions on a store, then those around it that the rules need.
const (
	Get Action = iota + 1
	Set
	Evict
	Count // Incr and the like
	Queue // list, stream and publish commands
	Flush

	Create // writes to the source
	Update
	Begin
	Commit
	Announce // sends or publishes something, or drops entries whose keys are not known

	Callback // calls Value, a Pending
	Mutate   // writes through Value, a path from a Hit
	Use      // hands Value, which holds a Hit, to a reader
	Fetch    // gets Value, which tells the source's version
)

// Keyed reports whether the action names one entry of a store.
func (a Action) Keyed() bool { return a >= Get && a <= Queue }

// Flags qualify an Op.
type Flags uint32

// Flags that describe the store.
const (
	Remote     Flags = 1 << iota // its entries leave the process
	Serialises                   // it keeps copies
	Flight                       // it only shares calls that are under way
	Unnamed                      // a map that is a cache only if it is used as one
	Abstract                     // an interface whose implementation is not in view
	Loads                        // it fills itself, by a loader given elsewhere
	Runtime                      // cachevet's own cache

	// Flags that describe one operation.
	IfAbsent  // a Set that keeps an existing entry
	Consumes  // a Get that also evicts
	Returned  // a Use in a return statement
	Open      // the caller supplies the key
	Paired    // a Get and the Set that follows its miss
	Filled    // Paired, and the value's origin is in view
	FallsBack // a Get whose miss is answered from the source, and not stored here
	KeyIsID   // a Get whose key, whatever it is called, is what its miss loads by
	Supplied  // a Filled operation whose key the caller built
	Later     // it runs on another goroutine, or is queued
	UnderLock // its function took an exclusive lock before it
	Appends   // a Mutate by append
	Serves    // a Get whose hit reaches a reader
	Muted     // its package took the family for no cache, and judged nothing
)

// An Op is one operation as one function sees it. The same operation rises into the function's callers,
// with their arguments in place of its parameters.
type Op struct {
	Action  Action
	Flags   Flags  `json:",omitempty"`
	Library string `json:",omitempty"`
	// Codec is the one that the store itself applies.
	Codec string `json:",omitempty"`
	// Declared are the marks of the directives that cover it.
	Declared Marks `json:",omitempty"`
	// Subject is the table or entity that a write changes, or the callee that a Mutate happens in.
	Subject string `json:",omitempty"`
	// Name is the call that does a write, or the field that a Mutate sets.
	Name string `json:",omitempty"`
	// Site identifies the Hit of a Get, on the Get and on the Set paired with it.
	Site uint64 `json:",omitempty"`
	// Level counts the calls that it has risen through since its key was complete.
	Level int `json:",omitempty"`
	// Origin is the same for an operation in every function that it rises into.
	Origin uint64 `json:",omitempty"`
	// Holder is the StoreName in the function that completed the key, if the store had a place of its own there.
	Holder string `json:",omitempty"`
	// Pattern is the key's shape in the function that completed it.
	Pattern string `json:"-"`
	// ReadAs are the types that a Get's hit is read as.
	ReadAs []*Type `json:",omitempty"`

	Store, Key, Value *Value `json:"-"`
	When              Guard  `json:"-"`

	// The rest is known only in the package that holds Pos.
	Pos token.Pos `json:"-"`
	// From is the same operation as the callee saw it.
	From *Op `json:"-"`
	// Original is the operation of which this one is the copy in a Summary.
	Original *Op `json:"-"`
}

// Has reports whether op has one of the flags.
func (op *Op) Has(flags Flags) bool { return op.Flags&flags != 0 }

// Defines reports whether op's function is the one that completes its key.
func (op *Op) Defines() bool {
	return op.Action.Keyed() && !op.Has(Open) && (op.From == nil || op.From.Has(Open) || op.From.Pattern != op.Pattern)
}

// Payload returns what a Set stores, without the codec and the envelope that a wrapper puts around it.
func (op *Op) Payload() *Value { return unwrap(op.Value) }

// Modifies reports whether a Set stores what it made of an entry of the same store, as a counter does.
func (op *Op) Modifies() bool {
	isOwn := func(v *Value) bool { return v.Kind == Hit && StoreName(v.Args[0].Bare()) == StoreName(op.Store) }
	var modifies func(v *Value, whole bool) bool
	modifies = func(v *Value, whole bool) bool {
		switch {
		case !v.Holds(HasHit), v.Kind == Source, v.Kind == Pending, v.Kind == Influence, v.Kind == Found:
			return false
		case v.Kind == Hit:
			return !whole && isOwn(v)
		case v.Kind == If:
			return modifies(v.Args[1], whole) || modifies(v.Args[2], whole)
		case v.Kind == Record && v.Args[0].Kind == If && slices.ContainsFunc(v.Args[1:], func(e *Value) bool { return e.Holds(HasSource) }):
			// A load fills the variable that the lookup failed to.
			return slices.ContainsFunc(v.Args[1:], func(entry *Value) bool { return modifies(entry, false) })
		}
		whole = whole && (v.IsStep() || v.Kind == Encoded || v.Kind == Decoded)
		return slices.ContainsFunc(v.Args, func(arg *Value) bool { return modifies(arg, whole) })
	}
	return modifies(op.Payload(), true)
}

func unwrap(v *Value) *Value {
	switch v.Kind {
	case Encoded, Deref:
		return unwrap(v.Args[0])
	case If:
		for _, alternative := range v.Alternatives() {
			if !alternative.IsConstant() && alternative.Root().Kind != Hit {
				return unwrap(alternative)
			}
		}
	case Record:
		for _, entry := range v.Args[1:] {
			if entry.Marked(Untyped) && !entry.Marked(KeyLike) && len(v.Args) <= MaxEnvelopeFields+1 {
				return unwrap(entry.Args[0])
			}
		}
	}
	return v
}

// MaxEnvelopeFields is the most fields of an envelope: a value, and perhaps its key, expiry, size and links.
const MaxEnvelopeFields = 6

// A Summary is what a call to a function does, in terms of its parameters.
type Summary struct {
	Results []*Value
	// Effects are the writes through its parameters.
	Effects []Effect
	Ops     []*Op
	// Contexts are the values from a context that it passes to a source.
	Contexts []*Value
	// Impure is set if it does I/O, calls an interface or reads mutable state.
	Impure bool
}

// An Effect leaves Content in the memory that Pointer points to.
type Effect struct{ Pointer, Content *Value }

// A Function is one function of the analysed package with all of its operations, in the order they run.
type Function struct {
	// Name is that of the top-level function, as in "Service.Card".
	Name string
	// Exported is set if callers may lie outside the package.
	Exported bool
	// Forwards is set if its name and signature are those of a general-purpose store's method.
	Forwards bool
	// TakesEvent is set if a parameter tells of one record's change.
	TakesEvent bool
	// TakesRequest is set if a parameter is an HTTP request, or a framework's context for one.
	TakesRequest bool
	ReturnsError bool
	Results      []*Value
	Ops          []*Op
	// Fields are the fields of each parameter that is a struct, by the parameter's index.
	Fields map[int][]*Value
}
