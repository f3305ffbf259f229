package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// mapUse says how a package uses a map that a field or a package-level variable holds.
type mapUse uint8

const (
	mapRead mapUse = 1 << iota
	mapWritten
	mapNested // its values are maps that are written in place

	mapReadAndWritten = mapRead | mapWritten
)

// helperDepth is how far below one function a map's read and its write may lie.
const helperDepth = 2

// mapUses returns the maps that some function both reads and writes. Only these can turn out to be caches
// without being named so.
func (p *program) mapUses() map[types.Object]mapUse {
	type mapSet = map[types.Object]mapUse
	own, calls := map[*ssa.Function]mapSet{}, map[*ssa.Function][]*ssa.Function{}
	for _, fn := range p.functions {
		calls[fn] = slices.Clone(fn.AnonFuncs)
		for instr := range instructions(fn) {
			if call, ok := instr.(ssa.CallInstruction); ok {
				if callee := call.Common().StaticCallee(); callee != nil && originOf(callee).Pkg == p.ssa {
					calls[fn] = append(calls[fn], originOf(callee))
				}
			} else if holder, use := usedMap(instr); holder != nil {
				if own[fn] == nil {
					own[fn] = mapSet{}
				}
				own[fn][holder] |= use
			}
		}
	}
	uses := mapSet{}
	if len(own) == 0 {
		return uses
	}
	for _, fn := range p.functions {
		reached, seen, layer := mapSet{}, map[*ssa.Function]bool{}, []*ssa.Function{fn}
		for range helperDepth + 1 {
			var next []*ssa.Function
			for _, callee := range layer {
				if seen[callee] {
					continue
				}
				seen[callee] = true
				next = append(next, calls[callee]...)
				for holder, use := range own[callee] {
					reached[holder] |= use
				}
			}
			layer = next
		}
		for holder, use := range reached {
			if use&mapReadAndWritten != mapReadAndWritten {
				use &= mapNested
			}
			uses[holder] |= use
		}
	}
	return uses
}

func usedMap(instr ssa.Instruction) (types.Object, mapUse) {
	switch instr := instr.(type) {
	case *ssa.Lookup:
		holder, _ := mapHolder(instr.X)
		return holder, mapRead
	case *ssa.MapUpdate:
		holder, nested := mapHolder(instr.Map)
		return holder, mapWritten | nested
	}
	return nil, 0
}

func mapHolder(m ssa.Value) (types.Object, mapUse) {
	switch m := m.(type) {
	case *ssa.Lookup:
		holder, _ := mapHolder(m.X)
		return holder, mapNested
	case *ssa.UnOp:
		switch addr := m.X.(type) {
		case *ssa.Global:
			return addr.Object(), 0
		case *ssa.FieldAddr:
			if fields := structOf(addr.X.Type()); fields != nil {
				return fields.Field(addr.Field).Origin(), 0
			}
		}
	}
	return nil, 0
}
