package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A frame is the state of one function's evaluation.
type frame struct {
	*program
	graph
	fn   *ssa.Function
	name string

	values       map[ssa.Value]*model.Value
	cells        map[uint64]*cell
	foreignCells []*cell // of pointers that the function did not allocate
	written      []*cell
	freezing     []uint64
	descents     int
	frozen       map[*model.Value]*model.Value // the costly snapshots of the state frozenAt
	frozenAt     memoryState

	block *ssa.BasicBlock
	pos   token.Pos
	// guard and flags apply to the operations of the call that is being applied.
	guard model.Guard
	flags model.Flags
	depth int
	// applied counts the summaries that the call has led to.
	applied int
	sites   uint64

	ops      []*model.Op
	lookups  map[uint64][]*model.Op // the Gets among ops, by site
	contexts []*model.Value
	returns  []*ssa.BasicBlock
	deferred []*ssa.Defer
	impure   bool
	locked   bool
	// finished is set once the blocks have run.
	finished bool
	// decides is set once the function has a hit, a version or a callback, which its errors may report on.
	decides bool
}

func (p *program) newFrame(name string) *frame {
	return &frame{
		program: p, name: name, cells: map[uint64]*cell{},
		sites: model.Mix(model.HashText(p.Package.Path()), model.HashText(name)),
	}
}

func (p *program) evaluate(fn *ssa.Function) (*model.Function, *model.Summary) {
	f := p.newFrame(functionName(topLevel(fn)))
	f.sites = model.Mix(f.sites, model.HashText(fn.Name()))
	f.fn, f.graph, f.values = fn, newGraph(fn), make(map[ssa.Value]*model.Value, 8*len(fn.Blocks))
	for i, param := range fn.Params {
		var marks model.Marks
		if i == 0 && fn.Signature.Recv() != nil {
			marks = model.Receiver
		}
		f.values[param] = f.parameter(i, param.Name(), param.Type(), marks)
	}
	for i, free := range fn.FreeVars {
		f.values[free] = f.parameter(len(fn.Params)+i, free.Name(), free.Type(), model.Captured)
	}

	firstWrites := make([]int, len(fn.Blocks))
	for _, f.block = range f.order {
		if f.blocks[f.block.Index].loopEnd > 0 && fn.Prog != p.ssa.Prog {
			f.openLoop(f.block)
		}
		firstWrites[f.block.Index] = len(f.written)
		for _, instr := range f.block.Instrs {
			if pos := instr.Pos(); pos.IsValid() {
				f.pos = pos
			}
			f.step(instr)
		}
		for _, header := range f.blocks[f.block.Index].closes {
			f.closeLoop(header, firstWrites[header.Index])
		}
	}
	summary := f.summarise()
	f.runDeferred()
	function := f.settle(summary)
	summary.Impure, summary.Contexts = f.impure, f.contexts
	return function, summary
}

func (f *frame) parameter(index int, name string, goType types.Type, marks model.Marks) *model.Value {
	t := f.typeOf(goType)
	if marks != model.Receiver {
		marks |= f.words.Marks(name) | f.holderMarks(types.NewVar(token.NoPos, nil, name, goType), t, nil)
	} else if t.Class == model.Map && t.Has(model.Wrapper|model.NamesCache) {
		marks |= model.MapStore
	}
	if _, isPointer := goType.Underlying().(*types.Pointer); isPointer && marks&model.Captured == 0 {
		marks |= model.Pointer
	}
	if t.Has(model.NamesCache) {
		marks |= model.CacheNamed
	}
	// A map handed to a private function belongs to its caller, and mostly lives for that one call.
	if marks&(model.Captured|model.Receiver) == 0 && !token.IsExported(model.ShortName(f.name)) {
		marks &^= model.MapStore
	}
	if t.Class != model.Text && t.Class != model.Any {
		marks &^= model.Credential
	}
	return model.New(model.Value{Kind: model.Param, Index: index, Text: name, Type: t, Marks: marks})
}

func (f *frame) newSite() uint64 {
	f.sites = model.Mix(f.sites, 1)
	return f.sites
}

// runDeferred applies the deferred calls once, after everything else.
func (f *frame) runDeferred() {
	f.finished = true
	for _, call := range slices.Backward(f.deferred) {
		f.pos, f.guard = call.Pos(), f.guardOf(call.Block())
		f.call(call)
	}
}

// when returns the conditions under which the current instruction runs.
func (f *frame) when() model.Guard {
	if f.finished {
		return f.guard
	}
	return f.guardOf(f.block).And(f.guard...)
}

// under runs apply with further conditions and flags on the operations that it emits.
func (f *frame) under(guard model.Guard, flags model.Flags, apply func()) {
	outerGuard, outerFlags := f.guard, f.flags
	f.guard, f.flags = f.guard.And(guard...), f.flags|flags
	apply()
	f.guard, f.flags = outerGuard, outerFlags
}

// derive returns the result of a pure computation on the operands.
func (f *frame) derive(name string, t *model.Type, operands ...*model.Value) *model.Value {
	return model.Invoke(model.Value{Kind: model.Call, Text: name, Type: t, Args: f.snapshots(operands)})
}

// readState returns what a read of mutable state gives.
func (f *frame) readState(name string, t *model.Type, operands ...*model.Value) *model.Value {
	f.impure = true
	return model.Invoke(model.Value{Kind: model.Source, Text: name, Type: t, Args: f.snapshots(operands)})
}

func (f *frame) snapshots(values []*model.Value) []*model.Value {
	frozen := make([]*model.Value, len(values))
	for i, v := range values {
		frozen[i] = f.snapshot(v)
	}
	return frozen
}
