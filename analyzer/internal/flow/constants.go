package flow

import (
	"go/constant"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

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
	for _, fn := range slices.Concat(p.inits, p.functions) {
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
		if c, ok := store.Val.(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String &&
			constant.StringVal(c.Value) != "" {
			return model.Literal(constant.StringVal(c.Value))
		}
	}
	return nil
}
