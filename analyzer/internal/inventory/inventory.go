// Package inventory lists the key families of a program, with what is known and what is not known of each.
package inventory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Rows returns one for each family, but for the maps that nothing shows or names to be caches.
func Rows(s *family.Set) []report.Family {
	var rows []report.Family
	for _, f := range s.All {
		if (f.First.Store.Named || f.Is(family.Presumed) || f.Declared.NotCache) && f.First.Store.Library != catalog.Runtime {
			rows = append(rows, row(s, f))
		}
	}
	slices.SortFunc(rows, func(a, b report.Family) int {
		return cmp.Or(cmp.Compare(a.Store, b.Store), cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID))
	})
	return rows
}

func row(s *family.Set, f *family.Family) report.Family {
	r := report.Family{
		ID: f.ID, Store: f.Name, Key: f.First.Shape.String(), NotCache: f.NotCache, Unresolved: f.First.Shape.Gap(),
		Reads: sites(f.Gets), Writes: sites(f.Sets), Evictions: sites(f.Evictions),
	}
	var libraries []string
	for _, op := range f.Ops() {
		libraries = append(libraries, op.Store.Library.Name)
	}
	slices.Sort(libraries)
	r.Library = strings.Join(slices.Compact(libraries), ", ")
	for _, set := range f.Sets {
		if payload := s.Payload(set); r.Type == "" && payload.Type.IsConcrete() && !payload.IsConstant() {
			r.Type = payload.Type.String()
		}
		if loads := family.Loads(set); len(loads) > 0 && (r.Owner == "" || set.Miss != nil) {
			r.Owner = Loader(set, loads[0])
		}
	}
	if !f.Is(family.Presumed) {
		return r
	}
	r.Scope, r.VersionCheck, r.Tables, r.TTL, r.Gaps = s.Scope(f.First), s.Freshness(f), f.Tables(), f.TTL.String(), gaps(f)
	for _, change := range s.Changes(f) {
		r.Writers = append(r.Writers, site(change.At))
	}
	r.Writers = distinct(r.Writers)
	return r
}

// Loader names the call by which a fill reaches a source, as its own function makes it.
func Loader(set *protocol.Op, source *term.Term) string {
	at := source.At
	depth := set.Site.Frame.Depth
	for d := depth + 1; d <= at.Frame.Depth; d++ {
		if f := at.In(d).Frame.Func; f.Parent == nil && at.Meet(set.At) < d {
			return f.Name
		}
	}
	return source.Text
}

func site(at term.Place) report.Site {
	return report.Site{File: at.Position().File, Line: at.Position().Line, Function: at.Frame.Func.Name}
}

func sites(ops []*protocol.Op) []report.Site {
	var all []report.Site
	for _, op := range ops {
		all = append(all, site(op.Site))
	}
	return distinct(all)
}

func distinct(sites []report.Site) []report.Site {
	slices.SortFunc(sites, func(x, y report.Site) int {
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Function, y.Function))
	})
	return slices.Compact(sites)
}

func gaps(f *family.Family) []report.Gap {
	var found []report.Gap
	add := func(at term.Place, reason string) {
		found = append(found, report.Gap{Position: at.Position(), Reason: reason})
	}
	for _, op := range f.Ops() {
		if gap := op.Shape.Gap(); gap != "" && !op.Store.Library.Indexed {
			add(op.Site, "the key is not known: "+gap)
		}
	}
	for _, set := range f.Sets {
		for _, source := range family.Loads(set) {
			if source.Load.Gap != "" {
				add(source.At, "a part of the value is not known: "+source.Load.Gap)
			}
		}
	}
	for _, read := range f.Reads {
		if read.Table == "" {
			add(read.Source.At, "the table that it reads is not known")
		}
	}
	for _, op := range f.Evictions {
		if op.Kind == trace.Touch && op.Variant != catalog.Counts {
			add(op.Site, op.Reason+" is not followed, and may evict it")
		} else if op.Kind == trace.Evict && op.Shape.Gap() != "" {
			add(op.Site, "an eviction's key is not known, and may be this one")
		}
	}
	return distinctGaps(found)
}

// Gaps returns those that belong to no one family: limits that were reached, and writes whose tables are not known.
func Gaps(s *family.Set) []report.Gap {
	var found []report.Gap
	readsTables := slices.ContainsFunc(s.All, func(f *family.Family) bool { return len(f.Reads) > 0 })
	for _, f := range s.Program.Functions {
		if f.Summary.Level >= protocol.MaxLevel && slices.ContainsFunc(f.Ops, func(op *protocol.Op) bool { return protocol.IsForwarded(s.Program.Wiring, op) }) {
			found = append(found, report.Gap{Position: f.Func.Position(f.Func.Body), Reason: "an operation passes through too many wrappers"})
		}
		for _, e := range f.Events {
			isUnknown := func(a term.Access) bool { return a.Table == "" && a.Verb != sqltext.Define }
			if e.Kind == trace.Gap {
				found = append(found, report.Gap{Position: e.At.Position(), Reason: e.Reason})
			} else if readsTables && slices.ContainsFunc(e.Accesses, isUnknown) {
				found = append(found, report.Gap{Position: e.At.In(0).Position(), Reason: "the table that " + e.Reason + " changes is not known"})
			}
		}
	}
	return distinctGaps(found)
}

func distinctGaps(gaps []report.Gap) []report.Gap {
	slices.SortFunc(gaps, func(a, b report.Gap) int { return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Reason, b.Reason)) })
	return slices.Compact(gaps)
}
