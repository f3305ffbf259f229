// Package rules has what the rules share. Each rule is a package beneath it.
package rules

import (
	"fmt"
	"slices"
	"time"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Settings are the user's that change what a rule reports.
type Settings struct {
	Strict bool
	// OneAudience reports whether all readers of a package's caches may see the same.
	OneAudience func(importPath string) bool
	// AcceptedTTL is the longest that an entry which nothing evicts may live.
	AcceptedTTL time.Duration
}

// A Pass is one rule's view of a program.
type Pass struct {
	*family.Set
	Settings
	Rule     report.Rule
	Findings []*Finding
}

// A Finding is one that can still be added to.
type Finding struct {
	report.Finding
	At term.Place
	// Op is the operation that a fix would change, and Missing the input that it would add to the key.
	Op      *protocol.Op
	Missing *term.Term
	// RunsTogether is set if a fix would keep the parts of the key apart.
	RunsTogether bool
}

// Families returns those with at least so much evidence of being caches.
func (p *Pass) Families(least family.Evidence) []*family.Family {
	return slices.DeleteFunc(slices.Clone(p.All), func(f *family.Family) bool { return !f.Is(least) })
}

// Report adds a finding about an operation's key, at a place.
func (p *Pass) Report(level report.Level, f *family.Family, op *protocol.Op, at term.Place, format string, args ...any) *Finding {
	for at.Frame.Func.Generated && at.Frame.Depth > 0 {
		at = at.Frame.Caller
	}
	finding := &Finding{At: at, Op: op, Finding: report.Finding{
		Rule: p.Rule, Level: level, Position: at.Position(), Package: at.Frame.Func.Pkg, Function: at.Frame.Func.Name,
		Message: fmt.Sprintf(format, args...), Key: op.Shape.Pattern(), Family: f.ID,
	}}
	p.Findings = append(p.Findings, finding)
	return finding
}

// About sets what was leaked or omitted.
func (f *Finding) About(subject string) *Finding {
	f.Subject = subject
	return f
}

// Step adds a piece of evidence. A place that is not known adds none.
func (f *Finding) Step(at term.Place, format string, args ...any) *Finding {
	if at.Frame != nil {
		step := report.Step{Position: at.Position(), Note: fmt.Sprintf(format, args...)}
		if !slices.Contains(f.Steps, step) {
			f.Steps = append(f.Steps, step)
		}
	}
	return f
}

// StepTo adds the call by which an operation's own function reaches it, and then the operation.
func (f *Finding) StepTo(op *protocol.Op, format string, args ...any) *Finding {
	if op.Site.Frame.Depth > 0 {
		f.Step(op.Site.In(0), "%s calls %s", op.Trace.Func.Name, op.Site.In(1).Frame.Func.Name)
	}
	return f.Step(op.Site, format, args...)
}

// Quoted gives an operation's key for a message.
func Quoted(op *protocol.Op) string { return fmt.Sprintf("%q", op.Shape.String()) }

// Outside returns the call that leads to an operation from the innermost function that also leads to another place.
func Outside(op *protocol.Op, other term.Place) term.Place {
	if other.Frame == nil {
		return op.Site
	}
	return op.Site.In(op.Site.Meet(other))
}
