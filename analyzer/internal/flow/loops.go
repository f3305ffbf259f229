package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// closeLoop makes what one turn of a loop did stand for any number of turns, in the code after the loop.
func (f *frame) closeLoop(header *ssa.BasicBlock, firstWrite int) {
	ways := f.waysAround(header)
	for _, instr := range header.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		before := f.values[phi]
		after := ways.choose(model.Nothing, func(latch *ssa.BasicBlock) *model.Value { return f.edge(phi, latch) })
		if before.Kind != model.Counter {
			before = f.contentsIfGrown(before, after)
			f.values[phi] = model.Bound(model.Widen(before, after))
		} else if !after.Is(before) {
			f.values[phi] = f.derive("loop", before.Type, before, after)
		}
	}
	closed := map[*cell]bool{}
	for _, c := range f.written[firstWrite:] {
		if closed[c] {
			continue
		}
		closed[c] = true
		before := f.contentAt(c, header)
		after := ways.choose(model.Nothing, func(latch *ssa.BasicBlock) *model.Value { return f.contentAlong(c, latch, header) })
		if widened := model.Bound(model.Widen(before, after)); !widened.Is(before) {
			c.writes = append(c.writes, write{f.rank(f.block) + 1, header, widened})
		}
	}
}

// openLoop gives the numbers and flags that a loop sets a new value on each turn, where they are in memory
// for want of a phi.
func (f *frame) openLoop(header *ssa.BasicBlock) {
	for _, b := range f.order[f.rank(header)-1 : f.blocks[header.Index].loopEnd] {
		for _, instr := range b.Instrs {
			store, ok := instr.(*ssa.Store)
			if !ok {
				continue
			}
			if local, ok := store.Addr.(*ssa.Alloc); ok && !local.Heap && f.values[local] != nil {
				if t := f.typeOf(store.Val.Type()); t.Class == model.Number || t.Class == model.Bool {
					f.store(f.values[local], f.counter(local.Comment, t))
				}
			}
		}
	}
}

// contentsIfGrown compares like with like: append turns a slice's memory into a plain list or text.
func (f *frame) contentsIfGrown(before, after *model.Value) *model.Value {
	if after.Kind == model.List || after.Kind == model.Concat {
		return f.contents(before)
	}
	return before
}
