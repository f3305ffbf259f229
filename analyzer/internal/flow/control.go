package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// Limits that keep the work for one block constant.
const (
	maxRegionBlocks  = 300
	maxGuards        = 32
	maxConditionSize = 200
)

// A graph is a function's blocks in the order of evaluation: each after its predecessors, back edges
// aside, and a loop's body before what follows the loop.
type graph struct {
	order  []*ssa.BasicBlock
	blocks []blockState // by block index
}

type blockState struct {
	// rank is the place in order, from 1; 0 for an unreachable block.
	rank int
	// loopEnd is the rank of the last block of the loop that this one starts, or 0.
	loopEnd int
	// closes are the headers of the loops that end with this block, innermost first.
	closes    []*ssa.BasicBlock
	condition *model.Value
	ways      *decision
	arrival   *decision
	guard     model.Guard
	guarded   bool
}

func newGraph(fn *ssa.Function) graph {
	g := graph{blocks: make([]blockState, len(fn.Blocks)), order: make([]*ssa.BasicBlock, 0, len(fn.Blocks))}
	var visit func(b *ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		g.blocks[b.Index].rank = -1
		for _, succ := range slices.Backward(b.Succs) {
			if g.rank(succ) == 0 {
				visit(succ)
			}
		}
		g.order = append(g.order, b)
	}
	visit(fn.Blocks[0])
	slices.Reverse(g.order)
	for i, b := range g.order {
		g.blocks[b.Index].rank = i + 1
		for _, succ := range b.Succs {
			if g.rank(succ) > 0 {
				g.blocks[succ.Index].loopEnd = i + 1
			}
		}
	}
	g.nestLoops()
	return g
}

// nestLoops keeps each loop open until those within it have ended. The jump back to an outer header may come
// from the inner one, which runs before its body.
func (g *graph) nestLoops() {
	var open []*ssa.BasicBlock
	for i, b := range g.order {
		state := &g.blocks[b.Index]
		if state.loopEnd > 0 {
			open = append(open, b)
		}
		for ; len(open) > 0 && g.blocks[open[len(open)-1].Index].loopEnd <= i+1; open = open[:len(open)-1] {
			header := open[len(open)-1]
			g.blocks[header.Index].loopEnd, state.closes = i+1, append(state.closes, header)
		}
	}
}

func (g *graph) rank(b *ssa.BasicBlock) int { return g.blocks[b.Index].rank }

// A decision tells by which of several blocks control arrives somewhere. It is a test, or one such block.
type decision struct {
	condition *model.Value
	then, els *decision
	via       *ssa.BasicBlock
	// The last outcome, since decisions are shared within a tree.
	outcome *model.Value
	asker   *int
}

var (
	elsewhere = &decision{} // control never arrives
	nextTurn  = &decision{} // control goes round a loop, and decides later
)

// decide walks forwards from a block to the arrivals; with a target, only their edges to it count.
// No block past the rank last is entered.
func (g *graph) decide(from, target *ssa.BasicBlock, last int, arrivals []*ssa.BasicBlock) *decision {
	if last-g.rank(from) > maxRegionBlocks {
		return anyOf(arrivals)
	}
	done := make([]*decision, last-g.rank(from)+1)
	var walk func(b *ssa.BasicBlock) *decision
	var follow func(b, succ *ssa.BasicBlock) *decision
	follow = func(b, succ *ssa.BasicBlock) *decision {
		switch {
		case succ == target:
			return g.arrivalFrom(b)
		case g.rank(succ) < g.rank(from) || g.rank(succ) > last:
			return elsewhere
		case g.rank(succ) <= g.rank(b):
			// Going round again ends, sooner or later, in the loop's own exit.
			if len(succ.Succs) == 2 && succ != b && g.rank(succ.Succs[1]) > g.blocks[succ.Index].loopEnd {
				return follow(succ, succ.Succs[1])
			}
			return nextTurn
		}
		return walk(succ)
	}
	walk = func(b *ssa.BasicBlock) *decision {
		d := &done[g.rank(b)-g.rank(from)]
		switch {
		case *d != nil:
		case len(b.Succs) == 1:
			*d = follow(b, b.Succs[0])
		case len(b.Succs) == 2:
			then, els := follow(b, b.Succs[0]), follow(b, b.Succs[1])
			if *d = then; then != els {
				*d = &decision{condition: g.blocks[b.Index].condition, then: then, els: els}
			}
		case target == nil && slices.Contains(arrivals, b):
			*d = &decision{via: b}
		default:
			*d = elsewhere
		}
		return *d
	}
	return walk(from)
}

// arrivalFrom gives one decision for each block, so that two ways that end alike compare equal.
func (g *graph) arrivalFrom(b *ssa.BasicBlock) *decision {
	state := &g.blocks[b.Index]
	if state.arrival == nil {
		state.arrival = &decision{via: b}
	}
	return state.arrival
}

func anyOf(blocks []*ssa.BasicBlock) *decision {
	if len(blocks) == 0 {
		return elsewhere
	}
	if len(blocks) == 1 {
		return &decision{via: blocks[0]}
	}
	half := len(blocks) / 2
	return &decision{condition: model.Either, then: anyOf(blocks[:half]), els: anyOf(blocks[half:])}
}

// choose returns the value that the decision picks, given the value by way of each block.
func (d *decision) choose(otherwise *model.Value, by func(*ssa.BasicBlock) *model.Value) *model.Value {
	asker := new(int)
	var choose func(d *decision) *model.Value
	choose = func(d *decision) *model.Value {
		switch {
		case d == elsewhere:
			return otherwise
		case d == nextTurn:
			return model.Nothing
		case d.via != nil:
			return by(d.via)
		case d.asker != asker:
			d.outcome = model.Bound(model.Choose(d.condition, choose(d.then), choose(d.els)))
			d.asker = asker
		}
		return d.outcome
	}
	return choose(d)
}

// waysInto decides among the forward edges into b, from its immediate dominator.
func (g *graph) waysInto(b *ssa.BasicBlock) *decision {
	state := &g.blocks[b.Index]
	if state.ways == nil {
		forward := slices.DeleteFunc(slices.Clone(b.Preds), func(pred *ssa.BasicBlock) bool {
			return g.rank(pred) == 0 || g.rank(pred) >= state.rank
		})
		last := 0
		for _, pred := range forward {
			last = max(last, g.rank(pred))
		}
		state.ways = g.decide(b.Idom(), b, last, forward)
	}
	return state.ways
}

// waysAround decides among the back edges of the loop that header starts.
func (g *graph) waysAround(header *ssa.BasicBlock) *decision {
	latches := slices.DeleteFunc(
		slices.Clone(header.Preds),
		func(pred *ssa.BasicBlock) bool { return g.rank(pred) < g.rank(header) },
	)
	return g.decide(header, header, g.blocks[header.Index].loopEnd, latches)
}

// guardOf returns conditions that hold whenever b runs.
func (g *graph) guardOf(b *ssa.BasicBlock) model.Guard {
	state := &g.blocks[b.Index]
	if !state.guarded && b.Idom() != nil {
		reached := g.waysInto(b).choose(model.False, func(*ssa.BasicBlock) *model.Value { return model.True })
		state.guard, state.guarded = trimGuard(conjoin(g.guardOf(b.Idom()), reached)), true
	}
	return state.guard
}

// conjoin adds a condition to a guard, split at its "and"s.
func conjoin(guard model.Guard, cond *model.Value) model.Guard {
	switch {
	case cond.IsConstant(), cond.Is(model.Either):
		return guard
	case cond.Kind == model.If && cond.Args[2].IsZero():
		return conjoin(conjoin(guard, cond.Args[0]), cond.Args[1])
	case cond.Kind == model.If && cond.Args[1].IsZero():
		return conjoin(conjoin(guard, model.Negate(cond.Args[0])), cond.Args[2])
	}
	return guard.And(cond)
}

// decisive are the marks of conditions that bear on whether a hit may be served.
const decisive = model.HasHit | model.Freshness | model.Visibility

// trimGuard drops the oldest conditions of a long guard, decisive ones last.
func trimGuard(guard model.Guard) model.Guard {
	for len(guard) > maxGuards {
		i := max(0, slices.IndexFunc(guard, func(cond *model.Value) bool { return !cond.Holds(decisive) }))
		guard = slices.Delete(slices.Clone(guard), i, i+1)
	}
	return guard
}
