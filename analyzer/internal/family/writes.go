package family

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

// A Write is one change to one table.
type Write struct {
	*trace.Event
	term.Access
}

// A Change is a write that can leave a family's entries stale.
type Change struct {
	Write
	Read Read
	// Column is one that both have, or is empty if the write adds, removes or replaces whole rows.
	Column string
}

// IsWrite reports whether an event is a write, or a call that leads to one.
func (s *Set) IsWrite(e *trace.Event) bool {
	return e.Kind == trace.Write || e.Kind == trace.Call && s.Program.Of(e.Callee).Summary.Writes
}

// Writes returns those of a table.
func (s *Set) Writes(table string) []Write {
	if s.writes == nil {
		s.writes = map[string][]Write{}
		for _, f := range s.Program.Functions {
			for _, e := range f.All(trace.Write) {
				for _, a := range e.Accesses {
					s.writes[sqltext.TableID(a.Table)] = append(s.writes[sqltext.TableID(a.Table)], Write{e, a})
				}
			}
		}
	}
	return s.writes[sqltext.TableID(table)]
}

// maxGuessedWrites is the most writes to a guessed table. With more, it is a general interface and no table.
const maxGuessedWrites = 200

// Changes returns the writes that can leave a family stale, each once.
func (s *Set) Changes(f *Family) []Change {
	var changes []Change
	seen := map[*trace.Event]bool{}
	for _, read := range f.Reads {
		writes := s.Writes(read.Table)
		if read.Guessed && len(writes) > maxGuessedWrites {
			continue
		}
		for _, w := range writes {
			if column, ok := read.Changes(w.Access); ok && !seen[w.Event] && mayConcern(w, read) {
				seen[w.Event], changes = true, append(changes, Change{w, read, column})
			}
		}
	}
	return changes
}

// mayConcern is false for two methods of an unread interface that are named for different things.
func mayConcern(w Write, read Read) bool {
	reader := read.Source.Symbol
	if !w.Guessed || !read.Guessed || reader == nil || read.Table != sqltext.Snake(reader.Owner) {
		return true
	}
	_, writer, _ := strings.Cut(w.Reason, ".")
	things := naming.Split(writer)[1:]
	return len(things) == 0 || slices.ContainsFunc(naming.Split(reader.String()+" "+read.Set.Shape.Words()), func(word string) bool {
		return slices.ContainsFunc(things, func(thing string) bool { return sqltext.TableID(thing) == sqltext.TableID(word) })
	})
}
