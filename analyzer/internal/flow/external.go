package flow

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// external evaluates a call whose body is not in view. Its results stand for its arguments.
func (f *frame) external(in *invocation) *model.Value {
	if f.isGetter(in) {
		marks := f.words.Marks(in.Name)
		if in.results[0].Class != model.Text {
			marks &^= model.Secret
		}
		getter := &model.Value{Text: in.Name + "()", Marks: model.Getter | marks, Type: in.results[0], Owner: in.args[0].Type}
		return model.Select(f.contents(in.args[0]), getter)
	}
	if in.object != nil && in.object.Pkg() == f.Package && !isAbstract(in.object) && len(in.results) > 0 &&
		in.results[0].Class == model.Text {
		return model.New(
			model.Value{
				Kind: model.Unknown,
				Text: in.Name + " is recursive",
				Type: in.results[0],
				Args: []*model.Value{model.Make(model.Influence, nil, model.Inputs(f.snapshots(in.args)...)...)},
			},
		)
	}

	operands := f.callCallbacks(in)
	kind := model.Call
	if f.reachesOut(in) {
		kind, f.impure = model.Source, true
		f.noteContexts(operands)
	}
	if kind == model.Source || slices.ContainsFunc(in.args, isWriter) {
		f.noteArguments(in)
	}
	f.noteWrite(in, kind == model.Source)

	call := model.Value{Kind: kind, Text: in.display, Args: operands}
	if in.isMethod {
		call.Marks = model.Method
	}
	call = *model.Invoke(call)
	f.writeThrough(in, call)
	values := make([]*model.Value, len(in.results))
	for i, t := range in.results {
		call.Index, call.Type = i, t
		if values[i] = model.New(call); t.Has(model.NamesScope) {
			values[i] = values[i].Named("", model.Scope)
		}
	}
	if in.object == nil || len(values) == 0 {
		return tuple(values...)
	}
	return f.nameResults(in, tuple(values...))
}

func (f *frame) opaque(kind model.Kind, name string, args []*model.Value, results []*model.Type) *model.Value {
	values := make([]*model.Value, len(results))
	for i, t := range results {
		values[i] = model.Invoke(model.Value{Kind: kind, Text: name, Index: i, Type: t, Args: args})
	}
	return tuple(values...)
}

// isGetter reports whether a call reads a part of its receiver, like a field.
func (f *frame) isGetter(in *invocation) bool {
	if in.object == nil || !in.isMethod || len(in.args) != 1 || len(in.results) != 1 || in.results[0].Class == model.ErrorClass {
		return false
	}
	receiver := in.args[0]
	return !catalog.CopyWords.Starts(in.words) && !receiver.Type.Has(model.Handle) && !in.discarded &&
		(isAbstract(in.object) && !receiver.Root().Marked(model.Receiver) || strings.HasPrefix(in.Name, "Get") ||
			receiver.Type.Has(model.HTTPRequest))
}

// isWriter reports whether v may lead to a reader, as the context of a web framework does too.
func isWriter(v *model.Value) bool {
	return v.Type.Class == model.Interface && v.Root().Kind == model.Param || v.Type.Has(model.HTTPRequest)
}

func servesIO(v *model.Value) bool {
	return v.Type.Class == model.ContextClass || v.Type.Has(model.Live)
}

// reachesOut guesses whether a call does I/O or reads state that can change.
func (f *frame) reachesOut(in *invocation) bool {
	switch {
	case in.object == nil, isAbstract(in.object):
		return true
	case catalog.DoesIO(in.Package): // but for its plain values, such as an IP address
		return !in.isMethod || in.Name != "String" && in.args[0].Type.Class != model.Text
	case slices.ContainsFunc(in.args, servesIO):
		return true
	case in.object.Pkg() == f.Package:
		return len(in.results) > 0 && in.results[len(in.results)-1].Class == model.ErrorClass && in.isMethod
	}
	return in.isMethod && !catalog.IsStandard(in.Package) &&
		(in.args[0].Type.Has(model.Handle|model.Wrapper) || in.args[0].Kind == model.Source && in.args[0].Marked(model.Method))
}
