// Package report holds what the analyzer learns about one package: its findings and its key families.
package report

import (
	"go/token"

	"golang.org/x/tools/go/analysis"
)

// Rule names a kind of fault. It is the Category of a diagnostic.
type Rule string

// The rules of the cache contract, and Directive for faults in cachevet's own comments.
const (
	KeyScope       Rule = "keyscope"
	Projection     Rule = "projection"
	VersionCheck   Rule = "versioncheck"
	KeyDeps        Rule = "keydeps"
	KeyCollision   Rule = "keycollision"
	Invalidation   Rule = "invalidation"
	SharedMutation Rule = "sharedmutation"
	Directive      Rule = "directive"
)

// Finding is one fault.
type Finding struct {
	Rule Rule
	// Pos lies in the analysed package.
	Pos token.Pos
	// Message is one line, "problem; remedy", without the rule's name.
	Message string
	// Function is the enclosing top-level function, as in "Service.Card"; empty outside one.
	Function string
	// Key is the key's shape without the names of its parts, as in "article:{}", so that it survives a rename.
	Key string
	// Family is the ID of the key family at fault.
	Family string
	Fixes  []analysis.SuggestedFix
}

// Package is the analysis of one package.
type Package struct {
	Findings []Finding
	Families []Family
}
