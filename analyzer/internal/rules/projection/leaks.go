package projection

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/program"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/rules"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// A leak is a private field within a value.
type leak struct {
	name   string
	secret naming.Secret
	// at is where the field is read, if it does not just come along with its record.
	at term.Place
	// renamed is set if it is copied to where its name no longer warns of it.
	renamed bool
}

const setCookie = "Set-Cookie"

// A search follows what a codec really writes of a value.
type search struct {
	*rules.Pass
	space *term.Space
	when  logic.Cond
	seen  map[visit]bool
	leaks []leak
}

type visit struct {
	t *term.Term
	view
}

// A view is how a value is written.
type view struct {
	codec string
	// opaque is set below code that is not in view, which may read any fields of a record or none.
	opaque bool
	// kept is set within a field that is itself named as a secret.
	kept bool
	// hidden has the names that outer fields take from an embedded struct's, each between slashes.
	hidden string
}

func leaksOf(p *rules.Pass, set *protocol.Op, value *term.Term) []leak {
	s := &search{Pass: p, space: set.Trace.Space, when: set.When, seen: map[visit]bool{}}
	s.value(value, view{})
	return s.leaks
}

func (s *search) add(field *ir.Symbol, at term.Place, renamed bool) bool {
	secret := s.Words.Secret(field)
	if secret != naming.NoSecret {
		s.leaks = append(s.leaks, leak{field.String(), secret, at, renamed})
	}
	return secret != naming.NoSecret
}

func (s *search) value(t *term.Term, v view) {
	if s.seen[visit{t, v}] {
		return
	}
	if s.seen[visit{t, v}] = true; t.HeldBy != nil && !t.Holds(term.Hit) {
		s.add(t.HeldBy, term.Place{}, !v.kept)
	}
	switch t.Kind {
	case term.Zero, term.Const, term.Digest, term.Bool, term.Hit, term.Closure, term.Failure:
		return
	case term.Record:
		s.record(t, v)
		return
	case term.Field:
		if t.Symbol != nil && t.Root().Kind != term.Hit {
			s.add(t.Symbol, t.At, !v.kept)
		}
		fallthrough
	case term.Param, term.Captured, term.Global, term.Context, term.Source, term.Elem, term.Decoded:
		s.whole(t, v, nil)
		return
	case term.Encoded:
		v = view{codec: t.Text, kept: v.kept}
	case term.Spelled:
		v.codec = ""
	case term.Call:
		if t.Text == "lookup" || t.Type.Kind == ir.Number || t.Type.Kind == ir.Bool || naming.Conceals(t.Text) {
			return
		}
		s.whole(t, v, nil)
		v.opaque = v.opaque || t.Symbol != nil && !t.Type.IsText() || t.Symbol != nil && !catalog.IsStandard(t.Symbol.Pkg) || strings.HasPrefix(t.Text, "Template.")
	}
	for i, arg := range t.Args {
		if t.Kind != term.Choice || s.space.Possible(t.Conds[i], s.when) {
			s.value(arg, v)
		}
	}
}

func (s *search) record(t *term.Term, v view) {
	if s.marshalsItself(t.Type, v.codec) && t.Args[0].Kind != term.Zero {
		return
	}
	overridden, base := []string{}, t.Args[0]
	for _, entry := range t.Args[1:] {
		overridden = append(overridden, entry.Text)
		inner, value := view{codec: v.codec, opaque: v.opaque, kept: v.kept}, entry.Args[0]
		if len(entry.Args) == 2 {
			if entry.Args[1].Kind == term.Turn && base.Kind != term.Zero { // a loop replaced every element
				base = term.Nil
			}
			s.copiedHeader(t, entry)
		} else if field := entry.Symbol; !s.isWritten(field, v) {
			continue
		} else if field.Embedded {
			inner.hidden = v.hidden + s.namesOf(t.Type, v.codec)
		} else if s.Words.Secret(field) != naming.NoSecret {
			inner.kept = true
			if s.mayBeSet(value) && !s.readsSecret(value) {
				s.add(field, term.Place{}, false)
			}
		}
		s.value(value, inner)
	}
	for _, alternative := range base.Alternatives() {
		for alternative.Kind == term.Copy {
			alternative = alternative.Args[0]
		}
		if alternative.Kind != term.Zero && alternative.Kind != term.Record && alternative.Kind != term.List {
			s.whole(alternative, v, overridden)
		} else if alternative.Kind != term.Zero {
			s.value(term.Make(term.Record, t.Type, s.without(alternative, overridden)...), v)
		}
	}
}

// without returns the base and the entries of a record, with those of the names cleared.
func (*search) without(record *term.Term, names []string) []*term.Term {
	if record.Kind != term.Record {
		return []*term.Term{term.Nil}
	}
	return term.Map(record.Args, func(entry *term.Term) *term.Term {
		if entry.Kind == term.Entry && slices.Contains(names, entry.Text) {
			return entry.WithValue(term.Nil)
		}
		return entry
	})
}

func (s *search) mayBeSet(value *term.Term) bool {
	return slices.ContainsFunc(s.space.Given(value, s.when).Alternatives(), func(t *term.Term) bool {
		return !t.IsZero() && t.Kind != term.Const && t.Kind != term.Digest && t.Root().Kind != term.Hit
	})
}

// readsSecret reports whether a value is another private field, which then names the leak.
func (s *search) readsSecret(value *term.Term) bool {
	return value.Kind == term.Field && value.Symbol != nil && s.Words.Secret(value.Symbol) != naming.NoSecret
}

func (*search) isWritten(field *ir.Symbol, v view) bool {
	name, written := catalog.EncodedName(v.codec, field)
	return written && !strings.Contains(v.hidden, "/"+name+"/")
}

// namesOf lists the names under which a codec writes a struct's own fields.
func (s *search) namesOf(t *ir.Type, codec string) string {
	var names strings.Builder
	for _, field := range s.Program.Fields(t) {
		if name, written := catalog.EncodedName(codec, field); written && !field.Embedded && codec != "" && codec != "gob" {
			names.WriteString("/" + name + "/")
		}
	}
	return names.String()
}

// whole searches a value that is only known by its type.
func (s *search) whole(t *term.Term, v view, overridden []string) {
	if v.opaque || t.Root().Kind == term.Hit {
		return
	}
	if isResponseHeader(t) && !slices.Contains(overridden, setCookie) {
		s.leaks = append(s.leaks, leak{name: setCookie, secret: naming.Credential, at: t.At})
	}
	var loaded []term.Access
	if root := t.Root(); root.Kind == term.Source && !slices.ContainsFunc(root.Load.Accesses, func(a term.Access) bool { return a.Guessed }) && t.Kind != term.Field {
		loaded = root.Load.Accesses
	}
	s.ofType(t.Type, v, overridden, loaded, nil)
}

// maxNesting is the most structs within one another that are searched.
const maxNesting = 6

// ofType searches a type. Of a row that a query loaded, the structs behind pointers are only there if it joined them.
func (s *search) ofType(t *ir.Type, v view, overridden []string, loaded []term.Access, within []string) {
	record := t.Record()
	if record == nil || len(within) == maxNesting || slices.Contains(within, record.Decl) || catalog.IsLive(record) || s.marshalsItself(record, v.codec) {
		return
	}
	for _, field := range s.Program.Fields(record) {
		isJoined := func(a term.Access) bool { return a.Field == field.Name || a.Field != "" && field.Name == "Edges" }
		isRelation := len(loaded) > 0 && field.Type.Record() != nil && !field.Embedded && s.hasID(field.Type.Record())
		if slices.Contains(overridden, field.Name) || !s.isWritten(field, v) || isRelation && !slices.ContainsFunc(loaded, isJoined) || s.add(field, term.Place{}, false) {
			continue
		}
		inner := view{codec: v.codec}
		if field.Embedded {
			inner.hidden = v.hidden + s.namesOf(record, v.codec)
		}
		s.ofType(program.FieldType(record, field), inner, nil, loaded, append(slices.Clip(within), record.Decl))
	}
}

// hasID reports whether a struct is a row of its own.
func (s *search) hasID(record *ir.Type) bool {
	return slices.ContainsFunc(s.Program.AllFields(record), func(field *ir.Symbol) bool { return naming.IsIdentity(field.Name, field.Owner) })
}

// marshalsItself searches what a type's own method gives a codec, if it has one.
func (s *search) marshalsItself(t *ir.Type, codec string) bool {
	for _, name := range catalog.Marshalers(codec) {
		method, ok := s.Program.Method(t, name)
		if !ok {
			continue
		}
		f := s.Program.Func(method.Symbol)
		if f == nil {
			return false
		}
		own := s.Program.Of(f)
		if len(own.Results) > 0 && !s.seen[visit{t: own.Results[0]}] {
			inner := &search{Pass: s.Pass, space: own.Space, when: own.Returns, seen: s.seen}
			inner.value(own.Results[0], view{})
			for _, l := range inner.leaks {
				s.leaks = append(s.leaks, leak{name: l.name, secret: l.secret})
			}
		}
		return true
	}
	return false
}

func isResponseHeader(t *term.Term) bool {
	return t.Kind == term.Field && t.Type.Is("net/http", "Header") && !catalog.IsRequest(t.Args[0].Type) && t.Root().Kind != term.Global &&
		(t.Symbol == nil || t.Symbol.Owner == "Response")
}

// copiedHeader finds a loop that copies every header of a response, with no test of its name.
func (s *search) copiedHeader(record, entry *term.Term) {
	name := entry.Args[1]
	if name.Kind != term.Turn || len(name.Args) == 0 || !isResponseHeader(name.Args[0]) || record.Entry(setCookie) != nil {
		return
	}
	if _, isTested := s.space.AtomOf(term.Make(term.Equal, ir.BoolType, name, term.Literal(setCookie))); !isTested {
		s.leaks = append(s.leaks, leak{name: setCookie, secret: naming.Credential, at: name.Args[0].At})
	}
}
