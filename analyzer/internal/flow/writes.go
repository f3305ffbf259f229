package flow

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// noteWrite records a call that changes the source, begins a transaction or commits one.
func (f *frame) noteWrite(in *invocation, reachesOut bool) {
	if !reachesOut {
		return
	}
	op := model.Op{Name: in.display}
	if op.Action = catalog.TransactionStep(in.Name); op.Action != 0 && in.isMethod {
		f.emit(op)
		return
	}
	texts := in.operands()
	if strings.HasPrefix(in.Name, "Prepare") {
		return // the statement writes when it is run
	}
	if in.isMethod && in.args[0].Kind == model.Source && strings.Contains(in.args[0].Text, ".Prepare") && in.Name != "Close" {
		texts = in.args[0].Args
	}
	for _, arg := range texts {
		if arg.Kind == model.Concat {
			arg = arg.Args[0]
		}
		if arg.Kind == model.Const && len(arg.Text) > len("update x") && op.Action == 0 {
			op.Action, op.Subject = catalog.Statement(arg.Text)
		}
	}
	if op.Action == 0 {
		failsOrIsDatabase := catalog.IsDatabase(in.Package) ||
			slices.ContainsFunc(in.results, func(t *model.Type) bool { return t.Class == model.ErrorClass }) ||
			in.isMethod && in.args[0].Type.Has(model.Handle)
		if op.Action = catalog.WriteVerb(
			in.words,
		); op.Action == 0 || !failsOrIsDatabase || catalog.DoesIO(in.Package) && !catalog.IsDatabase(in.Package) ||
			catalog.CacheWords.In(f.words.Words(in.display)) {
			return
		}
		op.Subject = f.writtenEntity(in)
	}
	op.Value = model.Make(model.List, nil, model.Inputs(f.snapshots(in.args)...)...)
	f.emit(op)
}

// writtenEntity names what a write without a statement changes: its model's type, its noun or its receiver.
func (f *frame) writtenEntity(in *invocation) string {
	if catalog.IsDatabase(in.Package) {
		record := model.Make(model.List, nil, f.snapshots(in.args)...).Find(func(v *model.Value) bool {
			return v.Type.Class == model.Struct && !v.Type.Has(model.Handle) && !v.Root().Marked(model.Receiver)
		})
		if record == nil {
			return ""
		}
		return strings.Join(f.words.Words(model.ShortName(record.Type.Name)), "_")
	}
	noun := in.words[1:]
	if by := slices.Index(noun, "by"); by >= 0 {
		noun = noun[:by]
	}
	if len(noun) == 0 {
		noun = slices.DeleteFunc(slices.Clone(f.words.Words(in.Type)), func(word string) bool { return catalog.HandleWords[word] })
	}
	return strings.Join(noun, "_")
}

// noteAnnouncement records, after a write, that the function tells someone who may evict later.
func (f *frame) noteAnnouncement() {
	if len(f.ops) > 0 && slices.ContainsFunc(f.ops[max(0, len(f.ops)-maxRisingOps):], isWrite) {
		f.emit(model.Op{Action: model.Announce})
	}
}
