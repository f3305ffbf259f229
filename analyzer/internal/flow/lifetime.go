package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// shortLivedTypes returns the package's struct types whose every allocation is in view and dies with its
// call or its request's context.
func (p *program) shortLivedTypes() map[*types.TypeName]bool {
	short := map[*types.TypeName]bool{}
	callers := map[*ssa.Function][]ssa.Value{}
	inContext := map[*types.TypeName]bool{}
	var allocations []*ssa.Alloc
	for _, fn := range slices.Concat(p.inits, p.functions) {
		for instr := range instructions(fn) {
			switch instr := instr.(type) {
			case *ssa.Alloc:
				allocations = append(allocations, instr)
			case *ssa.MakeInterface:
				if named := namedOf(instr.X.Type()); named != nil && slices.ContainsFunc(*instr.Referrers(), putsInContext) {
					inContext[named.Obj()] = true
				}
			case *ssa.Call:
				if callee := instr.Call.StaticCallee(); callee != nil && originOf(callee).Pkg == p.ssa {
					callers[originOf(callee)] = append(callers[originOf(callee)], instr)
				}
			}
		}
	}
	for _, alloc := range allocations {
		named, ok := types.Unalias(deref(alloc.Type())).(*types.Named)
		if !ok || named.Obj().Pkg() != p.Package || named.Obj().Exported() && !inContext[named.Obj()] || structOf(named) == nil {
			continue
		}
		if dies, seen := short[named.Obj()]; dies || !seen {
			short[named.Obj()] = diesYoung(alloc, callers, helperDepth+1, inContext[named.Obj()])
		}
	}
	return short
}

func putsInContext(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok {
		return false
	}
	callee := declaredFunc(call.Call.Value)
	return callee != nil && callee.Name() == "WithValue" && callee.Pkg().Path() == "context"
}

// diesYoung follows one allocation. An exported constructor may have callers out of view, but not those
// of a type that its package keeps in a request's context.
func diesYoung(v ssa.Value, callers map[*ssa.Function][]ssa.Value, depth int, perRequest bool) bool {
	name := topLevel(v.Parent()).Name()
	if depth == 0 || v.Parent().Parent() == nil && (name == "main" || name == "init") {
		return false
	}
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.FieldAddr, *ssa.BinOp:
			return false
		case *ssa.Store:
			return use.Val == v
		case *ssa.MakeInterface:
			return !diesYoung(use, callers, depth, perRequest)
		case *ssa.Return:
			results := callers[v.Parent()]
			return len(results) == 0 || token.IsExported(name) && !perRequest || len(use.Results) > 1 ||
				slices.ContainsFunc(results, func(result ssa.Value) bool { return !diesYoung(result, callers, depth-1, perRequest) })
		case *ssa.Call:
			callee := use.Call.StaticCallee()
			return callee == nil ||
				!putsInContext(use) && (callee.Signature.Recv() == nil || use.Call.Args[0] != v || loopsForever(callee))
		}
		return true
	})
}

// loopsForever guesses at a method that serves for the life of the process.
func loopsForever(fn *ssa.Function) bool {
	for instr := range instructions(fn) {
		if _, waits := instr.(*ssa.Select); waits {
			return true
		}
	}
	return false
}
