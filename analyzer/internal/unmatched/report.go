package unmatched

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/internal/workspace"
)

var kinds = map[string]string{
	"forbidden": "field", "versions": "field", "stores": "function or method", "modules": "imported package", "audience": "package",
}

// Report returns a message for each entry that is not among the matched ones. The settings may also serve code below
// root that was not analysed, such as another module's or that behind a build tag; an entry which that code may be
// about has the benefit of the doubt.
func Report(c config.Config, matched []config.Entry, root string, analysed map[string]bool) []string {
	entries := slices.DeleteFunc(c.Entries(), func(e config.Entry) bool { return slices.Contains(matched, e) })
	if len(entries) == 0 {
		return nil
	}
	for _, file := range workspace.SourceFiles(root) {
		if !analysed[file] {
			source, _ := os.ReadFile(file) // one that cannot be read raises no doubt
			source = bytes.ToLower(source)
			entries = slices.DeleteFunc(entries, func(e config.Entry) bool { return mayConcern(e, source) })
		}
	}
	var messages []string
	for _, e := range entries {
		messages = append(messages, fmt.Sprintf("%s%s: %q matches no %s; mend or remove it", c.Source(e), e.Key, e.Text, kinds[e.Key]))
	}
	return messages
}

// mayConcern looks in source, which is in lower case, for a word that a use of the entry's subject would spell.
func mayConcern(e config.Entry, source []byte) bool {
	has := func(text string) bool { return bytes.Contains(source, []byte(strings.ToLower(text))) }
	names := strings.Split(e.Text, ".")
	last := names[len(names)-1]
	switch e.Key {
	case "modules":
		return has(`"` + e.Text)
	case "audience":
		return true // its only effect is to silence findings in that code
	case "stores":
		return has(last + "(")
	}
	return has(last) || len(names) > 1 && has("."+names[len(names)-2])
}
