package term

import (
	"fmt"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/logic"
)

var kindNames = strings.Fields(`Zero Const Failure Unknown Param Captured Global Context Turn Clock Random Field Elem Copy Object
	Addr ElemAddr Record Entry List Splice Repeat Tuple Concat Spelled Cut Joined Digest Encoded Decoded Stream Call Source
	Closure Builder Step Hit Found Reply Choice Bool Equal Less HasType`)

// maxDumped is how deep a dump goes into a term, and maxDumpedTests the most tests that it names of a condition.
const maxDumped, maxDumpedTests = 7, 8

// Dump spells out a term's structure, for those who work on the analysis.
func (s *Space) Dump(t *Term) string { return s.dump(t, maxDumped) }

func (s *Space) dump(t *Term, depth int) string {
	switch {
	case depth == 0:
		return "..."
	case t.Kind == Zero, t.Kind == Const, t.Kind == Param, t.Kind == Global, t.Kind == Context, t.Kind == Captured:
		return t.String()
	case t.Kind == Field:
		return s.dump(t.Args[0], depth) + "." + t.Text
	case t.Kind == Bool:
		return "Bool(" + s.DumpCond(t.Conds[0]) + ")"
	case t.Kind == Entry && len(t.Args) == 1:
		return t.Text + ": " + s.dump(t.Args[0], depth)
	}
	parts := make([]string, len(t.Args))
	for i, arg := range t.Args {
		parts[i] = s.dump(arg, depth-1)
	}
	return fmt.Sprintf("%s(%s)", strings.TrimSpace(kindNames[t.Kind]+" "+t.Text), strings.Join(parts, ", "))
}

// DumpCond names the tests that a condition depends on. One that must fail has "!", and one that may go either way "?".
func (s *Space) DumpCond(c logic.Cond) string {
	if c <= logic.True {
		return s.Boolean(c).Text
	}
	var tests []string
	atoms := s.Atoms(c)
	for _, atom := range atoms[max(0, len(atoms)-maxDumpedTests):] {
		mark := "?"
		if s.Implies(c, s.Holds(atom)) {
			mark = ""
		} else if s.Implies(c, s.Holds(atom).Not()) {
			mark = "!"
		}
		tests = append(tests, mark+s.dump(s.Term(atom), 2))
	}
	return strings.Join(tests, " & ")
}
