// Package engine runs the analysis: it links a program's units, groups their operations into families and runs the rules.
package engine

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/fix"
	"github.com/cachevet/cachevet/analyzer/internal/inventory"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/link"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/rules/expiry"
	"github.com/cachevet/cachevet/analyzer/internal/rules/failurecached"
	"github.com/cachevet/cachevet/analyzer/internal/rules/invalidation"
	"github.com/cachevet/cachevet/analyzer/internal/rules/keycollision"
	"github.com/cachevet/cachevet/analyzer/internal/rules/keydeps"
	"github.com/cachevet/cachevet/analyzer/internal/rules/keyscope"
	"github.com/cachevet/cachevet/analyzer/internal/rules/projection"
	"github.com/cachevet/cachevet/analyzer/internal/rules/sharedmutation"
	"github.com/cachevet/cachevet/analyzer/internal/rules/versioncheck"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Options are the user's settings that change what the engine sees or reports.
type Options struct {
	rules.Settings
	// Scopes, Forbidden and Versions add to the built-in words and fields.
	Scopes, Forbidden, Versions []string
	Stores                      []catalog.Custom
	// Only, if set, is the one package to start from. Code that is not among the units may then call into them.
	Only string
	// Dump, if set, names a function, as in "Service.Card", whose trace is written to Log.
	Dump string
	Log  io.Writer
}

var checks = []struct {
	rule  report.Rule
	check func(*rules.Pass)
}{
	{report.KeyScope, keyscope.Check}, {report.Projection, projection.Check}, {report.VersionCheck, versioncheck.Check},
	{report.KeyDeps, keydeps.Check}, {report.KeyCollision, keycollision.Check}, {report.Invalidation, invalidation.Check},
	{report.SharedMutation, sharedmutation.Check}, {report.FailureCached, failurecached.Check}, {report.Expiry, expiry.Check},
}

// Link analyses the units together.
func Link(units []*ir.Unit, options Options) report.Program {
	words := naming.NewVocabulary(options.Scopes, options.Forbidden, options.Versions)
	families := family.Group(link.Link(units, options.Stores, options.Only), words)
	for _, f := range families.Program.Funcs {
		if f.Name == options.Dump && f.Name != "" && (f.Parent == nil || families.Program.IsEntry(f)) {
			fmt.Fprint(options.Log, families.Program.Of(f).Dump())
		}
	}
	var found []*rules.Finding
	for _, c := range checks {
		pass := &rules.Pass{Set: families, Settings: options.Settings, Rule: c.rule}
		c.check(pass)
		found = append(found, pass.Findings...)
	}
	return report.Program{Findings: findings(families, found), Families: inventory.Rows(families), Gaps: inventory.Gaps(families)}
}

// findings keeps one for each cause, outside generated code, in the order of the source.
func findings(families *family.Set, found []*rules.Finding) []report.Finding {
	type cause struct {
		rule     report.Rule
		position report.Position
		subject  string
	}
	// A key that omits its reader is a defect, and stands in for the scope that the key lacks.
	omitsReader := map[string]bool{}
	for _, f := range found {
		omitsReader[f.Family] = omitsReader[f.Family] || f.Rule == report.KeyDeps && families.Words.Scope(f.Subject) != ""
	}
	seen := map[cause]bool{}
	var kept []report.Finding
	for _, f := range found {
		c := cause{f.Rule, f.Position, f.Subject}
		if f.Rule == report.Invalidation && f.Op.Kind == trace.Get { // one write can leave several families stale
			c.subject += f.Family
		}
		if !seen[c] && !f.At.Frame.Func.Generated && (f.Rule != report.KeyScope || !omitsReader[f.Family]) {
			seen[c], f.Fix = true, fix.Suggest(families, f)
			kept = append(kept, f.Finding)
		}
	}
	slices.SortStableFunc(kept, func(a, b report.Finding) int {
		return cmp.Or(a.Position.Compare(b.Position), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
	return kept
}
