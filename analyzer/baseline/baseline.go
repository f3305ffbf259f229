// Package baseline records the findings that a code base has accepted for now, so that only new ones fail.
package baseline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/report"
)

// ID identifies a finding without its position, so that it survives edits around it.
type ID struct {
	Package  string      `json:"package"`
	Function string      `json:"function"`
	Rule     report.Rule `json:"rule"`
	Key      string      `json:"key"`
}

// Identify returns the ID of a finding in the package with the given path.
func Identify(pkg string, finding report.Finding) ID {
	// JSON cannot hold the stray bytes of a binary key.
	return ID{pkg, finding.Function, finding.Rule, strings.ToValidUTF8(finding.Key, "\uFFFD")}
}

// Baseline says how many findings of each ID are accepted.
type Baseline map[ID]int

// Split divides one package's findings into those beyond the baseline and those that it accepts.
// Where an ID has more findings than are accepted, the later ones are new.
func (b Baseline) Split(pkg string, findings []report.Finding) (fresh, accepted []report.Finding) {
	seen := Baseline{}
	for _, finding := range findings {
		id := Identify(pkg, finding)
		if seen[id]++; seen[id] <= b[id] {
			accepted = append(accepted, finding)
		} else {
			fresh = append(fresh, finding)
		}
	}
	return fresh, accepted
}

// IDs returns the IDs in the order of the file.
func (b Baseline) IDs() []ID {
	return slices.SortedFunc(maps.Keys(b), func(x, y ID) int {
		return cmp.Or(
			cmp.Compare(x.Package, y.Package), cmp.Compare(x.Function, y.Function),
			cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Key, y.Key),
		)
	})
}
