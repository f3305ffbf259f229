// Package catalog holds what the analysis knows without reading it: cache libraries, database clients,
// web frameworks and the standard library.
package catalog

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// Action is what a call does to a store.
type Action uint8

// The actions.
const (
	Get Action = iota + 1
	Set
	Evict
	Flush
	// Touch changes an entry in a way that is not followed: a counter, a list, a script.
	Touch
	// Expire gives an entry a new lifetime.
	Expire
	// Match lists the keys that fit a pattern.
	Match
	// Publish sends a message.
	Publish
	// Inspect only tells about the store or an entry.
	Inspect
)

// Variant qualifies an Action.
type Variant uint8

// The variants.
const (
	Ordinary Variant = iota
	IfAbsent         // a Set that keeps an existing entry
	Consumes         // a Get that also evicts
	Presence         // a Get that only tells whether there is an entry
	Renews           // a Get that also gives the entry a new lifetime
	Loads            // a Get that fills by a loader given elsewhere
	Counts           // a Touch that adds to a number
)

// Role is what an argument of a store call is for. One of type time.Duration is the lifetime without saying so.
type Role uint8

// The roles.
const (
	Ignored Role = iota
	Store        // the store, where it is no receiver
	Key          // a key, or a list of them
	Subkey       // a field within the entry
	Value
	Values   // a list of values that hold their own keys
	Into     // where the hit is decoded to
	Loader   // the function, or the value with one such method, that a miss calls
	Filler   // a function that a miss calls to fill the Into argument
	Writer   // a function that writes to the source first
	Pairs    // keys and values in turn, or a map of them
	Fields   // the fields of a hash and their values in turn, or a map or struct of them
	Command  // the name of a Redis command, followed by its arguments
	Built    // a Redis command made with a builder
	Seconds  // the lifetime, as a number
	Lifetime // the lifetime, in a field
)

var roleNames = map[string]Role{
	"_": Ignored, "store": Store, "key": Key, "subkey": Subkey, "value": Value, "values": Values, "into": Into,
	"loader": Loader, "filler": Filler, "writer": Writer, "pairs": Pairs, "fields": Fields, "command": Command, "built": Built,
	"seconds": Seconds, "lifetime": Lifetime,
}

// An Argument gives the role of one argument, or of one of its fields.
type Argument struct {
	Role     Role
	Position int
	Field    string
}

// Sharing says whether a hit is the very value that a store holds.
type Sharing uint8

// The kinds of sharing.
const (
	Shares Sharing = iota
	Copies
	SharingUnknown
)

// Expiry says where a store's default lifetime comes from.
type Expiry uint8

// The sources of a default lifetime.
const (
	NoDefault Expiry = iota
	// ByConstructor is the first duration that the store's constructor is given.
	ByConstructor
	ExpiryUnknown
)

// A Library is a kind of store.
type Library struct {
	Name string
	// Remote is set if entries leave the process.
	Remote  bool
	Sharing Sharing
	Expiry  Expiry
	// Codec is the one that the store itself applies.
	Codec string
	// Flight is set if it only shares calls that are under way.
	Flight bool
	// General is set if it is a cache only when used or named as one.
	General bool
	// Indexed is set if it finds a value by several keys, and evicts it under all of them at once.
	Indexed bool
}

// Stores that are in no table.
var (
	Map      = &Library{Name: "map", General: true}
	Abstract = &Library{Name: "interface", Sharing: SharingUnknown, Expiry: ExpiryUnknown, General: true}
)

// A StoreCall says what a call does to a store. A Get with a Loader or a Value also fills on a miss.
type StoreCall struct {
	Library   *Library
	Action    Action
	Variant   Variant
	Codec     string
	Arguments []Argument
}

// parseArguments reads a list such as "_ key value", or "key=Key,value=Value" for the fields of one argument.
func parseArguments(list string) []Argument {
	var arguments []Argument
	for position, spec := range strings.Fields(list) {
		for part := range strings.SplitSeq(spec, ",") {
			role, field, _ := strings.Cut(part, "=")
			arguments = append(arguments, Argument{Role: roleNames[role], Position: position, Field: field})
		}
	}
	return arguments
}

// Custom is a store call that the user's configuration adds.
type Custom struct {
	// Name is "path.Func" or "path.Type.Method"; a path can have dots too, so it is matched whole.
	Name string
	call StoreCall
}

var customSignature = regexp.MustCompile(`^\s*(\S+)\.(\w+)\s*\(([^()]*)\)\s*$`)

var customOps = map[string]struct {
	action Action
	needs  []string
}{
	"get":   {Get, []string{"key"}},
	"set":   {Set, []string{"key", "value"}},
	"load":  {Get, []string{"key", "loader"}},
	"evict": {Evict, []string{"key"}},
	"flush": {Flush, nil},
}

var (
	customLocal  = &Library{Name: "configured", Expiry: ExpiryUnknown}
	customRemote = &Library{Name: "configured", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown}
)

// ParseCustom reads a signature such as "example.com/kv.Client.Fetch(_, key, into)".
func ParseCustom(signature, op string, remote bool) (Custom, error) {
	kind, ok := customOps[strings.ToLower(op)]
	if !ok {
		return Custom{}, fmt.Errorf("unknown op %q; want get, set, load, evict or flush", op)
	}
	match := customSignature.FindStringSubmatch(signature)
	if match == nil || !token.IsIdentifier(match[2]) {
		return Custom{}, fmt.Errorf("bad signature %q; want one like \"example.com/kv.Client.Fetch(_, key, into)\"", signature)
	}
	roles := strings.Fields(strings.ToLower(strings.ReplaceAll(match[3], ",", " ")))
	for _, role := range roles {
		if !slices.Contains([]string{"_", "key", "value", "into", "loader"}, role) {
			return Custom{}, fmt.Errorf("unknown argument %q in %q; want _, key, value, into or loader", role, signature)
		}
	}
	for _, role := range kind.needs {
		if !slices.Contains(roles, role) {
			return Custom{}, fmt.Errorf("signature %q lacks the argument %q, which %s needs", signature, role, op)
		}
	}
	call := StoreCall{Library: customLocal, Action: kind.action, Arguments: parseArguments(strings.Join(roles, " "))}
	if remote {
		call.Library = customRemote
	}
	return Custom{Name: match[1] + "." + match[2], call: call}, nil
}

// FindCustom returns the configured call of a function, or nil.
func FindCustom(customs []Custom, callee *ir.Symbol) *StoreCall {
	for i := range customs {
		if customs[i].Name == callee.ID {
			return &customs[i].call
		}
	}
	return nil
}
