package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Limits on what a summary passes on to callers.
const (
	maxEffects = 12
	// maxLevel is the most calls through which an operation rises once its key is complete.
	maxLevel        = 4
	maxRisingOps    = 48
	maxRisingWrites = 8
	maxRisingGuards = 8
	// plainSize is the size past which a loaded value with nothing of note in it is reduced to its inputs.
	plainSize = 24
	// detailedSize is that size for one with a version or a secret in it.
	detailedSize = 300
)

// noteworthy are the marks of a value whose structure a rule may need.
const noteworthy = model.HasHit | model.HasPending | model.HasClosure | model.HasRecord | model.Secret

// summarise returns the function's results and effects, merged over its return statements.
func (f *frame) summarise() *model.Summary {
	summary := &model.Summary{}
	last := f.block
	defer func() { f.block = last }()
	types := f.resultTypes(f.fn.Signature)
	returned := make(map[*ssa.BasicBlock][]*model.Value, len(f.returns))
	for _, f.block = range f.returns {
		results := f.all(f.block.Instrs[len(f.block.Instrs)-1].(*ssa.Return).Results)
		for i, v := range results {
			if v.IsZero() && i < len(results)-1 && reportsFailure(results, types) {
				results[i] = model.Nothing
			} else if types[i].Class != model.ErrorClass || f.decides {
				results[i] = f.export(v)
			}
		}
		returned[f.block] = results
	}
	ways := f.decide(f.order[0], nil, len(f.order), f.returns)
	for i, t := range types {
		if t.Class == model.ErrorClass && !f.decides {
			summary.Results = append(summary.Results, f.plainError(returned, i, t))
			continue
		}
		merged := ways.choose(model.Nothing, func(b *ssa.BasicBlock) *model.Value { return returned[b][i] })
		summary.Results = append(summary.Results, f.condense(merged, i, t))
	}
	summary.Effects = f.effects(func(c *cell) *model.Value {
		return ways.choose(model.Nothing, func(b *ssa.BasicBlock) *model.Value {
			f.block = b
			content := f.contentAt(c, b)
			if results := returned[b]; len(results) > 0 && types[len(types)-1].Class == model.ErrorClass &&
				results[len(results)-1].Kind != model.Nil &&
				content.Bare().Is(c.pointer) {
				return model.Nothing // it failed before it wrote
			}
			return f.exportContent(content)
		})
	})
	return summary
}

// summariseCall returns the summary of a function that only makes one call.
func (f *frame) summariseCall(results *model.Value, n int) *model.Summary {
	summary := &model.Summary{Impure: true, Contexts: f.contexts}
	for i := range n {
		summary.Results = append(summary.Results, f.export(result(results, i)))
	}
	summary.Effects = f.effects(func(c *cell) *model.Value { return f.exportContent(f.contentAt(c, f.block)) })
	for _, op := range f.ops {
		if op.From != nil { // this call is no layer of the program's
			op.Level, op.Flags, op.Original = op.From.Level, op.From.Flags, op.From.Original
		} else if op.Action.Keyed() {
			op.Flags |= model.Open
		}
		op.From = nil
	}
	summary.Ops = f.ops
	return summary
}

func reportsFailure(results []*model.Value, types []*model.Type) bool {
	last := len(results) - 1
	return types[last].Class == model.ErrorClass && results[last].Kind != model.Nil ||
		types[last].Class == model.Bool && results[last].IsZero()
}

// plainError keeps only whether an error is always or never nil.
func (f *frame) plainError(returned map[*ssa.BasicBlock][]*model.Value, index int, t *model.Type) *model.Value {
	var outcome *model.Value
	for _, b := range f.returns {
		isNil := model.Equal(returned[b][index], model.Zero)
		if !isNil.IsConstant() || outcome != nil && !outcome.Is(isNil) {
			kind := model.Call
			if f.impure {
				kind = model.Source
			}
			return model.New(model.Value{Kind: kind, Text: f.name, Index: index, Type: t})
		}
		outcome = isNil
	}
	if outcome != nil && outcome.IsZero() {
		return model.Error
	}
	return model.Zero
}

// condense turns what a function loads into one Source, named after the function.
func (f *frame) condense(v *model.Value, index int, t *model.Type) *model.Value {
	if v.Kind == model.If && v.Holds(model.HasHit) && t.Class != model.Bool && t.Class != model.ErrorClass {
		// What a miss loads stands beside the hit, and must not crowd it out.
		return model.Choose(v.Args[0], f.condense(v.Args[1], index, t), f.condense(v.Args[2], index, t))
	}
	content := v
	if v.Kind == model.Object {
		content = v.Args[0]
	}
	if content.Kind == model.Record && f.fn.Parent() == nil && f.impure {
		if content = f.renameScans(content); v.Kind == model.Object {
			v = v.WithArgs(content)
		} else {
			v = content
		}
	}
	isLoad := content.Kind == model.Source && content.Type.Name == t.Name
	isPlain := v.Holds(model.HasSource) && !v.Holds(noteworthy) && t.Class != model.Text && v.Size() > plainSize &&
		(t.Class != model.Bool && t.Class != model.ErrorClass || !v.Holds(decisive))
	switch {
	case v.Holds(model.HasHit | model.HasPending):
		return v
	case f.fn.Parent() == nil && f.fn.Synthetic == "" && (isLoad || isPlain):
	case v.Holds(model.HasSource) && v.Size() > detailedSize && t.Class != model.Text && !v.Holds(model.HasClosure):
		return model.Blur(v).Typed(t)
	default:
		return v
	}
	return model.New(
		model.Value{
			Kind:  model.Source,
			Text:  f.name,
			Index: index,
			Type:  t,
			Marks: content.Marks & model.Meaning,
			Args:  model.Inputs(v),
		},
	)
}

// renameScans names the fields that a row was scanned into after this function, which is their owner.
func (f *frame) renameScans(record *model.Value) *model.Value {
	args := slices.Clone(record.Args)
	for i, entry := range args[1:] {
		if field := entry.Args[0]; field.Kind == model.Field && field.Args[0].Kind == model.Source && field.Args[0].Index < 0 {
			row := field.Args[0]
			args[1+i] = entry.WithContent(
				field.WithArgs(model.New(model.Value{Kind: model.Source, Text: f.name, Type: row.Type, Args: model.Inputs(row)})),
			)
		}
	}
	return record.WithArgs(args...)
}

func (f *frame) exportContent(content *model.Value) *model.Value {
	if content.IsStep() {
		return content
	}
	return f.export(content)
}

func (f *frame) effects(final func(*cell) *model.Value) []model.Effect {
	var effects []model.Effect
	for _, c := range f.foreignCells {
		if c.pointer.Root().Kind != model.Param || len(c.writes) == 0 ||
			len(effects) == maxEffects && f.fn != nil && f.fn.Parent() == nil {
			continue
		}
		if content := final(c); content.Kind != model.Void {
			effects = append(effects, model.Effect{Pointer: c.pointer, Content: content})
		}
	}
	return effects
}
