package flow

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// noteWrite records a call that changes the source, begins a transaction or commits one.
func (f *frame) noteWrite(in *invocation, reachesOut bool) {
	if !reachesOut || strings.HasPrefix(in.Name, "Prepare") { // a prepared statement writes when it is run
		return
	}
	op := model.Op{Name: in.display}
	if op.Action = catalog.TransactionStep(in.Name); op.Action != 0 && in.isMethod {
		f.emit(op)
		return
	}
	if op.Action, op.Subject = statementOf(in); op.Action == 0 {
		if op.Action = catalog.WriteVerb(in.words); op.Action == 0 || !f.mayWriteSource(in) {
			return
		}
		op.Subject = f.writtenEntity(in)
	}
	op.Value = model.Make(model.List, nil, model.Inputs(f.snapshots(in.args)...)...)
	f.emit(op)
}

// statementOf returns what the SQL that a call runs does, and to which table.
func statementOf(in *invocation) (model.Action, string) {
	texts := in.operands()
	if in.isMethod && in.args[0].Kind == model.Source && strings.Contains(in.args[0].Text, ".Prepare") && in.Name != "Close" {
		texts = in.args[0].Args
	}
	for _, text := range texts {
		if text.Kind == model.Concat {
			text = text.Args[0]
		}
		if text.Kind != model.Const || len(text.Text) <= len("update x") {
			continue
		}
		if action, table := catalog.Statement(text.Text); action != 0 {
			return action, table
		}
	}
	return 0, ""
}

// mayWriteSource reports whether a call that is named like a write can be one to a source.
func (f *frame) mayWriteSource(in *invocation) bool {
	switch {
	case catalog.IsDatabase(in.Package):
		return true
	case catalog.DoesIO(in.Package), catalog.CacheWords.In(f.words.Words(in.display)):
		return false
	}
	return in.isMethod && in.args[0].Type.Has(model.Handle) ||
		slices.ContainsFunc(in.results, func(t *model.Type) bool { return t.Class == model.ErrorClass })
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
