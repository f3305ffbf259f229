// Package projection reports a private field that reaches a cached value or a key.
package projection

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Check gives one finding for each field of each family.
func Check(p *rules.Pass) {
	for _, f := range p.Families(family.Presumed) {
		reported := map[string]bool{}
		for _, set := range fillsFirst(f) {
			checkValue(p, f, set, reported)
			for _, l := range leaksInKey(p, set) {
				if !reported[l.name] {
					reported[l.name] = true
					p.Report(levelOf(l, set), f, set, rules.Outside(set, l.at), "key %s holds %s in the clear; put a keyed hash of it there", rules.Quoted(set), l.name).
						About(l.name).StepTo(set, "the key is stored here")
				}
			}
		}
	}
}

// maxCredentials is the most that are reported one by one for one value. With more, it is a record of credentials, and
// the others are steps of the last finding.
const maxCredentials = 3

func checkValue(p *rules.Pass, f *family.Family, set *protocol.Op, reported map[string]bool) {
	var credentials []*rules.Finding
	for _, l := range leaksOf(p, set, set.Value) {
		level, isFault := judge(p, set, l)
		if !isFault || reported[l.name] {
			continue
		}
		if reported[l.name] = true; l.secret == naming.Credential && len(credentials) == maxCredentials {
			credentials[maxCredentials-1].Step(set.Site, "it holds %s too", l.name)
			continue
		}
		finding := p.Report(level, f, set, rules.Outside(set, l.at), "value under key %s holds %s; leave it out of the projection", rules.Quoted(set), l.name).
			About(l.name).Step(l.at, "%s is read here", l.name).StepTo(set, "it is stored here")
		if l.secret == naming.Credential {
			credentials = append(credentials, finding)
		}
	}
}

func fillsFirst(f *family.Family) []*protocol.Op {
	rank := func(set *protocol.Op) int {
		if set.Miss != nil {
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(f.Sets), func(a, b *protocol.Op) int { return rank(a) - rank(b) })
}

// levelOf takes a credential for a defect only where a reader can get it: it is sent again, or lies under another name.
func levelOf(l leak, set *protocol.Op) report.Level {
	if l.secret == naming.Forbidden || l.secret == naming.Credential && (set.Store.Remote && l.renamed || l.name == setCookie) {
		return report.Defect
	}
	return report.Contract
}

func judge(p *rules.Pass, set *protocol.Op, l leak) (report.Level, bool) {
	scope := p.Scope(set)
	switch l.secret {
	case naming.Editorial:
		return levelOf(l, set), !naming.IsPrivileged(scope)
	case naming.Credential:
		isExposed := set.Store.Remote || set.Value.Kind == term.Encoded || naming.IsPublic(scope) || l.renamed || l.name == setCookie
		return levelOf(l, set), isExposed && !holdsCredentials(p, set, l)
	}
	return levelOf(l, set), true
}

// holdsCredentials reports whether a credential is the very thing that is cached.
func holdsCredentials(p *rules.Pass, set *protocol.Op, l leak) bool {
	payload := p.Payload(set)
	return l.name != setCookie && (naming.MentionsCredential(set.Shape.Words()) || naming.MentionsCredential(payload.Type.Pointee().Name) ||
		payload.Kind == term.Field && payload.Symbol != nil && payload.Symbol.String() == l.name)
}

func leaksInKey(p *rules.Pass, set *protocol.Op) []leak {
	leaks := slices.DeleteFunc(leaksOf(p, set, set.Key), func(l leak) bool { return l.secret == naming.Editorial || l.at.Frame == nil })
	visitClear(set.Key, func(t *term.Term) {
		if t.Kind == term.Param && t.Type.Kind == ir.String && naming.IsCredential(t.Text) && isPresented(set, t) {
			leaks = append(leaks, leak{name: t.Text, secret: naming.Credential})
		}
	})
	return leaks
}

// visitClear visits the parts of a key that can be read from it.
func visitClear(key *term.Term, visit func(*term.Term)) {
	key.Walk(func(t *term.Term) bool {
		visit(t)
		return t.Kind == term.Concat || t.Kind == term.Spelled || t.Kind == term.Choice
	})
}

// isPresented reports whether a source is asked with a value under the name of a credential, too.
func isPresented(set *protocol.Op, value *term.Term) bool {
	return slices.ContainsFunc(family.Loads(set), func(source *term.Term) bool {
		return source.Symbol != nil && slices.ContainsFunc(source.Symbol.Params, naming.IsCredential) && slices.ContainsFunc(source.Args, value.Is)
	})
}
