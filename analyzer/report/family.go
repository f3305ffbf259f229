package report

// Family is one row of the inventory: one key shape in one store.
type Family struct {
	// ID is the same in every package that uses the family.
	ID string `json:"id"`
	// Store names the variable or field that holds the store.
	Store string `json:"store"`
	// Library is the store's implementation, as in "go-redis" or "map".
	Library string `json:"library"`
	// Owner is the call that a miss loads from.
	Owner string `json:"owner,omitempty"`
	// Key is the resolved key, as in "article:public:{id}".
	Key   string `json:"key"`
	Scope string `json:"scope,omitempty"`
	// Type is the cached type.
	Type string `json:"type,omitempty"`
	// VersionCheck says how a hit is known to be current.
	VersionCheck string `json:"versionCheck,omitempty"`
	Reads        []Site `json:"reads,omitempty"`
	Writes       []Site `json:"writes,omitempty"`
	Evictions    []Site `json:"evictions,omitempty"`
	// Tables are those that its loaders read, and Writers the functions that change them.
	Tables  []string `json:"tables,omitempty"`
	Writers []Site   `json:"writers,omitempty"`
	// TTL is how long an entry lives, as in "10m"; empty if that is not known.
	TTL string `json:"ttl,omitempty"`
	// Gaps are the places where the analysis lost sight of the family.
	Gaps []Gap `json:"gaps,omitempty"`
	// NotCache says why the family was taken for something other than a cache.
	NotCache string `json:"notCache,omitempty"`
	// Unresolved says why a part of the key is not known.
	Unresolved string `json:"unresolved,omitempty"`
}

// Site is a place where a family is used.
type Site struct {
	// File is the path as the driver gave it, usually absolute.
	File     string `json:"file"`
	Line     int    `json:"line"`
	Function string `json:"function,omitempty"`
}

// Gap is a limit, an unbound call or an unread library that kept a check from being made.
type Gap struct {
	Position
	Reason string `json:"reason"`
}
