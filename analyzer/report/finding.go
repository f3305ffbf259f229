// Package report holds what the analyzer learns about a program: its findings and its key families.
package report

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
	FailureCached  Rule = "failurecached"
	Expiry         Rule = "expiry"
	Directive      Rule = "directive"
)

// Level says how much a finding shows.
type Level string

const (
	// Defect says that a reader can get a wrong, stale or private answer, or that the cache never works.
	Defect Level = "defect"
	// Contract says that a cache breaks the contract, and that no wrong answer is shown.
	Contract Level = "contract"
)

// Step is one piece of a finding's evidence, such as the place where an input enters.
type Step struct {
	Position
	Note string `json:"note"`
}

// Finding is one fault.
type Finding struct {
	Rule  Rule
	Level Level
	// Position is where one edit cures the fault.
	Position Position
	// Package is the import path of the package at Position.
	Package string
	// Message is one line, "problem; remedy", without the rule's name.
	Message string
	// Function is the enclosing top-level function, as in "Service.Card"; empty outside one.
	Function string
	// Key is the key's shape without the names of its parts, as in "article:{}", so that it survives a rename.
	Key string
	// Subject is what was leaked or omitted: a field, an input or a table. It may be empty.
	// It is part of the finding's identity, so that accepting one leak accepts no other.
	Subject string
	// Family is the ID of the key family at fault.
	Family string
	Steps  []Step
	// Fix is empty if there is no safe one.
	Fix []Edit
}

// Text returns the finding as one line, "rule: problem; remedy", with a mark at the end of all but a defect.
func (f Finding) Text() string {
	if f.Level == Contract {
		return string(f.Rule) + ": " + f.Message + " [contract]"
	}
	return string(f.Rule) + ": " + f.Message
}

// Program is the analysis of linked packages.
type Program struct {
	Findings []Finding
	Families []Family
	// Gaps are those that belong to no one family.
	Gaps []Gap
}
