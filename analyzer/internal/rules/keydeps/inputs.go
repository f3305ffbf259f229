package keydeps

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/program"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// An input is something that can differ between two calls, and that a value depends on.
type input struct {
	*term.Term
	// via is the source that it is given to, or nil.
	via *term.Term
}

// A search finds the inputs of a value that a cover lacks.
type search struct {
	*rules.Pass
	set     *protocol.Op
	cover   *cover
	when    logic.Cond
	seen    map[*term.Term]bool
	missing []input
}

func (s *search) find(t *term.Term) []input {
	s.seen, s.missing = map[*term.Term]bool{}, nil
	s.walk(t, nil, "")
	return s.missing
}

func (s *search) walk(t, via *term.Term, codec string) {
	if t = plain(t); s.seen[t] || t.IsConstant() || s.cover.has(t) {
		return
	}
	s.seen[t] = true
	root := t.Root()
	switch root.Kind {
	case term.Param, term.Context, term.Turn, term.Decoded:
		s.leaf(t, via, codec)
		return
	case term.Hit, term.Global, term.Captured, term.Closure, term.Object:
		s.indices(t, via)
		return
	case term.Source:
		s.loaded(t, root, via)
		return
	}
	switch t.Kind {
	case term.Encoded:
		codec = t.Text
	case term.Choice:
		s.choice(t, via, codec)
		return
	case term.Bool:
		for _, test := range s.cover.space.Tests(s.cover.space.Simplify(t.Conds[0], s.when)) {
			s.walk(test, via, "")
		}
	case term.Call:
		if t.Text == "lookup" || t.Type.IsError() {
			return
		}
	case term.Entry:
		if t.Symbol != nil {
			if _, written := catalog.EncodedName(codec, t.Symbol); !written {
				return
			}
		}
		isDeadline := t.Args[0].Type.Is("time", "Time") && t.Holds(term.Clock) && !t.Holds(term.Source)
		if isDeadline || len(t.Args) == 2 && naming.IsIncidental(t.Text) {
			return
		}
	}
	for _, arg := range t.Args {
		s.walk(arg, via, codec)
	}
}

// indices searches what picks the element that a path goes through.
func (s *search) indices(t, via *term.Term) {
	for ; t.IsStep(); t = t.Args[0] {
		if t.Kind == term.Elem && t.Args[1].Kind != term.Turn {
			s.walk(t.Args[1], via, "")
		}
	}
}

// choice searches the alternatives, and the tests that decide among them.
func (s *search) choice(t, via *term.Term, codec string) {
	space := s.cover.space
	var conds []logic.Cond
	for i, alternative := range t.Args {
		// A copy from another cache stands for the very value that its own miss would load.
		isCopy := alternative.Holds(term.Hit) || alternative.Find(term.Call, func(call *term.Term) bool { return call.Text == "lookup" }) != nil && !alternative.Holds(term.Source)
		if c := space.And(t.Conds[i], s.when); c != logic.False && !isCopy {
			conds = append(conds, c)
			s.walk(alternative, via, codec)
		}
	}
	for i, c := range conds[:max(0, len(conds)-1)] {
		for _, atom := range space.Atoms(space.Simplify(c, s.when)) {
			test := space.Term(atom)
			isOfInputs := test.Kind != term.HasType && !test.Holds(term.Hit) && test.Find(term.Source, func(source *term.Term) bool { return source.Type.IsError() }) == nil
			if isOfInputs && slices.ContainsFunc(conds[i+1:], func(other logic.Cond) bool { return space.Decides(atom, c, other) }) {
				s.walk(test, via, "")
			}
		}
	}
}

// loaded searches what a source was asked with. What was loaded before the lookup is an input in its own right.
func (s *search) loaded(t, source, via *term.Term) {
	s.indices(t, via)
	if source.Text == trace.Channel || source.Type.IsError() {
		return
	}
	isEarlier := s.set.Miss != nil && source.Load.Order <= s.set.Miss.Order
	if isEarlier && s.isFoundByKey(source) {
		return
	}
	before := len(s.missing)
	for i, arg := range source.Args {
		if i > 0 || !source.Load.State {
			if isEarlier && catalog.IsRequest(arg.Type) && !s.cover.has(arg) && isScalar(t) {
				s.missing = append(s.missing, input{arg, source})
			}
			s.walk(arg, source, "")
		}
	}
	if !isEarlier || len(s.missing) == before {
		return
	}
	// The finding names the loaded value, and each of its fields is one input.
	s.missing = s.missing[:before]
	source.Walk(func(part *term.Term) bool {
		delete(s.seen, part)
		return true
	})
	if t != source || !s.cover.parts[source.ID()] {
		s.missing = append(s.missing, input{t, via})
	}
}

func (s *search) leaf(t, via *term.Term, codec string) {
	s.indices(t, via)
	root := t.Root()
	switch {
	case root.Kind == term.Turn:
		for _, collection := range root.Args {
			s.walk(collection, via, "")
		}
	case root.Kind == term.Decoded && !isFromRequest(root):
		s.walk(root.Args[0], via, "")
	case catalog.IsRequest(t.Type), t.Kind == term.Field && t.Text == "Request" && catalog.IsRequest(t.Args[0].Type):
		s.request(t, via)
	case !s.varies(t) || naming.IsIncidental(lastName(t)) && (via == nil || len(via.Load.Accesses) == 0 || via.Load.Accesses[0].Guessed):
	case root.Kind == term.Context && s.Words.Scope(lastName(t)) == "" && picksNoRows(t, via):
	case !s.cover.parts[t.ID()]:
		s.missing = append(s.missing, input{t, via})
	case codec != "": // all of it is sent, so the fields that the key lacks are inputs
		for _, field := range s.Program.Fields(t.Type) {
			if _, written := catalog.EncodedName(codec, field); written {
				s.walk(s.cover.space.Select(t, field, program.FieldType(t.Type, field), t.At), via, codec)
			}
		}
	}
}

// picksNoRows reports whether a query that is in view neither compares a column with an input nor has its
// database looked up by it. What else of the context reaches a query picks a replica, or goes in a comment.
func picksNoRows(input, query *term.Term) bool {
	if query == nil || len(query.Args) > 0 && query.Args[0].Find(term.Elem, func(database *term.Term) bool { return database.Args[1].Is(input) }) != nil {
		return false
	}
	return len(query.Load.Accesses) > 0 && !slices.ContainsFunc(query.Load.Accesses, func(a term.Access) bool {
		return a.Guessed || slices.ContainsFunc(a.Filters, func(filter term.Binding) bool { return filter.Value.Find(input.Kind, input.Is) != nil })
	})
}

func isFromRequest(decoded *term.Term) bool {
	for t := decoded.Args[0]; ; t = t.Args[0] {
		if catalog.IsRequest(t.Type) {
			return true
		} else if !t.IsStep() {
			return false
		}
	}
}

// request takes a request that unread code is given for its path and its query, if the key has some of its URL.
func (s *search) request(t, via *term.Term) {
	url := term.Part(t, "URL", nil)
	if s.cover.parts[url.ID()] && (via == nil || s.set.Miss == nil || via.Load.Order > s.set.Miss.Order) {
		for _, name := range []string{"Path", "RawQuery"} {
			if part := term.Part(url, name, ir.StringType); !s.cover.has(part) && !s.cover.parts[part.ID()] {
				s.missing = append(s.missing, input{part, via})
			}
		}
	}
}

func lastName(t *term.Term) string {
	if t.Kind == term.Field || t.Kind == term.Param {
		return t.Text
	}
	return t.Name + " " + t.Text
}

// varies reports whether a path from a parameter or the context is data that can differ while the store lives.
func (s *search) varies(t *term.Term) bool {
	root := t.Root()
	if !s.isData(t.Type) || root.Is(s.set.Store.Term.Root()) || t.Kind == term.Context && t.Type.IsAny() {
		return false
	}
	if root.Kind == term.Param && root.Index == 0 && s.set.Trace.Func.Symbol.Method {
		return s.differsByInstance(t, root)
	}
	for step := t; step.IsStep(); step = step.Args[0] {
		if owner := step.Args[0].Type; owner.Record() != nil && !s.isData(owner) && !catalog.IsRequest(owner) && s.Program.Owns(owner) && step.Args[0].Kind != term.Context {
			return false
		}
	}
	return true
}

// isData is false for a handle: something that is called, or that holds something that is.
func (s *search) isData(t *ir.Type) bool {
	isHandle := func(t *ir.Type) bool {
		return t.Kind == ir.Function || t.Kind == ir.Interface && !t.IsAny() && !t.IsError() || catalog.IsLive(t) && !catalog.IsLock(t)
	}
	if isHandle(t) || t.IsError() || t.Element().Kind == ir.Function || catalog.IsLock(t) {
		return false
	}
	fields := s.Program.Fields(t)
	if len(fields) == 0 {
		return t.Pointee().Kind != ir.Struct || t.Is("time", "Time") || t.Kind != ir.Pointer || t.Is("net/url", "URL")
	}
	return !slices.ContainsFunc(fields, func(field *ir.Symbol) bool { return isHandle(field.Type) && field.Tag == "" }) &&
		slices.ContainsFunc(fields, func(field *ir.Symbol) bool { return !naming.IsIncidental(field.Name) })
}

// differsByInstance reports whether a receiver's field can differ among the receivers that share the store.
func (s *search) differsByInstance(t, receiver *term.Term) bool {
	if t == receiver {
		return isScalar(t)
	}
	if owner := plain(t.Args[0]); owner != receiver && !owner.Is(receiver) && (owner.Symbol == nil || !owner.Symbol.Embedded) || t.Symbol == nil {
		return false
	}
	return s.isData(receiver.Type) && s.Program.Instances(receiver.Type) != 1 || slices.ContainsFunc(s.Program.Field(nil, t.Symbol), (*wiring.Object).IsGivenByCaller)
}

// isFoundByKey reports whether a query finds its row by an id that the key has. Its other filters can only refuse it.
func (s *search) isFoundByKey(source *term.Term) bool {
	return slices.ContainsFunc(source.Load.Accesses, func(a term.Access) bool {
		return slices.ContainsFunc(a.Filters, func(filter term.Binding) bool {
			return naming.IsIdentity(filter.Column, "") && s.cover.has(filter.Value)
		})
	})
}
