package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// This file holds what is learnt about the whole package before any function is evaluated.

func instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if !yield(instr) {
					return
				}
			}
		}
	}
}

// assignedNames returns the variables that each call or type assertion is assigned to, by the position that
// SSA gives it. SSA itself keeps such names only at twice the cost.
func assignedNames(files []*ast.File) map[token.Pos][]string {
	names := map[token.Pos][]string{}
	record := func(value ast.Expr, targets []ast.Expr) {
		var pos token.Pos
		switch value := value.(type) {
		case *ast.CallExpr:
			pos = value.Lparen
		case *ast.TypeAssertExpr:
			pos = value.Lparen
		default:
			return
		}
		names[pos] = make([]string, len(targets))
		for i, target := range targets {
			if ident, ok := target.(*ast.Ident); ok && ident.Name != "_" {
				names[pos][i] = ident.Name
			}
		}
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			if assign, ok := node.(*ast.AssignStmt); ok && len(assign.Rhs) == 1 {
				record(assign.Rhs[0], assign.Lhs)
			} else if ok {
				for i, value := range assign.Rhs {
					record(value, assign.Lhs[i:i+1])
				}
			}
			return true
		})
	}
	return names
}

// constantVariables returns the package's string variables that start as a constant and are only ever read.
func (p *program) constantVariables() map[types.Object]*model.Value {
	constants := map[types.Object]*model.Value{}
	for _, init := range p.Info.InitOrder {
		if value := p.Info.Types[init.Rhs].Value; value != nil && value.Kind() == constant.String && constant.StringVal(value) != "" {
			constants[init.Lhs[0]] = model.Literal(constant.StringVal(value))
		}
	}
	var operands []*ssa.Value
	for _, fn := range p.functions {
		if len(constants) == 0 {
			break
		}
		for instr := range instructions(fn) {
			if _, isLoad := instr.(*ssa.UnOp); isLoad {
				continue
			}
			operands = instr.Operands(operands[:0])
			for _, operand := range operands {
				if global, ok := (*operand).(*ssa.Global); ok {
					delete(constants, global.Object())
				}
			}
		}
	}
	return constants
}

// constantFields adds the package's unexported string fields that are only ever set to one constant, such as
// a key prefix that a constructor fixes.
func (p *program) constantFields(constants map[types.Object]*model.Value) {
	varying := map[types.Object]bool{}
	for _, fn := range append([]*ssa.Function{p.ssa.Func("init")}, p.functions...) {
		for instr := range instructions(fn) {
			addr, ok := instr.(*ssa.FieldAddr)
			if !ok || structOf(addr.X.Type()) == nil {
				continue
			}
			field := structOf(addr.X.Type()).Field(addr.Field).Origin()
			if field.Exported() || p.Words.Marks(field.Name())&model.KeyLike == 0 || classOf(field.Type()) != model.Text {
				continue
			}
			for _, use := range *addr.Referrers() {
				if _, isLoad := use.(*ssa.UnOp); isLoad {
					continue
				}
				text := storedConstant(use)
				varying[field] = varying[field] || text == nil || constants[field] != nil && !constants[field].Is(text)
				constants[field] = text
			}
		}
	}
	maps.DeleteFunc(constants, func(object types.Object, _ *model.Value) bool { return varying[object] })
}

func storedConstant(instr ssa.Instruction) *model.Value {
	if store, ok := instr.(*ssa.Store); ok {
		if c, ok := store.Val.(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String && constant.StringVal(c.Value) != "" {
			return model.Literal(constant.StringVal(c.Value))
		}
	}
	return nil
}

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

func originOf(fn *ssa.Function) *ssa.Function {
	if origin := fn.Origin(); origin != nil {
		return origin
	}
	return fn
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

// shortLivedTypes returns the package's struct types whose every allocation is in view and dies with its
// call or its request's context.
func (p *program) shortLivedTypes() map[*types.TypeName]bool {
	short := map[*types.TypeName]bool{}
	callers := map[*ssa.Function][]ssa.Value{}
	inContext := map[*types.TypeName]bool{}
	var allocations []*ssa.Alloc
	for _, fn := range append([]*ssa.Function{p.ssa.Func("init")}, p.functions...) {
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
			return callee == nil || !putsInContext(use) && (callee.Signature.Recv() == nil || use.Call.Args[0] != v || loopsForever(callee))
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
