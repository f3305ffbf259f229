package flow

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// nameResults adds what a function's name and directives say of its first result.
func (f *frame) nameResults(in *invocation, results *model.Value) *model.Value {
	first := result(results, 0)
	named := first
	const telling = model.Scope | model.Freshness | model.Checksum | model.Visibility
	if marks := f.words.Marks(in.Name) & telling; marks != 0 && isAtom(first) && first.Kind != model.Hit {
		named = first.Named(first.Label, marks)
	}
	if marks := f.declared(in.object); marks != 0 {
		named = declare(named, marks)
	}
	f.noteFetch(named)
	if named == first {
		return results
	}
	if results.Kind != model.Tuple {
		return named
	}
	return tuple(slices.Replace(slices.Clone(results.Args), 0, 1, named)...)
}

// declare puts a directive's marks on each part of a key, where they outlast further concatenation.
func declare(key *model.Value, marks model.Marks) *model.Value {
	if key.Kind != model.Concat {
		return key.Named(key.Label, marks)
	}
	parts := make([]*model.Value, len(key.Args))
	for i, part := range key.Args {
		parts[i] = declare(part, marks)
	}
	return key.WithArgs(parts...)
}

// label gives a call's results the names of the variables that they are assigned to.
func (f *frame) label(results *model.Value, pos token.Pos) *model.Value {
	names := f.labels[pos]
	if len(names) == 1 {
		return f.named(results, names[0])
	}
	if results.Kind != model.Tuple || len(names) != len(results.Args) {
		return results
	}
	named := make([]*model.Value, len(names))
	for i, name := range names {
		named[i] = f.named(results.Args[i], name)
	}
	return tuple(named...)
}

func (f *frame) named(v *model.Value, name string) *model.Value {
	if name == "" || !isAtom(v) && !isPlainChoice(v) || v.Type.Class == model.ErrorClass || v.Kind == model.Param {
		return v
	}
	marks := f.words.Marks(name)
	if marks&model.KeyLike != 0 {
		name = v.Label // "key" says less than where it came from
	}
	marks &= model.Meaning
	if v.Type.Class != model.Text {
		marks &^= model.Secret
	}
	return v.Named(name, marks)
}

// isAtom reports whether v has no parts that a name would hide.
func isAtom(v *model.Value) bool {
	switch v.Kind {
	case model.Param,
		model.Context,
		model.Random,
		model.Field,
		model.Elem,
		model.Deref,
		model.Call,
		model.Source,
		model.Pending,
		model.Hit:
		return !v.Is(model.Either)
	}
	return false
}

// isPlainChoice reports whether v picks between texts that spell no word, and so reads best by its name.
func isPlainChoice(v *model.Value) bool {
	return v.Kind == model.If && v.Type.Class == model.Text && v.Size() < plainSize*4 &&
		!slices.ContainsFunc(
			v.Alternatives(),
			func(v *model.Value) bool { return v.Kind == model.Concat || v.Kind == model.Const && v.Text != "" },
		)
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
