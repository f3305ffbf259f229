package config

import (
	"fmt"
	"strings"
)

// Entry is an item of a list that names something in the user's program.
type Entry struct {
	// Key is the list's, as in "forbidden".
	Key string
	// Text is the item; for a store, its signature without the arguments.
	Text string
}

// Entries returns the items of forbidden, versions, stores, modules and audience.
func (c Config) Entries() []Entry {
	var entries []Entry
	for _, list := range c.entryLists() {
		for _, text := range list.items {
			entries = append(entries, Entry{list.key, text})
		}
	}
	return entries
}

type entryList struct {
	key   string
	items []string
}

func (c Config) entryLists() []entryList {
	var calls []string
	for _, store := range c.Stores {
		name, _, _ := strings.Cut(store.Signature, "(")
		calls = append(calls, strings.TrimSpace(name))
	}
	return []entryList{{"forbidden", c.Forbidden}, {"versions", c.Versions}, {"stores", calls}, {"modules", c.Modules}, {"audience", c.Audience}}
}

// Source returns "file:line: " for an entry of the configuration file, and "" for one from elsewhere.
func (c Config) Source(e Entry) string {
	if line, ok := c.Lines[e]; ok {
		return fmt.Sprintf("%s:%d: ", c.File, line)
	}
	return ""
}
