// Package directive reads //cachevet: comments.
package directive

import (
	"go/token"
	"go/types"
)

// Kind is the word after "//cachevet:".
type Kind string

// The directives.
const (
	Cache    Kind = "cache"
	NotCache Kind = "notcache"
	Scope    Kind = "scope"
	Stale    Kind = "stale"
	Ignore   Kind = "ignore"
)

// Directive is one well-formed comment and the code that it annotates.
type Directive struct {
	Kind Kind
	// Argument is the scope's name, the stale window or the ignored rule.
	Argument string
	// Subject is what follows the rule of an ignore after a colon.
	Subject string
	Reason  string
	// Pos is the position of the comment.
	Pos token.Pos
	// From and To span the declaration, field or statement that the comment precedes or trails.
	From, To token.Pos
	// Objects are the types, fields, variables or function that the annotated code itself declares.
	Objects []types.Object
}
