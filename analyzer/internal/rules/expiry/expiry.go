// Package expiry reports an entry that lives longer than its value holds, or not as long as was meant.
package expiry

import (
	"slices"
	"time"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/report"
)

// Check gives at most one finding for each family.
func Check(p *rules.Pass) {
	for _, f := range p.Families(family.Proven) {
		checks := []func(*rules.Pass, *family.Family, *protocol.Op) bool{checkBareNumber, checkClock, checkOwnExpiry, checkRenewal}
		for _, check := range checks {
			if slices.ContainsFunc(f.Sets, func(set *protocol.Op) bool { return check(p, f, set) }) {
				break
			}
		}
	}
}

// checkBareNumber reports a TTL so short that it can only be a number of seconds, which a Duration takes for nanoseconds.
func checkBareNumber(p *rules.Pass, f *family.Family, set *protocol.Op) bool {
	ttl := p.TTLOf(set)
	if ttl <= 0 || time.Duration(ttl) >= time.Millisecond {
		return false
	}
	p.Report(report.Defect, f, set, set.Site, "key %s lives for %s, since a bare number counts nanoseconds; multiply it by time.Second", rules.Quoted(set), ttl).
		StepTo(set, "it is stored here")
	return true
}

// checkClock reports a query by the time of day whose answer is kept without end.
func checkClock(p *rules.Pass, f *family.Family, set *protocol.Op) bool {
	if f.TTL != family.Forever || set.Key.Holds(term.Clock) || slices.ContainsFunc(f.Evictions, func(op *protocol.Op) bool { return op.Kind == trace.Flush }) {
		return false
	}
	for _, source := range family.Loads(set) {
		if clock := source.Find(term.Clock, func(*term.Term) bool { return true }); clock != nil && len(source.Load.Accesses) > 0 && !p.WritesThrough(set) {
			p.Report(report.Defect, f, set, rules.Outside(set, clock.At), "value under key %s depends on the time, but neither its key nor a TTL does; give it a TTL", rules.Quoted(set)).
				Step(clock.At, "the time is read here").Step(source.At, "the source is asked with it here").StepTo(set, "the answer is kept without end")
			return true
		}
	}
	return false
}

// checkOwnExpiry reports a credential that says when it ends, where no code reads that.
func checkOwnExpiry(p *rules.Pass, f *family.Family, set *protocol.Op) bool {
	if set.Miss == nil || f.TTL == 0 || time.Duration(f.TTL) <= p.AcceptedTTL {
		return false
	}
	for t := p.Payload(set); ; t = t.Args[0] {
		fields := p.Program.Fields(t.Type)
		isIgnored := func(field *ir.Symbol) bool { return naming.IsExpiry(field.Name) && !p.Program.IsRead(field) }
		isCredential := func(field *ir.Symbol) bool { return p.Words.Secret(field) == naming.Credential }
		if i := slices.IndexFunc(fields, isIgnored); i >= 0 && slices.ContainsFunc(fields, isCredential) && len(f.Tables()) == 0 && p.Program.Owns(t.Type) {
			p.Report(report.Defect, f, set, set.Site, "key %s can outlive %s, which nothing reads; take the TTL from it", rules.Quoted(set), fields[i]).StepTo(set, "it is stored here")
			return true
		}
		if t.Kind != term.Field {
			return false
		}
	}
}

// checkRenewal reports hits that each give the entry a new TTL, where nothing else ever ends it.
func checkRenewal(p *rules.Pass, f *family.Family, set *protocol.Op) bool {
	get := set.Miss
	if get == nil || f.Memo || p.Freshness(f) != "" || slices.ContainsFunc(f.Evictions, func(op *protocol.Op) bool { return op.Kind != trace.Expire }) ||
		slices.ContainsFunc(f.Sets, p.WritesThrough) {
		return false
	}
	space := get.Trace.Space
	renews := func(op *protocol.Op) bool {
		isRenewal := op.Kind == trace.Expire || op.TTL != nil && op.Value.Root().Kind == term.Hit && op.Value.Root().Lookup == get.Lookup
		return op.Trace == get.Trace && isRenewal && op.Key.Is(get.Key) && space.Implies(get.Served, op.When)
	}
	if get.Variant != catalog.Renews && !slices.ContainsFunc(slices.Concat(f.Evictions, f.Sets), renews) {
		return false
	}
	p.Report(report.Defect, f, get, get.Site, "each hit on key %s renews its TTL and nothing evicts it, so a busy entry never ends; renew it only on a fill", rules.Quoted(get)).
		StepTo(get, "the hit is found here")
	return true
}
