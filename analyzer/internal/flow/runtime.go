package flow

import "github.com/cachevet/cachevet/analyzer/internal/model"

// runtimeCall evaluates a call into cachevet's own cache. That keeps the contract by itself, but for what
// the user's projection copies.
func (f *frame) runtimeCall(in *invocation) *model.Value {
	if in.Name == "New" && len(in.args) == 1 {
		options := f.contents(in.args[0])
		project, name := model.Select(options, &model.Value{Text: "Project"}), model.Select(options, &model.Value{Text: "Name"})
		key := model.Concatenate(f.snapshot(name), model.Literal(":"), runtimePart("scope", model.Scope), model.Literal(":"), runtimePart("id", model.Identity))
		f.emit(model.Op{
			Action: model.Set, Library: "cachevet/cache", Flags: model.Runtime, Key: key,
			Store: model.New(model.Value{Kind: model.Global, Text: f.Package.Name() + "." + f.name}),
			Value: f.snapshot(result(f.callValue(project, nil, []*model.Type{model.NoType}), 0)),
		})
	}
	f.impure = true
	return f.opaque(model.Source, in.display, model.Inputs(f.snapshots(in.operands())...), in.results)
}

func runtimePart(name string, marks model.Marks) *model.Value {
	return model.New(model.Value{Kind: model.Global, Text: name, Marks: marks})
}
