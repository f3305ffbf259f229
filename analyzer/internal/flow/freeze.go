package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// snapshot returns what v holds now, with no pointers left in it.
func (f *frame) snapshot(v *model.Value) *model.Value {
	now := memoryState{f.block, len(f.written)}
	if frozen := f.frozen[v]; frozen != nil && f.frozenAt == now {
		return frozen
	}
	f.descents = 0
	frozen := f.freeze(v, false, 0)
	// A summary hands one argument to many calls, and nothing is written between them.
	if f.descents > plainSize {
		if f.frozenAt != now || f.frozen == nil {
			f.frozen, f.frozenAt = map[*model.Value]*model.Value{}, now
		}
		f.frozen[v] = frozen
	}
	return frozen
}

// export returns v for use outside the function: fresh memory stays fresh, and holds what it holds now.
func (f *frame) export(v *model.Value) *model.Value {
	f.descents = 0
	return f.freeze(v, true, 0)
}

// maxPointerDepth ends the descent into a cyclic or very deep structure.
const maxPointerDepth = 5

func (f *frame) freeze(v *model.Value, keepPointers bool, depth int) *model.Value {
	if v.IsConstant() || len(f.foreignCells) == 0 && !v.Holds(model.HasObject) && v.Kind != model.Addr && v.Kind != model.ElemAddr {
		return v
	}
	if depth >= maxPointerDepth && (v.Kind == model.Object || v.Kind == model.Addr || v.Kind == model.ElemAddr) {
		return model.Zero
	}
	if f.descents++; f.descents > maxDescents && depth > 0 && v.Kind != model.Entry && v.Kind != model.Splice {
		return model.New(model.Value{Kind: model.Unknown, Text: model.TooLarge, Type: v.Type})
	}
	switch v.Kind {
	case model.Object:
		if slices.Contains(f.freezing, v.Site) {
			return model.Zero
		}
		f.freezing = append(f.freezing, v.Site)
		content := f.freeze(f.load(v), keepPointers, depth+1)
		f.freezing = f.freezing[:len(f.freezing)-1]
		if keepPointers {
			return model.Bound(v.WithArgs(content))
		}
		if content.Kind == model.Concat && len(content.Args) == 1 {
			content = content.Args[0] // written to once
		}
		if !content.Type.Concrete() && v.Type.Concrete() || v.Type.Has(model.BoxedPointer) {
			return withType(content, v.Type)
		}
		return content
	case model.Addr, model.ElemAddr:
		if !keepPointers {
			return f.freeze(f.load(v), false, depth+1)
		}
		if v.Root().Kind == model.Object {
			return f.newObject(f.freeze(f.load(v), true, depth+1), v.Type)
		}
		return v
	case model.Record, model.Entry, model.List, model.Splice, model.Repeat, model.If, model.Tuple, model.Closure, model.Stream:
		return f.freezeParts(v, keepPointers, depth)
	}
	if c := f.cells[cellKey(v)]; c != nil && depth < maxPointerDepth && (!keepPointers || !v.IsInput()) {
		return f.freezeCell(c, keepPointers, depth)
	}
	return v
}

func (f *frame) freezeParts(v *model.Value, keepPointers bool, depth int) *model.Value {
	var args []*model.Value
	for i, arg := range v.Args {
		if i == 0 && (v.Kind == model.If || v.Kind == model.Record) {
			continue // a condition, or the state before the entries were written
		}
		if frozen := f.freeze(arg, keepPointers, depth); frozen != arg {
			if args == nil {
				args = slices.Clone(v.Args)
			}
			args[i] = frozen
		}
	}
	if args == nil {
		return v
	}
	return f.boundFrozen(model.Rebuild(v, args))
}

func (f *frame) freezeCell(c *cell, keepPointers bool, depth int) *model.Value {
	content := f.contentAt(c, f.block)
	if content.Bare().Is(c.pointer) {
		content = c.pointer
	} else if depth++; content.Kind != model.Record || depth < maxPointerDepth {
		content = f.freeze(content, keepPointers, depth)
	}
	for _, child := range c.children {
		if f.descents++; f.descents > maxDescents {
			break
		}
		changed := f.freezeCell(child, keepPointers, depth)
		if !changed.Is(child.pointer) &&
			content.Entry(child.pointer.Text) == nil {
			content = model.Replace(content, child.pointer, changed)
		}
	}
	return f.boundFrozen(content)
}

// A memoryState changes whenever the content of any cell may have.
type memoryState struct {
	block  *ssa.BasicBlock
	writes int
}

// maxDescents ends the descent into a structure whose parts point to one another in very many ways.
const maxDescents = 2 * model.MaxSize

// boundFrozen counts the cutting down of a value as descents, since it walks all of the value again.
func (f *frame) boundFrozen(v *model.Value) *model.Value {
	if v.Size() > model.MaxSize {
		f.descents += maxDescents / 4
	}
	return model.Bound(v)
}
