package report

import (
	"cmp"
	"slices"
)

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
	// Filled is set if a miss is seen to fill it, which outweighs what another package took it for.
	Filled bool `json:"-"`
	// Class is the kind of store, and Origins identify the store calls behind the row. Open is set if the key
	// is a parameter. Such a row gives way to those of the packages that call it.
	Class   string   `json:"-"`
	Origins []uint64 `json:"-"`
	Open    bool     `json:"-"`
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

// Merge joins the rows that several packages give for one family, and sorts the result by store and key.
func Merge(families []Family) []Family {
	byID := map[string]int{}
	var merged []Family
	called, reached := map[string]bool{}, map[uint64]bool{}
	for _, f := range families {
		if !f.Open {
			called[f.Class], called[f.ID] = f.Class != "", true
			for _, origin := range f.Origins {
				reached[origin] = true
			}
		}
	}
	for _, f := range families {
		if f.Open && (called[f.Class] || called[f.ID] || slices.ContainsFunc(f.Origins, func(o uint64) bool { return reached[o] })) {
			continue
		}
		i, seen := byID[f.ID]
		if !seen {
			i = len(merged)
			byID[f.ID] = i
			merged = append(merged, Family{ID: f.ID, Store: f.Store, Library: f.Library, Key: f.Key, Class: f.Class, Open: f.Open})
		}
		merged[i].absorb(f)
	}
	for i := range merged {
		f := &merged[i]
		f.Reads, f.Writes, f.Evictions = distinct(f.Reads), distinct(f.Writes), distinct(f.Evictions)
	}
	slices.SortFunc(merged, func(a, b Family) int {
		return cmp.Or(cmp.Compare(a.Store, b.Store), cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID))
	})
	return merged
}

func (f *Family) absorb(other Family) {
	f.Owner = cmp.Or(f.Owner, other.Owner)
	f.Scope = cmp.Or(f.Scope, other.Scope)
	f.Type = cmp.Or(f.Type, other.Type)
	f.VersionCheck = cmp.Or(f.VersionCheck, other.VersionCheck)
	f.Unresolved = cmp.Or(f.Unresolved, other.Unresolved)
	f.NotCache = cmp.Or(f.NotCache, other.NotCache)
	if f.Filled = f.Filled || other.Filled; f.Filled {
		f.NotCache = ""
	}
	f.TTL = cmp.Or(f.TTL, other.TTL)
	f.Tables = append(f.Tables, other.Tables...)
	f.Writers = append(f.Writers, other.Writers...)
	f.Gaps = append(f.Gaps, other.Gaps...)
	f.Origins = append(f.Origins, other.Origins...)
	f.Reads = append(f.Reads, other.Reads...)
	f.Writes = append(f.Writes, other.Writes...)
	f.Evictions = append(f.Evictions, other.Evictions...)
}

func distinct(sites []Site) []Site {
	slices.SortFunc(sites, func(x, y Site) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Function, y.Function))
	})
	return slices.Compact(sites)
}
