package calls

import (
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

func (c *call) intrinsic(known *catalog.Intrinsic) *term.Term {
	for _, group := range []func(*catalog.Intrinsic, *term.Term) *term.Term{c.plainValue, c.textValue, c.buffer, c.codec, c.request, c.control} {
		if results := group(known, c.arg(known.At)); results != nil {
			return results
		}
	}
	return nil
}

func (c *call) now(t *ir.Type) *term.Term {
	return term.New(term.Term{Kind: term.Clock, Serial: c.Serial(), Index: c.Order(), Type: t, At: c.At})
}

func (c *call) plainValue(known *catalog.Intrinsic, it *term.Term) *term.Term {
	switch known.Behaviour {
	case catalog.Same:
		if len(c.Signature.Results) > 0 && c.Signature.Results[0].IsText() {
			it = c.Content(it)
		}
		return c.gives(it)
	case catalog.Load:
		return c.gives(c.Content(it))
	case catalog.Fold:
		if it.Kind == term.Const {
			return c.pure([]*term.Term{it})
		}
		return c.Freeze(it).With(func(t *term.Term) { t.Folded = true })
	case catalog.Clip:
		return it.With(func(t *term.Term) { t.Clipped = true })
	case catalog.Chain:
		return term.Append(c.Signature.Results[0], elements(it)...)
	case catalog.Copy:
		copied := c.space.Distribute(c.Content(it), ShallowCopy)
		if it.Type.Kind == ir.Map {
			return c.New(copied, it.Type)
		}
		return copied
	case catalog.Extend:
		return term.Append(c.Args[0].Type, c.Args[0], term.Make(term.List, nil, elements(it)...))
	case catalog.Reorder:
		c.reorder(it)
		return c.gives(it)
	case catalog.Box:
		return c.New(term.Replace(term.Nil, term.FieldEntry(&ir.Symbol{Name: "Value", Type: ir.AnyType}, it)), c.Signature.Results[0])
	case catalog.Clock:
		if len(c.Args) == 0 {
			return c.now(c.Signature.Results[0])
		}
		return c.pure([]*term.Term{c.now(it.Type), c.Freeze(it)})
	case catalog.Random:
		random := term.New(term.Term{Kind: term.Random, Serial: c.Serial(), Type: ir.StringType})
		if isPointer(it) && it.Type.IsText() {
			c.Store(it, random)
		}
		return c.gives(random)
	}
	return nil
}

// ShallowCopy returns a value that is equal to t, and shares only what t's elements or fields refer to.
func ShallowCopy(t *term.Term) *term.Term {
	if t.IsConstant() || t.Kind == term.List || t.Kind == term.Copy {
		return t
	}
	if t.Kind == term.Record {
		return t.WithArgs(append([]*term.Term{ShallowCopy(t.Args[0])}, t.Args[1:]...)...)
	}
	return term.Make(term.Copy, t.Type, t)
}

func (c *call) reorder(it *term.Term) {
	c.NoteMutation(it, c.Callee.String()+" changes")
	if c.models.IsMapStore(it) {
		c.Emit(trace.Event{Kind: trace.Evict, Store: NewStore(c, catalog.Map, it), Key: term.Gap("a function picks it", ir.StringType)})
	} else if from := c.arg(1); isPointer(it) && from.Type.Kind == ir.Map {
		c.Store(it, term.Apply(c.Callee.String(), it.Type, c.Freeze(it), c.Freeze(from)))
	}
}

func (c *call) textValue(known *catalog.Intrinsic, it *term.Term) *term.Term {
	switch known.Behaviour {
	case catalog.Spell:
		return c.gives(term.Spell(c.Freeze(it), known.Width))
	case catalog.AppendSpelled:
		return c.gives(term.Concatenate(c.Freeze(c.arg(known.At-1)), term.Spell(c.Freeze(it), known.Width)))
	case catalog.PutSpelled:
		c.Store(c.arg(known.At-1), term.Spell(c.Freeze(it), known.Width))
		return c.gives(c.arbitrary(ir.IntType))
	case catalog.Sprintf:
		return c.print(known, c.space.Distribute(c.Freeze(it), func(format *term.Term) *term.Term { return c.sprintf(format, c.arg(known.At+1)) }))
	case catalog.Sprint:
		return c.print(known, term.Concatenate(c.sprint(it, known.Text != ""), term.Literal(known.Text)))
	case catalog.Join:
		return c.gives(term.Join(c.Freeze(it), c.Freeze(c.arg(known.At+1))))
	case catalog.JoinPath:
		return c.gives(c.joinPath(c.Freeze(it)))
	case catalog.Hash:
		return c.gives(term.New(term.Term{Kind: term.Digest, Index: known.Bits, Args: []*term.Term{c.Freeze(it)}}))
	}
	return nil
}

// joinPath leaves out an element that is empty, and its slash with it.
func (c *call) joinPath(list *term.Term) *term.Term {
	parts, known := list.Elements()
	if !known || len(parts) == 0 {
		return term.Join(list, term.Literal("/"))
	}
	path := parts[0]
	for _, part := range parts[1:] {
		path = term.Concatenate(path, c.space.Choose(c.isNil(part), term.Empty, term.Concatenate(term.Literal("/"), part)))
	}
	return path
}

// print sends formatted text to the writer or the bytes before it, if there are any.
func (c *call) print(known *catalog.Intrinsic, text *term.Term) *term.Term {
	switch {
	case known.At == 0:
		return c.gives(text)
	case c.Signature.Params[0].IsText():
		return c.gives(term.Concatenate(c.Freeze(c.Args[0]), text))
	}
	c.write(c.Args[0], text)
	return c.gives(c.arbitrary(ir.IntType))
}

func (c *call) write(writer, text *term.Term) {
	switch {
	case c.Method(writer, "Write", text) != nil:
	case isPointer(writer) || writer.Kind == term.Choice:
		c.Store(writer, term.Concatenate(c.Content(writer), text))
	case text.Holds(term.Hit):
		c.Emit(trace.Event{Kind: trace.Use, Value: text})
	}
}

func (c *call) buffer(known *catalog.Intrinsic, it *term.Term) *term.Term {
	switch known.Behaviour {
	case catalog.Write:
		c.write(c.Args[0], term.Spell(Character(c.Freeze(it), known.Width), known.Width))
		return c.gives(c.arbitrary(ir.IntType))
	case catalog.Reset:
		c.Store(it, term.Empty)
		return term.Results()
	case catalog.Contents:
		return c.gives(c.Freeze(c.Content(it)))
	case catalog.NewBuffer:
		return c.New(term.Spell(term.Concatenate(c.Freeze(it)), known.Width), c.Signature.Results[0])
	case catalog.Sum:
		digest := term.New(term.Term{Kind: term.Digest, Index: known.Bits, Args: []*term.Term{c.Freeze(c.Content(it))}})
		return c.gives(term.Concatenate(c.Freeze(c.arg(1)), digest))
	}
	return nil
}

// Character returns a byte or a rune as text, and anything else as it is.
func Character(t *term.Term, width term.Width) *term.Term {
	if t.Type.Kind != ir.Number || width != term.Natural {
		return t
	}
	if code, ok := t.Int(); ok {
		return term.Literal(string(rune(code))) //nolint:gosec // it was a byte or a rune
	}
	return term.Spell(t, term.Fixed)
}

func (c *call) codec(known *catalog.Intrinsic, it *term.Term) *term.Term {
	switch known.Behaviour {
	case catalog.Encode:
		return c.gives(c.encode(it, known.Text))
	case catalog.Decode:
		c.decode(c.Freeze(it), c.arg(known.At+1), known.Text)
	case catalog.DecodeSelf:
		c.decode(c.Freeze(it), c.Args[0], known.Text)
	case catalog.NewStream:
		return term.New(term.Term{Kind: term.Stream, Text: known.Text, Type: c.Signature.Results[0], Args: []*term.Term{it}})
	case catalog.EncodeTo:
		c.write(streamed(c.Args[0]), c.encode(it, known.Text))
		return c.gives(term.Nil)
	case catalog.DecodeFrom:
		c.decode(c.Freeze(streamed(c.Args[0])), it, known.Text)
	default:
		return nil
	}
	return c.arbitrary(ir.ErrorType)
}

func streamed(t *term.Term) *term.Term {
	if t.Kind == term.Stream {
		return t.Args[0]
	}
	return t
}

func (c *call) encode(value *term.Term, codec string) *term.Term {
	return c.space.Distribute(value, func(value *term.Term) *term.Term {
		for _, method := range catalog.Marshalers(codec) {
			if own := c.Method(value, method); own != nil {
				if value = own.Result(0); value.Type.IsText() {
					return c.Freeze(value)
				}
				break
			}
		}
		return term.New(term.Term{Kind: term.Encoded, Text: codec, Type: ir.StringType, Args: []*term.Term{c.Freeze(value)}})
	})
}

func (c *call) decode(data, into *term.Term, codec string) {
	decoded := term.New(term.Term{Kind: term.Decoded, Text: codec, Type: into.Type.Element(), Args: []*term.Term{data}, At: c.At})
	if data.Holds(term.Hit) {
		c.Emit(trace.Event{Kind: trace.ReadAs, Value: decoded})
	}
	c.Store(into, decoded)
}

func (c *call) request(known *catalog.Intrinsic, it *term.Term) *term.Term {
	switch known.Behaviour {
	case catalog.Lookup:
		return c.lookup(c.Content(c.Args[0]), c.Freeze(it))
	case catalog.Assign, catalog.Unassign:
		value := c.Freeze(c.arg(known.At + 1))
		if owner := c.Args[0].Root(); owner.Kind == term.Call && c.Args[0].IsStep() {
			value = term.Make(term.Record, nil, term.Nil, term.MapEntry(c.Freeze(it), value))
			c.Store(owner, term.Apply(owner.Text, owner.Type, c.Freeze(owner), value))
		} else {
			c.Store(c.Args[0], term.Replace(c.Content(c.Args[0]), term.MapEntry(c.Freeze(it), value)))
		}
		return term.Results()
	case catalog.Part:
		var parts []*term.Term
		for path := range strings.SplitSeq(known.Text, "?") {
			parts = append(parts, c.follow(c.Args[0], path))
		}
		if known.At > 0 {
			return c.lookup(parts[0], c.Freeze(it))
		}
		if len(parts) > 1 {
			return term.Concatenate(parts[0], term.Literal("?"), parts[1])
		}
		return c.results(func(i int, t *ir.Type) *term.Term {
			if i > 0 {
				return term.New(term.Term{Kind: term.Call, Text: c.Callee.String(), Index: i, Type: t, Args: parts})
			}
			return parts[0].Typed(t)
		})
	case catalog.Bind:
		c.decode(c.follow(c.Args[0], known.Text), it, "")
		return c.arbitrary(ir.ErrorType)
	case catalog.Serve:
		c.Store(c.follow(c.Args[0], "Writer"), c.source(&term.Load{Order: c.Order()}, 0, nil, []*term.Term{c.follow(c.Args[0], "Request")}))
		return term.Results()
	}
	return nil
}

// follow returns the part of a value that a path such as "URL.RawQuery" names.
func (c *call) follow(t *term.Term, path string) *term.Term {
	for name := range strings.SplitSeq(path, ".") {
		if name != "" {
			t = c.space.Select(c.Content(t), &ir.Symbol{Name: name, Type: ir.NoType}, ir.NoType, c.At)
		}
	}
	return t
}

func (c *call) lookup(table, name *term.Term) *term.Term {
	if entry := table.Entry(name.Text); entry != nil && name.Kind == term.Const {
		return c.gives(entry.Args[0])
	}
	if table.Kind == term.Record {
		table = table.Args[0]
	}
	if table.Kind == term.Copy {
		table = table.Args[0]
	}
	if name.Kind != term.Const {
		return c.pure([]*term.Term{c.Freeze(table), name})
	}
	return c.requestPart(table, "["+name.String()+"]")
}

func (c *call) control(known *catalog.Intrinsic, it *term.Term) *term.Term {
	next := c.arg(known.At + 1)
	switch known.Behaviour {
	case catalog.Equal:
		return c.space.Boolean(c.space.Equal(c.Freeze(it), c.Freeze(next)))
	case catalog.Before:
		return c.space.Boolean(c.space.Less(c.Freeze(it), c.Freeze(next)))
	case catalog.After:
		return c.space.Boolean(c.space.Less(c.Freeze(next), c.Freeze(it)))
	case catalog.IsError:
		return c.space.Boolean(c.space.And(c.isNil(it).Not(), c.space.Cond(c.pure(c.inputs(c.Args)))))
	case catalog.NewError:
		return term.New(term.Term{Kind: term.Failure, Text: c.Callee.String(), Type: ir.ErrorType})
	case catalog.ContextValue:
		return c.contextValue(c.Args[0], c.Freeze(it))
	case catalog.WithValue:
		return term.New(term.Term{Kind: term.Step, Text: contextKey(c.Freeze(it)), Type: c.Signature.Results[0], Args: []*term.Term{c.Args[0], next}})
	case catalog.Lock, catalog.Unlock:
		c.Lock(known.Behaviour == catalog.Lock)
	case catalog.Exit:
		c.Halt()
	case catalog.Later:
		c.Later(func() { c.Invoke(it) })
	}
	return c.results(c.passContext)
}

func contextKey(key *term.Term) string {
	if key.Kind == term.Const || key.Kind == term.Global {
		return key.String()
	}
	return key.Type.Pointee().Name
}

func (c *call) contextValue(context, key *term.Term) *term.Term {
	return c.space.Distribute(context, func(context *term.Term) *term.Term {
		if context.Kind != term.Step {
			return term.New(term.Term{Kind: term.Context, Text: "ctx.Value(" + contextKey(key) + ")", Type: c.Signature.Results[0], At: c.At})
		}
		if context.Text == contextKey(key) {
			return context.Args[1]
		}
		return c.contextValue(context.Args[0], key)
	})
}
