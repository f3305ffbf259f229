package family

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Scope returns the word or part that names a key's reader scope, or "".
func (p *Package) Scope(op *model.Op) string {
	if op.Declared&(model.DeclaredScope|model.DeclaredPublic|model.DeclaredPrivileged) != 0 {
		return "declared"
	}
	parts := model.ShapeOf(op.Key).All()
	for _, part := range parts {
		if part.Kind != model.LiteralPart {
			continue
		}
		if word := p.Words.Scope(p.Words.Words(part.Text)); word != "" {
			return word
		}
	}
	for _, part := range parts {
		if part.Kind == model.HolePart && namesScope(part.Value) || part.Kind == model.StructPart && part.Value.Holds(model.Scope) ||
			part.Kind == model.ChoicePart && part.Value.Marked(model.Scope) {
			return part.String()
		}
	}
	return ""
}

func namesScope(v *model.Value) bool {
	// The name of a record's other fields, or of the repository that gave it, says nothing about this part.
	if v.IsStep() && v.Root().Kind != model.Call {
		return v.Root().Kind == model.Context ||
			v.Along(func(step *model.Value) bool { return step.Marked(model.Scope) || step.Owner.Has(model.NamesScope) })
	}
	return v.Kind == model.Context || v.Marked(model.Scope) || slices.ContainsFunc(v.Operands(), namesScope)
}

// Inventory returns a row for each family that the package uses. Sites for which shown is false are left out.
func (p *Package) Inventory(fset *token.FileSet, shown func(token.Pos) bool) []report.Family {
	var rows []report.Family
	for _, sites := range p.Functions {
		for _, site := range sites {
			if site.Action.Keyed() && shown(site.Op.Pos) && site.isListed() {
				rows = append(rows, p.row(site, fset))
			}
		}
	}
	// A family's row takes its names from where its key is made.
	slices.SortStableFunc(rows, func(a, b report.Family) int {
		return cmp.Or(
			cmp.Compare(len(b.Reads), len(a.Reads)),
			cmp.Compare(len(b.Writes), len(a.Writes)),
			cmp.Compare(len(b.Evictions), len(a.Evictions)),
		)
	})
	return report.Merge(rows)
}

func (s *Site) isListed() bool {
	if s.Family == nil {
		// Its key never becomes known here. A wrapper's is listed where it is called.
		return len(s.Callers) == 0 && !s.Func.Forwards && !s.Op.Has(model.Unnamed)
	}
	refined := len(s.Callers) > 0 && !slices.ContainsFunc(s.Callers, func(caller *Site) bool { return caller.Family == s.Family })
	return s.Family.NotCache != PlainMap && !refined && (!s.Op.Has(model.Supplied) || !s.Func.Forwards)
}

func (p *Package) row(site *Site, fset *token.FileSet) report.Family {
	op := site.Op
	row := report.Family{
		ID: site.ID(), Store: model.ShownName(op.Store), Library: op.Library, Key: site.Key, Owner: site.Loader,
		Scope: p.Scope(op), Class: accessorStore(op.Store), VersionCheck: versionCheck(site), Origins: []uint64{op.Origin},
	}
	if site.Family == nil {
		row.Unresolved, row.Open = "its callers, which give the key, are not in view", true
	} else {
		row.NotCache = site.Family.NotCache
		row.Filled = row.NotCache == "" && site.Evidence.Has(Fills|Negative|Sourced) && !site.Evidence.Has(StateName)
	}
	if len(site.Types) > 0 {
		row.Type = site.Types[0].Name
	}
	isPlaced := op.From != nil && op.From.Holder == "" && op.Holder != "" // the callee knew the key, but not the store
	if site.Family != nil && !op.Defines() && !isPlaced {
		return row
	}
	row.Unresolved = cmp.Or(row.Unresolved, unresolved(op.Key))
	position := fset.Position(op.Pos)
	at := []report.Site{{File: position.Filename, Line: position.Line, Function: site.Func.Name}}
	switch op.Action {
	case model.Get:
		row.Reads = at
	case model.Evict:
		row.Evictions = at
	default:
		row.Writes = at
	}
	return row
}

// accessorStore names the field of a cache type that holds a store, or is empty. All who reach the store
// through that type's methods share the name.
func accessorStore(store *model.Value) string {
	for _, step := range slices.Backward(store.Steps()) {
		if step.Owner.Has(model.NamesCache | model.Wrapper) {
			return step.Owner.Name + "." + step.Text
		}
	}
	return ""
}

func unresolved(key *model.Value) string {
	if key.Kind == model.Field && key.Marked(model.KeyLike) && key.Marked(model.Unexported) {
		return "it is built elsewhere and kept in a field"
	}
	return model.ShapeOf(key).Unresolved()
}

func versionCheck(site *Site) string {
	switch e := site.Evidence; {
	case site.Op.Has(model.Runtime), e.Has(Checked):
		return "on each hit"
	case e.Has(VersionInKey):
		return "in the key"
	case e.Has(Windowed):
		return "declared stale window"
	case e.Has(Memoises):
		return "not needed: pure memoisation"
	}
	return ""
}
