package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A leak is a private field within a value.
type leak struct {
	name  string
	marks model.Marks
	// within is the type that was stored whole.
	within                         string
	inView, inHeaders, conditional bool
}

type leakSearch struct {
	found []leak
	seen  map[leakVisit]bool
}

type leakVisit struct {
	value   *model.Value
	context leakContext
}

// leakContext is what the values around the current one say about it.
type leakContext struct {
	hidden              model.Marks // the fields that the codec leaves out
	inView, conditional bool
	// scrubbed is set within a map from which a credential's entry was deleted.
	scrubbed bool
}

func leaks(v *model.Value, codec string) []leak {
	if !v.Holds(model.Secret|model.HasRecord) && v.Kind != model.Record {
		return nil
	}
	search := leakSearch{seen: map[leakVisit]bool{}}
	search.visit(v, leakContext{hidden: catalog.Hides(codec)}, nil)
	return search.found
}

// visit searches v. record is the Record whose entries replace fields of v, or nil.
func (s *leakSearch) visit(v *model.Value, in leakContext, record *model.Value) {
	if v.IsConstant() || record == nil && s.seen[leakVisit{v, in}] {
		return
	}
	s.seen[leakVisit{v, in}] = record == nil
	switch v.Kind {
	case model.Digest, model.Compare, model.Not, model.Found, model.Closure:
	case model.If:
		in.conditional = in.conditional || !v.Args[0].Holds(model.HasHit) && !v.Args[0].Is(model.Either)
		s.visit(v.Args[1], in, record)
		s.visit(v.Args[2], in, record)
	case model.Encoded:
		in.hidden = catalog.Hides(v.Text)
		s.visit(v.Args[0], in, nil)
	case model.Record:
		s.visitRecord(v, in)
	case model.Concat,
		model.Spelled,
		model.Joined,
		model.Formatted,
		model.Cut,
		model.List,
		model.Splice,
		model.Repeat,
		model.Object:
		for _, arg := range v.Args {
			s.visit(arg, in, nil)
		}
	default:
		s.visitAtom(v, in, record)
	}
}

func (s *leakSearch) visitRecord(record *model.Value, in leakContext) {
	in.scrubbed = in.scrubbed || slices.ContainsFunc(record.Args[1:], func(entry *model.Value) bool {
		return entry.Marked(model.InMap) && entry.Marked(model.Credential) && entry.Args[0].IsConstant()
	})
	s.visit(record.Args[0], in, record)
	for _, entry := range record.Args[1:] {
		if entry.Marked(in.hidden) || in.hidden&model.NoJSON != 0 && record.Type.Has(model.OwnJSON) {
			continue
		}
		inner := in
		inner.inView = in.inView || record.Type.Has(model.View) || entry.Marked(model.InMap)
		content, before := entry.Args[0], len(s.found)
		s.visit(content, inner, nil)
		s.found = append(s.found[:before], slices.DeleteFunc(s.found[before:], func(found leak) bool {
			return slices.ContainsFunc(record.Type.Secrets, func(secret model.SecretField) bool {
				return secret.Path[0] == entry.Text && secret.Name == found.name && secret.Marks&in.hidden != 0
			})
		})...)
		if name, marks := entryName(entry); len(s.found) == before && marks != 0 && mayHoldSecret(content) {
			s.found = append(
				s.found,
				leak{name: name, marks: marks, inView: inner.inView, conditional: in.conditional || content.Kind == model.If},
			)
		}
	}
}

func mayHoldSecret(v *model.Value) bool {
	return slices.ContainsFunc(v.Alternatives(), func(v *model.Value) bool {
		return !v.IsConstant() && v.Kind != model.Digest && v.Type.Class != model.Bool && (v.Kind != model.Call || !conceals(v))
	})
}

// entryName returns the name that a field or map entry is stored under, and what kind of secret that tells.
func entryName(entry *model.Value) (string, model.Marks) {
	if !entry.Marked(model.InMap) {
		return fieldName(entry), entry.Marks & model.Secret
	}
	return fmt.Sprintf("the entry %q", entry.Text), entry.Marks & model.Secret
}

func fieldName(field *model.Value) string {
	if field.Owner == nil || field.Owner.Name == "" {
		return field.Text
	}
	return model.ShortName(field.Owner.Name) + "." + field.Text
}

// isPrivateThroughout reports whether every part of a field is as private as the field.
func isPrivateThroughout(field *model.Value) bool {
	return field.Marked(model.Forbidden | model.Editorial)
}

func isHeaders(v *model.Value) bool { return v.Type.Has(model.Headers) }

func conceals(call *model.Value) bool {
	return catalog.ConcealingWords.In(catalog.Split(call.Text))
}

func (s *leakSearch) visitAtom(v *model.Value, in leakContext, record *model.Value) {
	found := leak{name: v.String(), marks: v.Bare().Marks & model.Secret, inView: in.inView, conditional: in.conditional}
	switch {
	case found.marks != 0:
		if v = v.Bare(); v.Kind == model.Field {
			found.name = fieldName(v)
		}
		s.found = append(s.found, found)
	case v.Kind == model.Unknown, v.Kind == model.Call && !conceals(v) && (v.Type.Class == model.Text || v.Type.Elem == model.Text):
		for _, arg := range v.Args {
			if arg.Holds(model.Secret) && arg.Type.Class != model.Struct {
				s.visit(arg, in, nil)
			}
		}
	case v.Kind == model.Elem && v.Args[1].Kind == model.Counter && v.Args[0].Along(isHeaders):
		if !in.conditional && !in.scrubbed { // a loop copies every header
			s.visit(v.Args[0], in, nil)
		}
	case v.IsStep() && v.Kind != model.Deref && v.Args[0].Along(isPrivateThroughout):
		s.visit(v.Args[0], in, nil)
	case v.Root().Kind == model.Hit && !v.Root().Marked(model.FromPlainMap),
		v.Kind == model.Decoded && v.Args[0].Root().Kind == model.Hit:
		// It was judged when it was cached.
	default:
		s.visitWhole(v, found, in, record)
	}
}

func (s *leakSearch) visitWhole(v *model.Value, found leak, in leakContext, record *model.Value) {
	for _, secret := range v.Type.Secrets {
		replaced := record != nil &&
			slices.ContainsFunc(record.Args[1:], func(entry *model.Value) bool { return strings.EqualFold(entry.Text, secret.Path[0]) })
		if !replaced && secret.Marks&in.hidden == 0 {
			found.name, found.marks, found.within, found.inHeaders = secret.Name, secret.Marks&model.Secret, v.Type.Name, isHeaders(v)
			s.found = append(s.found, found)
		}
	}
}
