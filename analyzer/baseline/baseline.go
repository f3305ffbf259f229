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
	Subject  string      `json:"subject,omitempty"`
	// Level is empty in an entry of format 1, which knew neither levels nor subjects.
	Level report.Level `json:"level,omitempty"`
}

// Identify returns the ID of a finding.
func Identify(f report.Finding) ID {
	// JSON cannot hold the stray bytes of a binary key.
	return ID{f.Package, f.Function, f.Rule, strings.ToValidUTF8(f.Key, "\uFFFD"), strings.ToValidUTF8(f.Subject, "\uFFFD"), f.Level}
}

// Baseline says how many findings of each ID are accepted.
type Baseline map[ID]int

// Split divides findings into those beyond the baseline and those that it accepts, and counts the entries that it used.
// Where an ID has more findings than are accepted, the later ones are new.
//
// An accepted defect may become a contract finding, but not the reverse. An entry of format 1 counts places, and accepts
// all findings at each, since one finding then stood for all leaks of a value or all inputs that a key omits.
func (b Baseline) Split(findings []report.Finding) (fresh, accepted []report.Finding, used Baseline) {
	used = Baseline{}
	take := func(id ID) bool {
		left := used[id] < b[id]
		if left {
			used[id]++
		}
		return left
	}
	held := make([]bool, len(findings))
	for i, f := range findings {
		held[i] = take(Identify(f))
	}

	type place struct {
		ID
		report.Position
	}
	taken := map[place]bool{}
	for i, f := range findings {
		graver, coarse := Identify(f), Identify(f)
		graver.Level, coarse.Level, coarse.Subject = report.Defect, "", ""
		at := place{coarse, f.Position}
		if !held[i] && !take(graver) {
			if taken[at] = taken[at] || take(coarse); !taken[at] {
				fresh = append(fresh, f)
				continue
			}
		}
		accepted = append(accepted, f)
	}
	return fresh, accepted, used
}

// IDs returns the IDs in the order of the file.
func (b Baseline) IDs() []ID {
	return slices.SortedFunc(maps.Keys(b), func(x, y ID) int {
		return cmp.Or(
			cmp.Compare(x.Package, y.Package), cmp.Compare(x.Function, y.Function), cmp.Compare(x.Rule, y.Rule),
			cmp.Compare(x.Key, y.Key), cmp.Compare(x.Subject, y.Subject), cmp.Compare(x.Level, y.Level),
		)
	})
}
