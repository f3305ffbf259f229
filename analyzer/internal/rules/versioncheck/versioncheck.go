// Package versioncheck reports a hit that is used without being compared with the source's version.
package versioncheck

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Check gives one finding for each family.
func Check(p *rules.Pass) {
	for _, f := range p.Families(family.Presumed) {
		if f.Memo || f.Declared.Stale != "" {
			continue
		}
		version := versionOf(p, f)
		for _, get := range servedFirst(f) {
			if !callerMayCheck(p, get) && !p.IsChecked(get) && !isByContent(get) && check(p, f, get, version) {
				break
			}
		}
	}
}

// callerMayCheck reports whether a bare lookup hands its hit to a package that is not in view.
func callerMayCheck(p *rules.Pass, get *protocol.Op) bool {
	return !p.Program.Whole && get.Variant != catalog.Loads && len(get.Fills) == 0 && get.Trace.Summary.Open && p.Program.IsEntry(get.Trace.Func)
}

// servedFirst returns the lookups whose hits are served, those with a fill first.
func servedFirst(f *family.Family) []*protocol.Op {
	gets := slices.DeleteFunc(slices.Clone(f.Gets), func(get *protocol.Op) bool { return get.Served == logic.False || get.Trace.Crowded })
	slices.SortStableFunc(gets, func(a, b *protocol.Op) int { return min(1, len(b.Fills)) - min(1, len(a.Fills)) })
	return gets
}

// isByContent reports whether the key is a digest of what the value is made from, with no load after it.
func isByContent(get *protocol.Op) bool {
	return get.Key.Holds(term.Digest) && len(get.Fills) > 0 && !slices.ContainsFunc(get.Fills, func(set *protocol.Op) bool {
		return slices.ContainsFunc(family.Loads(set), func(source *term.Term) bool { return source.Load.Order > get.Order })
	})
}

func check(p *rules.Pass, f *family.Family, get *protocol.Op, version *ir.Symbol) bool {
	at, key := get.Site, rules.Quoted(get)
	if len(get.Fills) > 0 {
		at = rules.Outside(get, get.Fills[0].At)
	}
	const unchecked = "hit on key %s is used without checking %s; compare it with the source's, or put it in the key"
	var finding *rules.Finding
	inHand, name := versionInHand(p, get)
	switch field := skippedRefusal(get); {
	case inHand != nil:
		finding = p.Report(report.Defect, f, get, at, unchecked, key, name).Step(inHand.At, "the source's version is loaded here")
	case field != nil && len(f.Evictions) == 0:
		finding = p.Report(report.Defect, f, get, at, "hit on key %s skips the check of %s that a miss makes; check it, or the version, on a hit too", key, field).
			Step(field.At, "a miss refuses the record by this")
	case version != nil:
		finding = p.Report(report.Contract, f, get, at, unchecked, key, version)
	case p.Strict:
		finding = p.Report(report.Contract, f, get, at, "hit on key %s is not checked against its source; compare a version, or declare a stale window", key)
	default:
		return false
	}
	finding.StepTo(get, "the hit is found here")
	return true
}

// versionOf returns the field that holds the version of the cached record, or of the one that it is made from; or nil.
func versionOf(p *rules.Pass, f *family.Family) *ir.Symbol {
	var types []*ir.Type
	for _, set := range f.Sets {
		payload := p.Payload(set)
		if field := versionField(p, f, payload.Type); field != nil && !isComputed(payload.Entry(field.Name)) {
			return field
		}
		loads := family.Loads(set)
		if len(loads) > 0 && !slices.ContainsFunc(loads, func(source *term.Term) bool { return source.Type.ID != loads[0].Type.ID }) {
			types = append(types, loads[0].Type)
		}
	}
	for _, get := range f.Gets {
		for _, result := range get.Trace.Results {
			if len(f.Sets) == 0 && protocol.Holds(get.Trace.Space, result, get.Lookup) != logic.False {
				types = append(types, result.Type)
			}
		}
	}
	for _, t := range types {
		if field := versionField(p, f, t); field != nil {
			return field
		}
	}
	return nil
}

// isComputed reports whether an entry is the cache's own making, as an ETag from a hash of the content is.
func isComputed(entry *term.Term) bool {
	return entry != nil && (entry.Holds(term.Digest) || !entry.Holds(term.Source, term.Param, term.Hit))
}

func versionField(p *rules.Pass, f *family.Family, t *ir.Type) *ir.Symbol {
	record := t.Record()
	if record == nil {
		return nil
	}
	fields := p.Program.AllFields(record)
	if i := slices.IndexFunc(fields, p.Words.IsDeclaredVersion); i >= 0 {
		return fields[i]
	}
	for _, field := range fields {
		if naming.IsRecordVersion(field) && p.Program.Owns(record) && mayChange(p, f, field) {
			return field
		}
	}
	return nil
}

// mayChange is false for a field that the writes in view leave alone.
func mayChange(p *rules.Pass, f *family.Family, field *ir.Symbol) bool {
	updates := false
	for _, read := range f.Reads {
		for _, w := range p.Writes(read.Table) {
			if slices.ContainsFunc(w.Columns, func(column string) bool { return sqltext.ColumnID(column) == sqltext.ColumnID(field.Name) }) {
				return true
			}
			updates = updates || !w.Guessed
		}
	}
	return !updates || p.Program.IsAssigned(field)
}

// versionInHand returns a load before the lookup that tells the version of what a miss would store, and its name.
func versionInHand(p *rules.Pass, get *protocol.Op) (*term.Term, string) {
	var stored []*term.Term
	for _, set := range get.Fills {
		stored = append(stored, set.Value)
	}
	isInHand := func(source *term.Term) bool {
		return source.Load.Order <= get.Order && (source.Symbol != nil || source.Load.State) && isAskedWith(source, get)
	}
	for _, source := range term.Results(stored...).All(term.Source) {
		for _, field := range p.Program.AllFields(loadedType(source)) {
			if (naming.IsModTime(field.Name) || naming.IsRecordVersion(field) || p.Words.IsDeclaredVersion(field)) && isInHand(source) {
				return source, field.String()
			}
		}
	}
	if len(stored) == 0 {
		return nil, ""
	}
	isFile := func(source *term.Term) bool { return loadedType(source).Is("io/fs", "FileInfo") && isInHand(source) }
	return term.Results(append(stored, get.Trace.Space.Tests(get.When)...)...).Find(term.Source, isFile), "the file's ModTime"
}

// loadedType returns the type of what a call loads, given any of its results.
func loadedType(source *term.Term) *ir.Type {
	if source.Type.IsError() && source.Symbol != nil && len(source.Symbol.Type.Results) > 0 {
		return source.Symbol.Type.Results[0]
	}
	return source.Type
}

// isAskedWith reports whether a source is asked for the record that the key names.
func isAskedWith(source *term.Term, get *protocol.Op) bool {
	return slices.ContainsFunc(get.Shape.Holes(), func(hole *term.Term) bool {
		return source.Find(hole.Kind, hole.Is) != nil || hole.Root().Is(source)
	})
}

// skippedRefusal returns the field by whose visibility a miss refuses a record, if a hit asks nothing of the source.
func skippedRefusal(get *protocol.Op) *term.Term {
	space := get.Trace.Space
	isLoaded := func(source *term.Term) bool { return source.Load.Order > get.Order }
	for _, atom := range space.Atoms(get.Served) {
		if test := space.Term(atom); test.Find(term.Source, isLoaded) != nil || test.Find(term.Field, isVisibility) != nil {
			return nil
		}
	}
	for _, set := range get.Fills {
		for _, atom := range space.Atoms(set.When) {
			field := space.Term(atom).Find(term.Field, isVisibility)
			isRequired := space.Implies(set.When, space.Holds(atom)) || space.Implies(set.When, space.Holds(atom).Not())
			if field != nil && isRequired && field.Find(term.Source, isLoaded) != nil && refuses(set) {
				return field
			}
		}
	}
	return nil
}

func isVisibility(field *term.Term) bool { return naming.IsVisibility(field.Text) }

// refuses reports whether a miss that does not fill gives the reader nothing, as against only skipping the cache.
func refuses(set *protocol.Op) bool {
	t := set.Trace
	unfilled := t.Space.And(t.Returns, t.Space.And(set.Miss.Found.Not(), set.When.Not()))
	return len(t.Results) > 0 && len(protocol.Loads(t.Space, t.Results[0], unfilled)) == 0
}
