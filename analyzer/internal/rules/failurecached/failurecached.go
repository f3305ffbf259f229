// Package failurecached reports a failure, or a part of an answer, that is stored as the answer.
package failurecached

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/inventory"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Check gives at most one finding of each kind for each family.
func Check(p *rules.Pass) {
	for _, f := range p.Families(family.Proven) {
		for _, set := range f.Sets {
			if source := failedLoad(set); source != nil {
				p.Report(report.Defect, f, set, rules.Outside(set, source.At), "key %s is filled even if %s fails, so the failure is served as the answer; store only on success",
					rules.Quoted(set), inventory.Loader(set, source)).Step(source.At, "this can fail").StepTo(set, "the result is stored all the same")
				break
			}
		}
		checkPartialFills(p, f)
	}
}

// maxHelpers is the most calls from the function that fills to the load. Further down, what goes on after a failure is
// more often a fallback than a slip.
const maxHelpers = 1

// failedLoad returns a load after whose failure, for any reason but "not found", a Set still stores what it gave.
func failedLoad(set *protocol.Op) *term.Term {
	if set.Miss == nil || set.Trace.Crowded {
		return nil
	}
	space := set.Trace.Space
	for _, source := range family.Loads(set) {
		load := source.Load
		if load.Err == nil || load.Order <= set.Miss.Order || load.Gap != "" || !isRemoteCall(source) || isHandledBelow(set, source) {
			continue
		}
		failed := space.And(space.And(set.Missed(), load.When), space.Equal(load.Err, term.Nil).Not())
		for _, atom := range space.Atoms(failed) {
			// Any other test of the error may be the one for "not found". The Set must run whatever it says.
			if test := space.Term(atom); test.Holds(term.Source) && mentions(test, load) && !isNilTest(test, load) {
				failed = space.And(space.Assume(failed, atom, true), space.Assume(failed, atom, false))
			}
		}
		isOther := func(other *term.Term) bool {
			return other.Load != load && other.Load.Order > set.Miss.Order && !other.Is(source)
		}
		if failed != logic.False && !slices.ContainsFunc(protocol.Loads(space, set.Value, failed), isOther) {
			return source
		}
	}
	return nil
}

// isHandledBelow reports whether a load is far below the fill, and its error does not come back up as it is.
func isHandledBelow(set *protocol.Op, source *term.Term) bool {
	return source.At.Frame.Depth > source.At.Meet(set.At)+maxHelpers && !slices.ContainsFunc(set.Trace.Results, func(result *term.Term) bool {
		return slices.ContainsFunc(set.Trace.Space.Given(result, set.When).Alternatives(), source.Load.Err.Is)
	})
}

// isRemoteCall reports whether a load can fail for a passing reason: it goes to a database, or can be cancelled.
func isRemoteCall(source *term.Term) bool {
	return len(source.Load.Accesses) > 0 || source.Symbol != nil && (source.Symbol.Pkg == "net/http" || slices.ContainsFunc(source.Symbol.Type.Params, (*ir.Type).IsContext))
}

// mentions reports whether a test is of a load's error, or of its result, which a failure may leave empty.
func mentions(test *term.Term, load *term.Load) bool {
	return test.Find(term.Source, func(source *term.Term) bool { return source.Load == load }) != nil
}

func isNilTest(test *term.Term, load *term.Load) bool {
	return test.Kind == term.Equal && test.Args[0].Is(load.Err) && test.Args[1].IsZero()
}

// checkPartialFills reports a fill whose query gives fewer of a record's fields than another's.
func checkPartialFills(p *rules.Pass, f *family.Family) {
	for _, short := range f.Sets {
		for _, full := range family.Sample(f.Sets) {
			a, b := p.Payload(short), p.Payload(full)
			if short == full || full.Miss == nil || !isScanned(a) || !isScanned(b) || a.Type.Pointee().ID != b.Type.Pointee().ID {
				continue
			}
			var lacking []string
			for _, entry := range b.Args[1:] {
				if a.Entry(entry.Text) == nil && isColumn(entry) {
					lacking = append(lacking, entry.Text)
				}
			}
			if len(lacking) > 0 {
				p.Report(report.Defect, f, short, short.Site.In(0), "key %s is filled here without %s, which %s loads; load the same fields, or evict it",
					rules.Quoted(short), strings.Join(lacking, ", "), full.Trace.Func.Name).StepTo(full, "the whole record is stored here").StepTo(short, "the partial one here")
				return
			}
		}
	}
}

func isColumn(entry *term.Term) bool {
	return entry.Args[0].Kind == term.Field && entry.Args[0].Args[0].Kind == term.Source
}

// isScanned reports whether a value is a new struct, all of whose fields came from the columns of a query.
func isScanned(t *term.Term) bool {
	return t.Kind == term.Record && t.Args[0].Kind == term.Zero && len(t.Args) > 1 && !slices.ContainsFunc(t.Args[1:], func(entry *term.Term) bool { return !isColumn(entry) })
}
