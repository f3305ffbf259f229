package flow

import (
	"slices"
	"strconv"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// libraryHelper evaluates what a library offers around its store calls: the steps of a command builder, and
// the accessors of a reply. It returns nil for any other call.
func (f *frame) libraryHelper(in *invocation) *model.Value {
	if catalog.IsCommandBuilder(in.Package) && in.isMethod && len(in.results) == 1 {
		command := in.args[0]
		if command.Kind != model.Record {
			command = model.Zero
		}
		step := &model.Value{Text: in.Name + strconv.Itoa(len(command.Args)), Owner: in.results[0]}
		return model.Replace(command, step, model.Make(model.List, nil, f.spread(in.operands())...))
	}
	if !catalog.IsLibrary(in.Package) || len(in.args) == 0 {
		return nil
	}
	switch first := in.args[0]; {
	case !in.isMethod && catalog.ArgumentWrappers[in.Name]:
		return first
	case !in.isMethod && in.Name == "JSON":
		return f.encode("json", first)
	case !slices.ContainsFunc(first.Alternatives(), isReply):
		return nil
	case catalog.ReplyDetails[in.Name]:
		return f.opaque(model.Call, in.display, nil, in.results)
	}
	return f.readReply(in.args[0], in)
}

func isReply(v *model.Value) bool {
	return v.Root().Kind == model.Hit && (!v.Type.Concrete() || v.Type.Has(model.Handle))
}

// readReply evaluates an accessor. After a fill, the reply is either the hit or what was loaded in its place.
func (f *frame) readReply(reply *model.Value, in *invocation) *model.Value {
	if reply.Kind == model.If {
		return chooseResults(reply.Args[0], f.readReply(reply.Args[1], in), f.readReply(reply.Args[2], in), len(in.results))
	}
	if !isReply(reply) {
		return f.answer(reply, model.True, in.results, false)
	}
	hit := reply.Root()
	if in.Name == "IsNil" {
		return model.Negate(model.FoundAt(hit.Site))
	}
	if last := in.args[len(in.args)-1]; len(in.args) > 1 && last.Type.Class != model.ErrorClass && catalog.ReadVerbs.Starts(in.words) {
		f.decode("", hit, last)
	}
	return f.answer(hit, model.FoundAt(hit.Site), in.results, true)
}

// answer spreads a lookup's outcome over a call's results: the value, whether it was found, and an error.
func (f *frame) answer(value, found *model.Value, types []*model.Type, retype bool) *model.Value {
	results := make([]*model.Value, len(types))
	for i, t := range types {
		switch {
		case t.Class == model.ErrorClass && slices.ContainsFunc(types[1:], isBool):
			results[i] = f.derive("error", t)
		case t.Class == model.ErrorClass:
			results[i] = model.Choose(found, model.Zero, model.Error)
		case t.Class == model.Bool && (i > 0 || len(types) == 1):
			results[i] = found
		case i == 0 && retype:
			if results[i] = value.Typed(t); t.Concrete() && !value.Marked(model.Serialised) {
				f.noteReadAs(value, t)
			}
		case i == 0:
			results[i] = value
		default:
			results[i] = f.derive("", t, value)
		}
	}
	return tuple(results...)
}

func isBool(t *model.Type) bool { return t.Class == model.Bool }
