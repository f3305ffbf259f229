package flow

import (
	"cmp"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// intrinsic evaluates a call of a well-known function.
func (f *frame) intrinsic(in *invocation) *model.Value {
	var first *model.Value
	// One name can stand for functions with fewer arguments in another package.
	if in.intrinsic.At < len(in.args) || in.intrinsic.Behaviour == catalog.Clock || in.intrinsic.Behaviour == catalog.Random {
		first = cmp.Or(f.textIntrinsic(in), f.codecIntrinsic(in), f.requestIntrinsic(in), f.otherIntrinsic(in))
	}
	results := make([]*model.Value, len(in.results))
	for i, t := range in.results {
		if results[i] = first; i > 0 || first == nil {
			results[i] = model.New(model.Value{Kind: model.Call, Text: in.display, Index: i, Type: t, Site: f.newSite()})
		}
	}
	return tuple(results...)
}

func (in *invocation) it() *model.Value { return in.args[in.intrinsic.At] }

func (in *invocation) afterIt() *model.Value {
	if in.intrinsic.At+1 < len(in.args) {
		return in.args[in.intrinsic.At+1]
	}
	return model.Zero
}

// textIntrinsic and its kin each return nil for a behaviour that is not their own, or that has no result.

func (f *frame) textIntrinsic(in *invocation) *model.Value {
	known := in.intrinsic
	switch known.Behaviour {
	case catalog.Spell:
		return model.Spell(f.snapshot(in.it()), known.Width)
	case catalog.AppendSpelled:
		return model.Concatenate(f.contents(in.args[known.At-1]), model.Spell(f.snapshot(in.it()), known.Width))
	case catalog.PutSpelled:
		f.write(in.args[known.At-1], model.Spell(f.snapshot(in.it()), known.Width))
	case catalog.Sprintf:
		return f.print(in, f.sprintf(f.snapshot(in.it()), in.afterIt()))
	case catalog.Sprint:
		return f.print(in, f.sprint(f.contents(in.it()), known.Text))
	case catalog.Join:
		return model.Join(f.snapshot(in.it()), f.snapshot(in.afterIt()))
	case catalog.JoinPath:
		return model.Join(f.snapshot(in.it()), model.Literal("/"))
	case catalog.Write:
		text := f.snapshot(in.it())
		if known.Width != model.Natural {
			text = model.Spell(text, known.Width)
		}
		f.write(in.args[0], character(text))
	case catalog.Reset:
		f.store(in.args[0], model.Empty)
	case catalog.Contents:
		return withType(f.snapshot(in.args[0]), model.TextType)
	case catalog.NewBuffer:
		if known.At < 0 {
			return f.newObject(model.Empty, in.results[0])
		}
		return f.newObject(f.snapshot(in.it()), in.results[0])
	case catalog.Sum, catalog.Hash:
		return model.New(
			model.Value{Kind: model.Digest, Index: known.Bits, Type: in.results[0], Args: []*model.Value{f.snapshot(in.it())}},
		)
	}
	return nil
}

// print delivers formatted text to where the function puts it: its result, a []byte or a writer.
func (f *frame) print(in *invocation, text *model.Value) *model.Value {
	switch {
	case in.intrinsic.At == 0:
		return text
	case in.results[0].Class == model.Text:
		return model.Concatenate(f.contents(in.args[0]), text)
	}
	f.write(in.args[0], text)
	return nil
}

func (f *frame) write(writer, text *model.Value) {
	if writer.Root().Kind != model.Object && writer.Type.Class != model.Text {
		f.noteUse(text, nil, 0)
	}
	f.update(writer, func(old *model.Value) *model.Value { return model.Extend(old, text) })
}

func (f *frame) sprintf(format, args *model.Value) *model.Value {
	items, known := model.Listed(f.contents(args))
	if literal := model.ShapeOf(format); known && len(literal) == 1 && literal[0].Kind == model.LiteralPart {
		return model.Format(literal[0].Text, items, f.text)
	}
	return model.Make(model.Formatted, model.TextType, format, f.snapshot(args))
}

// sprint adds a space between operands where fmt does: always with a line ending, else between two that
// are not strings.
func (f *frame) sprint(args *model.Value, ending string) *model.Value {
	items, known := model.Listed(args)
	if !known {
		return model.Make(
			model.Repeat,
			model.TextType,
			f.text(model.Index(args, model.New(model.Value{Kind: model.Counter, Site: f.newSite()}), nil), model.Natural),
		)
	}
	var parts []*model.Value
	for i, item := range items {
		if i > 0 && (ending != "" || item.Type.Class != model.Text && items[i-1].Type.Class != model.Text) {
			parts = append(parts, model.Literal(" "))
		}
		parts = append(parts, f.text(item, model.Natural))
	}
	return model.Concatenate(append(parts, model.Literal(ending))...)
}

// text returns v as fmt prints it.
func (f *frame) text(v *model.Value, width model.Width) *model.Value {
	if width == model.Natural && v.Kind != model.Const {
		if spelled := f.callMethod(v, "String"); spelled != nil {
			return f.snapshot(spelled)
		}
		if v.Type.Class == model.Slice && v.Type.Elem == model.Text {
			return model.Concatenate(model.Literal("["), model.Join(f.snapshot(v), model.Literal(" ")), model.Literal("]"))
		}
	}
	return model.Spell(f.snapshot(v), width)
}

func (f *frame) codecIntrinsic(in *invocation) *model.Value {
	codec := in.intrinsic.Text
	switch in.intrinsic.Behaviour {
	case catalog.Encode:
		return f.encode(codec, in.it())
	case catalog.Decode:
		f.decode(codec, in.it(), in.afterIt())
	case catalog.DecodeSelf:
		f.decode(codec, in.it(), in.args[0])
	case catalog.NewStream:
		return model.New(model.Value{Kind: model.Stream, Text: codec, Type: in.results[0], Args: in.args[:1]})
	case catalog.EncodeTo:
		f.write(streamTarget(in.args[0]), f.encode(codec, in.it()))
	case catalog.DecodeFrom:
		f.decode(codec, streamTarget(in.args[0]), in.it())
	}
	return nil
}

func streamTarget(stream *model.Value) *model.Value {
	if stream.Kind == model.Stream {
		return stream.Args[0]
	}
	return stream
}

func (f *frame) encode(codec string, v *model.Value) *model.Value {
	return model.New(model.Value{Kind: model.Encoded, Text: codec, Type: model.TextType, Args: []*model.Value{f.snapshot(v)}})
}

func (f *frame) decode(codec string, data, into *model.Value) {
	data = f.snapshot(data)
	f.noteReadAs(data, into.Type)
	f.store(into, decoded(codec, data, into.Type))
}

func decoded(codec string, data *model.Value, t *model.Type) *model.Value {
	if isRequestPart(data) {
		return parsed(data, t)
	}
	return model.New(model.Value{Kind: model.Decoded, Text: codec, Type: t, Args: []*model.Value{data}})
}

func (f *frame) otherIntrinsic(in *invocation) *model.Value {
	switch in.intrinsic.Behaviour {
	case catalog.Same:
		if in.intrinsic.Marks != 0 {
			return marked(in.it(), in.intrinsic.Marks)
		}
		return in.it()
	case catalog.Copy:
		return f.newObject(f.load(in.it()), in.results[0])
	case catalog.Equal:
		return model.Equal(f.snapshot(in.it()), f.snapshot(in.afterIt()))
	case catalog.Before:
		return model.Less(in.it(), in.afterIt())
	case catalog.After:
		return model.Less(in.afterIt(), in.it())
	case catalog.IsError:
		return model.Choose(model.Equal(in.it(), model.Zero), model.False, f.derive("errors.Is", model.BoolType, in.afterIt()))
	case catalog.NewError:
		return model.Error
	case catalog.Clock:
		return model.Make(model.Clock, in.results[0])
	case catalog.Random:
		random := model.New(model.Value{Kind: model.Random, Type: model.TextType})
		if len(in.args) == 1 && in.args[0].Kind == model.Object {
			f.store(in.args[0], random)
		}
		return random
	case catalog.Extend:
		more := f.contents(in.it())
		if more.Kind != model.List && more.Type.Class != model.Slice && in.it().Type.Class != model.Slice {
			more = model.Make(model.List, nil, more)
		}
		return model.Append(in.results[0], f.contents(in.args[0]), more)
	case catalog.Reorder:
		if in.it().Bare().Marked(model.MapStore) {
			f.noteAnnouncement()
			break
		}
		f.update(in.it(), func(old *model.Value) *model.Value { return model.Append(old.Type, old) })
		return in.it()
	case catalog.Box:
		return model.Replace(model.Zero, &model.Value{Text: "Value", Marks: model.Untyped, Owner: in.results[0]}, in.it())
	case catalog.LockHeld:
		f.locked = true
	}
	return nil
}
