// Package trace is what the evaluator finds in one function: its events, in order, with their conditions.
package trace

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// Kind is what an Event does.
type Kind uint8

// Events on a store, then those around it that the rules need.
const (
	Get Kind = iota + 1
	Set
	Evict
	Flush
	Touch  // changes the entry in a way that is not followed
	Expire // gives the entry the lifetime TTL

	Write // changes the source as Accesses say, given Value. Key is what hides its table or columns, or nil
	Begin
	Commit
	Announce // sends a message, or calls a function that is not known

	Call   // of Callee with the arguments in Value, whose own trace has its events
	Mutate // writes through Value, a part of a hit
	Use    // hands Value, which holds a hit, to code that is not in view
	ReadAs // takes Value, a part of a hit, for a value of its Type
	Hook   // gives the store Callee, to call when an entry goes
	Gap    // something was dropped, for Reason
)

// Channel is the Text of a Source that was received from one.
const Channel = "a channel"

// An Event is one thing that a function, or one that is inlined in it, does.
type Event struct {
	Kind  Kind
	Trace *Trace
	// Order is its index among the trace's events.
	Order int
	At    term.Place
	When  logic.Cond
	// Later is set if it runs on another goroutine or from a queue, and Locked if an exclusive lock is held.
	Later, Locked bool
	// Loop numbers the outermost loop that it lies in, or is zero.
	Loop int

	Store   *Store
	Variant catalog.Variant
	// Subkey, which may be nil, names a field within the entry.
	Key, Subkey, Value *term.Term
	// TTL is in nanoseconds; nil leaves it to the store.
	TTL *term.Term
	// Lookup, and the condition that it Found an entry, are those of a Get.
	Lookup *term.Lookup
	Found  logic.Cond

	Accesses []term.Access
	// Handle is the connection that a Write uses, or nil.
	Handle *term.Term
	Callee *ir.Func
	// Reason also names the call that does a Write, or the kind of a Mutate.
	Reason string
}

// OnStore reports whether the event reads or changes a store.
func (e *Event) OnStore() bool { return e.Kind <= Expire }

// Precedes reports whether some run has e and then other.
func (e *Event) Precedes(other *Event) bool {
	inOrder := e.Order < other.Order || other.Later && !e.Later || e.Loop != 0 && e.Loop == other.Loop && e != other
	return inOrder && e.Trace.Space.Possible(e.When, other.When)
}

// A Store is what an event acts on.
type Store struct {
	Library *catalog.Library
	// Term is how the function reaches it.
	Term    *term.Term
	Objects []*wiring.Object
	// Named is set if it is catalogued as a cache or called one, and Remote if its entries leave the process.
	Named, Remote bool
}

// IsLocal reports whether the function made the store itself.
func (s *Store) IsLocal() bool {
	kind := s.Term.Root().Kind
	return kind == term.Object || kind == term.Record || kind == term.Zero || kind == term.Call
}

// MayBe reports whether two stores can be one.
func (s *Store) MayBe(other *Store) bool {
	return s.Library.Flight == other.Library.Flight && slices.ContainsFunc(s.Objects, func(a *wiring.Object) bool {
		return slices.ContainsFunc(other.Objects, func(b *wiring.Object) bool {
			return strings.HasPrefix(a.Path, b.Path) || strings.HasPrefix(b.Path, a.Path)
		})
	})
}

// IsBound reports whether the code that makes the store is in view.
func (s *Store) IsBound() bool { return !slices.ContainsFunc(s.Objects, (*wiring.Object).IsUnknown) }

// A Trace is one function, evaluated for any arguments.
type Trace struct {
	// Crowded is set if the conditions were too many to keep exact. No finding may rest on them.
	Crowded bool
	Func    *ir.Func
	Space   *term.Space
	Events  []*Event
	// Results hold where Returns does. They are followed by what the function leaves behind its parameters.
	Results []*term.Term
	Returns logic.Cond
	// Inlined are the functions whose events are among these.
	Inlined []*ir.Func
	Summary Summary
}

// All returns the events of a kind.
func (t *Trace) All(kind Kind) []*Event {
	var events []*Event
	for _, e := range t.Events {
		if e.Kind == kind {
			events = append(events, e)
		}
	}
	return events
}

// A Summary tells a function's callers whether its trace is complete, or they must inline it.
type Summary struct {
	// LooksUp is set if the function has a lookup.
	LooksUp bool
	// Open is set if only a caller can complete an event: it has a lookup without its fill, say.
	Open bool
	// Level counts the open functions that are inlined in one another within it.
	Level int
	// Keys are the parameters that are parts of a key. A caller that builds one of them completes the key.
	Keys wiring.ParamSet
	// Picks are the parameters that say which store, table or columns are meant.
	Picks wiring.ParamSet
	// Fills are the stores that it sets without a lookup. A caller that has made one completes the pair.
	Fills []*Store
	// Shares has, for each result, the lookup whose entry it may be a part of; or nil.
	Shares []*term.Lookup
	// Writes is set if it or its callees write to a source.
	Writes bool
}

// maxFills is the most stores that a summary lists.
const maxFills = 16

// AddFill adds a store to Fills.
func (s *Summary) AddFill(store *Store) {
	if len(s.Fills) < maxFills && !slices.ContainsFunc(s.Fills, store.MayBe) {
		s.Fills = append(s.Fills, store)
	}
}
