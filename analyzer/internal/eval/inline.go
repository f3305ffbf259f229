package eval

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/calls"
	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// Limits on one evaluation, in nodes. Past them a call is not followed, and is a gap.
const (
	maxSteps = 120_000
	// maxValueSteps bounds the calls that are followed only for their values, and maxCallSteps each of them.
	maxValueSteps = 40_000
	maxCallSteps  = 10_000
	maxDepth      = 1000
)

// maxEvents is the most in one trace. Rules compare them in pairs.
const maxEvents = 3000

// Where no lookup or fill needs values, only helpers up to these sizes are followed: those that may build a key
// or a statement, and all others.
const (
	maxTextCost   = 3000
	maxHelperCost = 150
)

func (m *machine) spent() int { return m.steps + m.space.Work() }

func (m *machine) isActive(f *ir.Func) bool {
	for frame := m.frame.Frame; frame != nil; frame = frame.Caller.Frame {
		if frame.Func == f {
			return true
		}
	}
	return false
}

// callOwn calls a function whose code is in view.
func (m *machine) callOwn(f *ir.Func, env *term.Env, c *calls.Call, discarded bool) *term.Term {
	if env != nil {
		env.Called = true
	}
	// A helper that runs its callback may be in use further out, as one transaction is within another's callback.
	if gap := m.obstacle(f, env != nil || slices.ContainsFunc(c.Args, isFreshLiteral)); gap != "" {
		if summary := m.noteCall(f, c.Args); summary != nil && summary.Open {
			m.gap(gap)
		}
		if len(c.Signature.Results) == 1 && c.Signature.Results[0].IsText() {
			return term.Gap(gap, c.Signature.Results[0], term.Map(c.Args, m.Freeze)...)
		}
		m.spoil(c.Args, gap)
		return calls.Skip(m, c, true, gap)
	}
	if env != nil {
		m.trace.Inlined = append(m.trace.Inlined, f)
		return m.inline(f, env, c, env.Frame.Muted)
	}
	if !m.frame.Muted && m.completes(f, c.Args) {
		m.trace.Inlined = append(m.trace.Inlined, f)
		if s := m.Summary(f); !m.deep && s != nil && s.LooksUp && !s.Open && len(m.forced) == 0 && m.cost(f) > maxTextCost {
			m.deep = true // its lookups end within it, so the caller's other values are not needed
			defer func() { m.deep = false }()
		}
		return m.inline(f, nil, c, false)
	}
	summary := m.noteCall(f, c.Args)
	return m.share(summary, m.value(f, c, summary, discarded))
}

func isFreshLiteral(t *term.Term) bool { return t.Env != nil && !t.Env.Called }

// obstacle says why a call cannot be followed, or is empty.
func (m *machine) obstacle(f *ir.Func, mayNest bool) string {
	active := 0
	for frame := m.frame.Frame; frame != nil; frame = frame.Caller.Frame {
		if frame.Func == f {
			active++
		}
	}
	switch {
	case active > 1, active == 1 && (!mayNest || f.Parent != nil):
		return f.Name + " is recursive"
	case m.spent() > maxSteps && (m.frame.Depth > 0 || m.space.IsCrowded()), m.frame.Depth > maxDepth, m.Order() > maxEvents/2 && m.frame.Depth > 2:
		return "following " + f.Name + " would pass the limit on steps"
	}
	return ""
}

// spoil makes a gap of the text that a call which is not followed may write to a buffer.
func (m *machine) spoil(args []*term.Term, gap string) {
	for _, arg := range args {
		for _, buffer := range append(arg.All(term.Object), arg.All(term.Addr)...) {
			if content := m.Content(buffer); content.Type.IsText() {
				m.Store(buffer, term.Concatenate(content, term.Gap(gap, ir.StringType, term.Map(args, m.Freeze)...)))
			}
		}
	}
}

// completes reports whether the arguments tell more of a function's events than its own trace does.
func (m *machine) completes(f *ir.Func, args []*term.Term) bool {
	if slices.Contains(m.forced, f) || slices.ContainsFunc(args, m.carriesCode) || m.returnsCode(f) {
		return true
	}
	summary := m.Summary(f)
	if summary == nil {
		return false
	}
	own := &m.trace.Summary
	completes := summary.Open || slices.ContainsFunc(summary.Fills, m.hasLookedUp)
	for i, arg := range args {
		switch root := arg.Root(); {
		case summary.Picks.Has(i) && arg.Kind == term.Param:
			own.Picks = own.Picks.With(arg.Index)
		case summary.LooksUp && !summary.Open && m.cost(f) > maxValueSteps:
		case summary.Picks.Has(i), summary.Keys.Has(i) && isBuilt(m.Freeze(arg)):
			completes = true
		case summary.Keys.Has(i) && root.Kind == term.Param && !m.isReceiver(root):
			own.Keys = own.Keys.With(root.Index)
		}
	}
	if completes {
		own.Level = max(own.Level, summary.Level+1)
	}
	return completes
}

// isBuilt reports whether a value is, or has in a field, text that was put together.
func isBuilt(t *term.Term) (built bool) {
	t.Walk(func(part *term.Term) bool {
		built = built || part.Kind == term.Concat || part.Kind == term.Digest
		return part.Kind != term.Source && part.Kind != term.Call && !part.IsStep()
	})
	return built
}

// carriesCode reports whether an argument is a function that matters, or a list of options that has one.
func (m *machine) carriesCode(arg *term.Term) bool {
	switch arg.Kind {
	case term.Closure:
		f := m.Wiring.Func(arg.Symbol)
		return f == nil && m.deep || f != nil && !wiring.TakesRequest(f) && (m.deep || arg.Env != nil && m.Matters(f))
	case term.List, term.Choice:
		return slices.ContainsFunc(arg.Args, m.carriesCode)
	}
	return false
}

// returnsCode reports whether a function returns a literal for its caller to run.
func (m *machine) returnsCode(f *ir.Func) bool {
	return m.Matters(f) && slices.ContainsFunc(f.Symbol.Type.Results, func(t *ir.Type) bool {
		return t.Kind == ir.Function && !slices.ContainsFunc(t.Params, func(param *ir.Type) bool { return !param.IsContext() })
	})
}

func (m *machine) hasLookedUp(store *trace.Store) bool {
	return slices.ContainsFunc(m.trace.Events, func(e *trace.Event) bool { return e.Kind == trace.Get && e.Store.MayBe(store) })
}

// value returns the results of a call whose events, if it has any, are in the callee's own trace.
func (m *machine) value(f *ir.Func, c *calls.Call, summary *trace.Summary, discarded bool) *term.Term {
	mayLoad := summary != nil || slices.ContainsFunc(c.Signature.Params, (*ir.Type).IsContext) ||
		slices.ContainsFunc(c.Signature.Results, func(t *ir.Type) bool { return t.IsReference() && !t.IsError() })
	switch {
	case !m.needsValue(f, c, summary, discarded):
		return calls.Skip(m, c, mayLoad, "")
	case summary != nil && m.cost(f) > maxValueSteps && (m.frame.Muted || !returnsData(c.Signature)): // it is another cache's business
		return calls.Skip(m, c, true, "")
	case m.spent() > m.allowed && m.cost(f) > maxTextCost, (m.spent() > 2*m.allowed || m.space.IsFilling()) && m.cost(f) > maxHelperCost:
		return calls.Skip(m, c, true, "following "+f.Name+" would pass the limit on steps")
	}
	if outer := m.allowed; outer == maxValueSteps {
		m.allowed = min(outer-1, m.spent()+maxCallSteps)
		defer func() { m.allowed = outer }()
	}
	return m.inline(f, nil, c, m.frame.Muted || summary != nil)
}

func returnsData(signature *ir.Type) bool {
	return slices.ContainsFunc(signature.Results, func(t *ir.Type) bool { return !t.IsError() })
}

func (m *machine) needsValue(f *ir.Func, c *calls.Call, summary *trace.Summary, discarded bool) bool {
	isQuery := func(t *ir.Type) bool {
		return t.Pointee().Pkg != "" && catalog.IsDatabase(ir.Unversioned(t.Pointee().Pkg))
	}
	isData := func(t *ir.Type) bool { return !t.IsError() && !catalog.OnlyReports(t.Pointee().Pkg) }
	gives := func(test func(*ir.Type) bool) bool {
		return !discarded && slices.ContainsFunc(c.Signature.Results, test)
	}
	for i, arg := range c.Args {
		if m.Content(arg).Kind == term.Builder && summary == nil || sharesHit(arg) && m.Wiring.Mutated(f).Has(i) {
			return true
		}
	}
	switch {
	case gives(isQuery):
		return true
	case m.deep:
		return gives(isData) || !slices.ContainsFunc(c.Signature.Params, (*ir.Type).IsError) && slices.ContainsFunc(c.Args, func(arg *term.Term) bool {
			return arg.Holds(term.Hit, term.Object) || !discarded && summary == nil && arg.Holds(term.Source)
		}) || summary != nil && !summary.Writes && !discarded
	case summary != nil:
		return false
	case gives(func(t *ir.Type) bool { return t.IsText() || t.Element().IsText() }):
		return m.cost(f) <= maxTextCost
	}
	return m.cost(f) <= maxHelperCost && (gives(isData) || slices.ContainsFunc(c.Args, func(arg *term.Term) bool { return arg.Kind == term.Object }))
}

func sharesHit(t *term.Term) bool {
	return t.Holds(term.Hit) && slices.ContainsFunc(t.Alternatives(), func(t *term.Term) bool { return t.Root().Kind == term.Hit && t.Root().Lookup.Shared })
}

// cost counts the nodes of a function and of those that it may call, up to a bound.
func (e *Evaluator) cost(f *ir.Func) int {
	cost, ok := e.costs[f]
	if ok {
		return cost
	}
	if e.costs == nil {
		e.costs = map[*ir.Func]int{}
	}
	e.costs[f] = 0
	for range f.Body.All() {
		cost++
	}
	for _, callee := range e.Wiring.Callees(f) {
		cost = min(cost+e.cost(callee), maxSteps)
	}
	e.costs[f] = cost
	return cost
}

// share lets a result be the entry that the callee may have found in a store.
func (m *machine) share(summary *trace.Summary, results *term.Term) *term.Term {
	if summary == nil || summary.Shares == nil {
		return results
	}
	shared := make([]*term.Term, len(summary.Shares))
	for i, lookup := range summary.Shares {
		if shared[i] = results.Result(i); lookup != nil && !m.frame.Muted {
			hit := term.New(term.Term{Kind: term.Hit, Serial: m.Serial(), Lookup: lookup, Type: shared[i].Type, At: m.place()})
			shared[i] = m.space.Choose(m.unknownCondition(), hit, shared[i])
		}
	}
	return term.Results(shared...)
}

func (m *machine) inline(f *ir.Func, env *term.Env, c *calls.Call, muted bool) *term.Term {
	caller, entered := m.frame, m.path
	m.frame = &frame{
		Frame:    &term.Frame{Func: f, Args: c.Args, Caller: c.At, Depth: caller.Depth + 1, Muted: muted},
		vars:     make([]*term.Cell, len(f.Vars)),
		typeArgs: c.Callee.TypeArgs,
	}
	if env != nil {
		copy(m.frame.vars, env.Vars)
		m.frame.typeArgs = env.TypeArgs
	}
	results := m.activate()
	if m.frame = caller; m.path == logic.False && len(results) == 0 && !m.stopped && m.Matters(f) {
		m.path = entered // a server's loop ends some day
	}
	for i, t := range c.Signature.Results[:min(len(results), len(c.Signature.Results))] {
		results[i] = m.typed(results[i], t)
	}
	return term.Results(results...)
}
