package family

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/keyshape"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

func (s *Set) describe(f *Family) {
	f.Name = s.storeName(f.First)
	f.ID = f.First.Store.Objects[0].Path + " " + f.First.Shape.Pattern()
	for _, op := range f.Ops() {
		s.applyDirectives(f, op)
	}
	f.Evidence, f.NotCache = s.classify(f)
	if f.Evidence > NoEvidence {
		f.NotCache, f.Reads, f.TTL = "", s.reads(f), s.lifetime(f)
	}
}

// Holder returns the field or variable that holds an operation's store, outside any general wrapper.
func (s *Set) Holder(op *protocol.Op) *term.Term {
	t := op.Store.Term
	for t.IsStep() {
		owner := t.Args[0]
		isWithin := t.Symbol == nil || (s.Program.IsGeneral(owner.Type) || t.Symbol.Embedded) && (owner.IsStep() || owner.Kind == term.Global)
		if !isWithin {
			break
		}
		t = owner
	}
	return t
}

func (s *Set) storeName(op *protocol.Op) string {
	switch t := s.Holder(op); {
	case t.Symbol != nil && t.Kind != term.Source && t.Kind != term.Call:
		return t.Symbol.String()
	case t.Kind == term.Param || t.Kind == term.Captured:
		return t.Text
	default:
		return t.Type.Pointee().String()
	}
}

func (s *Set) applyDirectives(f *Family, op *protocol.Op) {
	for i := range s.Program.Directives {
		if d := &s.Program.Directives[i]; d.Kind != "ignore" && annotates(d, op) {
			switch d.Kind {
			case "cache":
				f.Declared.Cache = true
			case "notcache":
				f.Declared.NotCache = true
			case "scope":
				f.Declared.Scope = d.Argument
			case "stale":
				f.Declared.Stale = d.Argument
			}
		}
	}
}

// annotates reports whether a directive is on the operation, on what holds its store or on what builds its key.
func annotates(d *ir.Directive, op *protocol.Op) bool {
	covers := func(at term.Place) bool {
		for ; at.Frame != nil; at = at.Frame.Caller {
			if d.Covers(at.Position()) {
				return true
			}
		}
		return false
	}
	for t := op.Store.Term; ; t = t.Args[0] {
		if t.Symbol != nil && slices.Contains(d.Symbols, t.Symbol.ID) || slices.Contains(d.Symbols, t.Type.Pointee().Decl) && t.Type.Pointee().Decl != "" {
			return true
		}
		if !t.IsStep() {
			break
		}
	}
	return covers(op.At) || op.Key.Find(term.Const, func(piece *term.Term) bool { return keyshape.SpellsWord(piece.Text) && covers(piece.At) }) != nil
}

// Scope returns the word by which an operation's key, or a directive, names its readers; or "".
func (s *Set) Scope(op *protocol.Op) string {
	if f := s.Of(op.Event); f != nil && f.Declared.Scope != "" {
		return f.Declared.Scope
	}
	if scope := s.Words.Scope(op.Shape.Words()); scope != "" {
		return scope
	}
	for _, hole := range op.Shape.Holes() {
		for _, name := range s.Names(op, hole) {
			if scope := s.Words.Scope(name); scope != "" {
				return scope
			}
		}
		if tagged := hole.Find(term.Field, func(t *term.Term) bool { return t.Symbol != nil && naming.IsTagged(t.Symbol, "scope") }); tagged != nil {
			return strings.ToLower(tagged.Text)
		}
	}
	return ""
}

// Names returns all that the code calls a part of a key: its variables, fields and types, and the parameters that
// it is passed for.
func (*Set) Names(op *protocol.Op, hole *term.Term) []string {
	var names []string
	hole.Walk(func(t *term.Term) bool {
		if t.IsConstant() {
			return false
		}
		names = append(names, t.Name, t.Type.Pointee().Name)
		if f := t.At.Frame; t.Kind == term.Param && f != nil { // a conversion has replaced the type that it is declared with
			names = append(names, f.Func.Vars[f.Func.Params[t.Index]].Type.Name)
		}
		switch t.Kind {
		case term.Param, term.Field, term.Context, term.Captured, term.Call, term.Source:
			names = append(names, t.Text[strings.LastIndexByte(t.Text, '.')+1:])
		}
		isOfReceiver := t.IsStep() && t.Args[0].Kind == term.Param && t.Args[0].Index == 0 && op.Trace.Func.Symbol.Method
		return t.Kind != term.Source && !isOfReceiver
	})
	frames := []*term.Frame{op.At.Frame}
	for _, piece := range op.Key.All(term.Const) {
		frames = append(frames, piece.At.Frame)
	}
	for _, frame := range slices.Compact(frames) {
		for ; frame != nil; frame = frame.Caller.Frame {
			if i := slices.IndexFunc(frame.Args, hole.Is); i >= 0 && i < len(frame.Func.Params) {
				names = append(names, frame.Func.Vars[frame.Func.Params[i]].Name)
			}
		}
	}
	return names
}

// maxEnvelopeFields is the most fields of an envelope: a value, and perhaps its key, expiry, size and links.
const maxEnvelopeFields = 8

// Payload returns what a Set stores on a miss, without the codec and the envelope that a wrapper puts around it.
func (s *Set) Payload(set *protocol.Op) *term.Term {
	space, missed := set.Trace.Space, set.Missed()
	for t := set.Value; ; {
		inner := t
		switch t.Kind {
		case term.Encoded:
			inner = t.Args[0]
		case term.Spelled, term.Call:
			if i := slices.IndexFunc(t.Args, func(arg *term.Term) bool { return arg.Kind == term.Encoded }); i >= 0 {
				inner = t.Args[i]
			}
		case term.Choice:
			inner = slices.MaxFunc(space.Given(t, missed).Alternatives(), func(a, b *term.Term) int { return substance(a) - substance(b) })
		case term.Record:
			if content := s.envelopeContent(t); content != nil {
				inner = content
			}
		}
		if inner == t {
			return t
		}
		t = inner
	}
}

// substance ranks the alternatives of a value by how much they tell of what is stored.
func substance(t *term.Term) int {
	switch {
	case t.IsConstant():
		return 0
	case t.Root().Kind == term.Hit, t.Root().Text == "lookup", t.Kind == term.Decoded && !t.Holds(term.Source):
		return 1
	case t.Kind == term.Encoded:
		return 3
	}
	return 2
}

func (s *Set) envelopeContent(record *term.Term) *term.Term {
	if len(s.Program.Fields(record.Type)) > maxEnvelopeFields || !record.Args[0].IsZero() {
		return nil
	}
	var content *term.Term
	for _, entry := range record.Args[1:] {
		if field := entry.Symbol; field != nil && (field.Type.IsAny() || entry.Args[0].Kind == term.Encoded && field.Type.Kind == ir.Slice) {
			content = entry.Args[0] // a key, if it has one, comes first
		}
	}
	return content
}
