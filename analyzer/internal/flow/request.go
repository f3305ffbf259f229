package flow

import (
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// requestIntrinsic evaluates what reads a request or its context.
func (f *frame) requestIntrinsic(in *invocation) *model.Value {
	switch in.intrinsic.Behaviour {
	case catalog.ContextValue:
		return f.contextValue(in.it(), in.results[0])
	case catalog.Lookup:
		return f.element(f.contents(in.args[0]), in.it(), in.results[0])
	case catalog.Assign:
		f.assign(in.args[0], in.it(), in.afterIt())
	case catalog.Unassign:
		f.assign(in.args[0], in.it(), model.Zero)
	case catalog.Part:
		if path, query, isPair := strings.Cut(in.intrinsic.Text, "?"); isPair {
			return model.Concatenate(f.part(in, path), model.Literal("?"), f.part(in, query))
		}
		return f.part(in, in.intrinsic.Text)
	case catalog.Bind:
		f.store(in.it(), parsed(selectPath(f.contents(in.args[0]), in.intrinsic.Text, model.TextType), in.it().Type))
	case catalog.Serve:
		if recorder := selectPath(f.contents(in.args[0]), "Writer", nil); recorder.Kind == model.Object {
			f.store(recorder, f.readState(in.display, recorder.Type).WithArgs(in.args[0]))
		}
	}
	return nil
}

func (f *frame) contextValue(key *model.Value, t *model.Type) *model.Value {
	name := key.Type.Name
	switch {
	case key.Kind == model.Const && key.Type.Class == model.Text:
		name = key.Text
	case key.Kind == model.Const:
		name += "(" + key.Text + ")"
	case key.Kind != model.Nil:
		name = key.String()
	}
	marks := f.words.Marks(name) & (model.Meaning | model.Incidental)
	if catalog.LiveWords.Ends(f.words.Words(name)) {
		marks &^= model.Scope // a client is more often a connection than a reader
	}
	return model.New(model.Value{Kind: model.Context, Text: "ctx[" + name + "]", Type: t, Marks: marks})
}

// part returns the part of a request that an accessor reads.
func (f *frame) part(in *invocation, path string) *model.Value {
	part := selectPath(f.contents(in.args[0]), path, in.results[0])
	if part.Kind == model.Record {
		return f.derive(in.display, in.results[0], part)
	}
	if in.intrinsic.At > 0 {
		return f.element(part, in.it(), in.results[0])
	}
	return withType(part, in.results[0])
}

func selectPath(v *model.Value, path string, t *model.Type) *model.Value {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		v = model.Select(v, &model.Value{Text: name, Type: t})
	}
	return v
}

func isRequestPart(v *model.Value) bool {
	return v.Root().Kind == model.Param && v.Root().Type.Has(model.HTTPRequest)
}

// parsed returns what is decoded from a part of a request as a path within that part, so that each of its
// fields is an input of its own.
func parsed(part *model.Value, t *model.Type) *model.Value {
	return model.Select(part, &model.Value{Text: "(parsed)", Marks: model.Parsed, Type: t})
}
