package flow

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A cell is the memory that one pointer, map or slice refers to. Pointers that differ in structure are
// taken not to alias.
type cell struct {
	pointer *model.Value
	writes  []write
	merged  map[*ssa.BasicBlock]*model.Value
	// children are the cells of pointers held in its fields.
	children []*cell
}

// A write is visible in the blocks that its block dominates, from the rank on.
type write struct {
	rank    int
	block   *ssa.BasicBlock
	content *model.Value
}

func cellKey(pointer *model.Value) uint64 {
	if pointer.Kind == model.Object {
		return pointer.Site
	}
	return pointer.ID()
}

func (f *frame) newObject(content *model.Value, t *model.Type) *model.Value {
	return model.New(model.Value{Kind: model.Object, Site: f.newSite(), Type: t, Args: []*model.Value{content}})
}

// untouched is what a pointer refers to before this function writes to it.
func untouched(pointer *model.Value) *model.Value {
	switch pointer.Kind {
	case model.Object:
		return pointer.Args[0]
	case model.Param, model.Global, model.Field, model.Elem, model.Deref, model.Hit:
		return model.Make(model.Deref, pointer.Type, pointer)
	}
	return pointer
}

// contentAt returns what a cell holds at the end of a block, or so far in the current one.
func (f *frame) contentAt(c *cell, b *ssa.BasicBlock) *model.Value {
	n := c.writesBefore(f.rank(b) + 1)
	if n == 0 {
		return untouched(c.pointer)
	}
	last := c.writes[n-1]
	if last.block.Dominates(b) {
		return last.content
	}
	// The last write lies on a side branch: go up to where that branch would join.
	for f.rank(b.Idom()) >= last.rank {
		b = b.Idom()
	}
	if c.merged[b] == nil {
		if c.merged == nil {
			c.merged = map[*ssa.BasicBlock]*model.Value{}
		}
		c.merged[b] = f.waysInto(b).choose(model.Nothing, func(pred *ssa.BasicBlock) *model.Value { return f.contentAlong(c, pred, b) })
	}
	return c.merged[b]
}

// contentAlong returns what a cell holds on an edge. One that leaves a loop from its header carries what the
// loop wrote, which the header itself came too early to see.
func (f *frame) contentAlong(c *cell, from, to *ssa.BasicBlock) *model.Value {
	if end := f.blocks[from.Index].loopEnd; end > 0 && (f.rank(to) > end || f.rank(to) < f.rank(from)) {
		for _, w := range c.writes[c.writesBefore(end+1):c.writesBefore(end+2)] {
			if w.block == from {
				return w.content
			}
		}
	}
	return f.contentAt(c, from)
}

// writesBefore counts the writes of a lower rank.
func (c *cell) writesBefore(rank int) int {
	n, _ := slices.BinarySearchFunc(c.writes, rank, func(w write, rank int) int { return cmp.Compare(w.rank, rank) })
	return n
}

func (f *frame) load(pointer *model.Value) *model.Value {
	switch pointer.Kind {
	case model.Addr:
		return model.Select(f.contents(pointer.Args[0]), pointer)
	case model.ElemAddr:
		container := f.contents(pointer.Args[0])
		if items, known := model.Listed(container); known && constantIndex(pointer.Args[1]) >= len(items) {
			return model.Zero
		}
		return model.Index(container, pointer.Args[1], pointer.Type)
	case model.If:
		return model.Bound(model.Choose(pointer.Args[0], f.load(pointer.Args[1]), f.load(pointer.Args[2])))
	}
	if c := f.cells[cellKey(pointer)]; c != nil {
		return f.contentAt(c, f.block)
	}
	return untouched(pointer)
}

// contents is load for a value that may be no pointer at all.
func (f *frame) contents(v *model.Value) *model.Value {
	switch {
	case v.Kind == model.If:
		a, b := f.contents(v.Args[1]), f.contents(v.Args[2])
		if a == v.Args[1] && b == v.Args[2] {
			return v
		}
		return model.Bound(model.Choose(v.Args[0], a, b))
	case v.Kind == model.Object, v.Kind == model.Addr, v.Kind == model.ElemAddr, f.cells[cellKey(v)] != nil:
		return f.load(v)
	}
	return v
}

// constantIndex returns -1 if the index is not a constant.
func constantIndex(index *model.Value) int {
	if i, err := strconv.Atoi(index.Text); err == nil && index.Kind == model.Const {
		return i
	}
	return -1
}

func (f *frame) store(pointer, content *model.Value) {
	if pointer.Marked(model.MapStore) && (pointer.Kind == model.Addr || pointer.Kind == model.Global) {
		f.mapReplace(place(pointer), content)
	}
	switch pointer.Kind {
	case model.Addr:
		if pointer.Root().Kind != model.Object && content.Kind != model.Const &&
			catalog.RenamableWords.Ends(f.words.Words(pointer.Text)) &&
			pointer.Root().Holds(model.HasSource) {
			content = marked(content, model.NewName)
		}
		// A store that is made on first use is still known by the field that holds it.
		holdsStore := pointer.Marked(model.MapStore) || pointer.Type.Has(model.Wrapper)
		if !holdsStore || pointer.Root().Kind == model.Object {
			f.update(pointer.Args[0], func(old *model.Value) *model.Value { return model.Replace(old, pointer, content) })
		}
	case model.ElemAddr:
		f.update(pointer.Args[0], func(old *model.Value) *model.Value { return withElement(old, pointer, content) })
	case model.If:
		f.update(pointer, func(*model.Value) *model.Value { return content })
	case model.Record: // a struct that wraps the buffer or hash
		isBuffer := func(entry *model.Value) bool { return entry.Args[0].Kind == model.Object }
		if i := slices.IndexFunc(pointer.Args[1:], isBuffer); i >= 0 {
			f.write(pointer.Args[1+i].Args[0], model.Blur(content))
		}
	case model.Void, model.Nil, model.Const, model.Global:
	default:
		f.noteMutation(pointer, content)
		c := f.cell(pointer)
		c.writes = append(c.writes, write{f.rank(f.block), f.block, model.Bound(content)})
		f.written = append(f.written, c)
	}
}

// maxAliases is the most pointers that one write is followed through.
const maxAliases = 8

func (f *frame) update(pointer *model.Value, change func(old *model.Value) *model.Value) {
	if pointer.Kind != model.If {
		f.store(pointer, change(f.load(pointer)))
	} else if len(pointer.Alternatives()) <= maxAliases {
		for i, cond := range []*model.Value{pointer.Args[0], model.Negate(pointer.Args[0])} {
			f.under(conjoin(nil, cond), 0, func() {
				f.update(pointer.Args[1+i], func(old *model.Value) *model.Value { return model.Choose(cond, change(old), old) })
			})
		}
	}
}

func (f *frame) cell(pointer *model.Value) *cell {
	c := f.cells[cellKey(pointer)]
	if c == nil {
		c = &cell{pointer: pointer}
		f.cells[cellKey(pointer)] = c
		if pointer.Kind != model.Object {
			f.foreignCells = append(f.foreignCells, c)
		}
		if pointer.Kind == model.Field {
			parent := f.cell(pointer.Args[0])
			parent.children = append(parent.children, c)
		}
	}
	return c
}

// character returns a byte or rune as text.
func character(v *model.Value) *model.Value {
	if code := constantIndex(v); code >= 0 && v.Type.Class == model.Number {
		return model.Literal(string(rune(code))) //nolint:gosec // it was a byte or a rune
	}
	if v.Type.Class == model.Number {
		return model.Spell(v, model.Fixed)
	}
	return v
}
