package catalog

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Role is what an argument of a store call is for.
type Role uint8

// The roles.
const (
	Ignored Role = iota
	Store        // the store, where it is no receiver
	Key          // a key, or a list of them
	Keys         // it and all that follow are keys
	Subkey       // a field within the entry
	Value
	Into    // where the hit is decoded to
	Loader  // the function, or the value with one such method, that a miss calls
	Pairs   // keys and values in turn, or a map of them
	Fields  // the fields of a hash and their values in turn, or a map or struct of them
	Members // it and all that follow are the members of a set
	Command // the name of a Redis command, followed by its arguments
	Built   // a Redis command made with a builder
)

var roleNames = map[string]Role{
	"_": Ignored, "store": Store, "key": Key, "keys": Keys, "subkey": Subkey, "value": Value, "into": Into, "loader": Loader,
	"pairs": Pairs, "fields": Fields, "members": Members, "command": Command, "built": Built,
}

// An Argument gives the role of one argument, or of one of its fields.
type Argument struct {
	Role     Role
	Position int
	Field    string
}

// A StoreCall says what a call does to a store. A Get with a Loader or a Value also fills on a miss.
type StoreCall struct {
	Library   string
	Action    model.Action
	Flags     model.Flags
	Codec     string
	Arguments []Argument
}

// Has reports whether one of the call's arguments has the role.
func (c *StoreCall) Has(role Role) bool {
	return slices.ContainsFunc(c.Arguments, func(a Argument) bool { return a.Role == role })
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

// A Callee names a function, or a method of a type or interface.
type Callee struct {
	// Package is the import path without a major version.
	Package, Type, Name string
}

var majorVersion = regexp.MustCompile(`[/.]v\d+(/|$)`)

// Unversioned drops the major version from an import path.
func Unversioned(path string) string {
	return strings.TrimSuffix(majorVersion.ReplaceAllString(path, "/"), "/")
}

// Custom is a store call that the user's configuration adds.
type Custom struct {
	// name is "path.Func" or "path.Type.Method"; a path can have dots too, so it is matched whole.
	name string
	call StoreCall
}

var customSignature = regexp.MustCompile(`^\s*(\S+)\.(\w+)\s*\(([^()]*)\)\s*$`)

var customOps = map[string]struct {
	action model.Action
	needs  []string
}{
	"get":   {model.Get, []string{"key"}},
	"set":   {model.Set, []string{"key", "value"}},
	"load":  {model.Get, []string{"key", "loader"}},
	"evict": {model.Evict, []string{"key"}},
	"flush": {model.Flush, nil},
}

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
	call := StoreCall{Library: "configured", Action: kind.action, Arguments: parseArguments(strings.Join(roles, " "))}
	if remote {
		call.Flags = model.Remote | model.Serialises
	}
	return Custom{name: match[1] + "." + match[2], call: call}, nil
}

// FindCustom returns the configured call of that full name, "path.Func" or "path.Type.Method", or nil.
func FindCustom(customs []Custom, name string) *StoreCall {
	for i := range customs {
		if customs[i].name == name {
			return &customs[i].call
		}
	}
	return nil
}
