// Package fix turns suggested fixes into new file contents.
package fix

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"maps"
	"os"
	"slices"

	"github.com/cachevet/cachevet/analyzer/report"
)

// Plan gathers fixes that can be applied together. The zero value is empty.
type Plan struct{ edits map[string][]report.Edit }

// Add takes a whole fix, or reports false if it is empty or overlaps one already taken.
// An edit that two fixes share, such as a new import, is made once.
func (p *Plan) Add(fix []report.Edit) bool {
	for _, edit := range fix {
		if slices.ContainsFunc(p.edits[edit.File], func(taken report.Edit) bool { return conflict(edit, taken) }) {
			return false
		}
	}
	if p.edits == nil {
		p.edits = map[string][]report.Edit{}
	}
	for _, edit := range fix {
		if !slices.Contains(p.edits[edit.File], edit) {
			p.edits[edit.File] = append(p.edits[edit.File], edit)
		}
	}
	return len(fix) > 0
}

func conflict(e, other report.Edit) bool {
	return e != other && e.Start < other.End && other.Start < e.End
}

// Change is the content of a file before and after the plan.
type Change struct {
	File     string
	Old, New []byte
}

// Changes returns the changed files in the order of their names. It writes nothing.
func (p *Plan) Changes() ([]Change, error) {
	var changes []Change
	for _, file := range slices.Sorted(maps.Keys(p.edits)) {
		old, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		fixed, err := apply(old, p.edits[file])
		if err != nil {
			return nil, fmt.Errorf("fixing %s: %w", file, err)
		}
		changes = append(changes, Change{file, old, fixed})
	}
	return changes, nil
}

func apply(old []byte, edits []report.Edit) ([]byte, error) {
	if len(old) != edits[0].Size {
		return nil, errChanged
	}
	slices.SortStableFunc(edits, func(a, b report.Edit) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End)) })
	var edited []byte
	copied := 0
	for _, edit := range edits {
		edited = append(append(edited, old[copied:edit.Start]...), edit.Text...)
		copied = edit.End
	}
	formatted, err := format.Source(append(edited, old[copied:]...))
	if err != nil {
		return nil, err
	}
	if bytes.Contains(old, []byte("\r\n")) { // gofmt would turn a one-line fix into a change of every line
		formatted = bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	return formatted, nil
}

var errChanged = errors.New("the file changed while it was checked; run cachevet again")
