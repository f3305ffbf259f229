package calls

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
)

// MayEmit reports whether a node can give an event on a store, a write to a source or a step of a transaction.
// It errs towards yes: a function is only evaluated if it reaches such a node.
func (ms *Models) MayEmit(f *ir.Func, n *ir.Node) bool {
	switch n.Op {
	case ir.Const:
		return n.Type.Kind == ir.String && sqltext.Starts(n.Text()) && slices.ContainsFunc(sqltext.Parse(n.Text()+" SET").Accesses, func(a sqltext.Access) bool {
			return a.Verb != sqltext.Read
		})
	case ir.Call:
		if callee := n.Callee(); callee != nil && ms.callMayEmit(f, n, callee) {
			return true
		}
	case ir.Index, ir.Builtin, ir.Assign:
	default:
		return false
	}
	return slices.ContainsFunc(ms.wiring.MapsOf(f, n), ms.MayBeStore)
}

func (ms *Models) callMayEmit(f *ir.Func, n *ir.Node, callee *ir.Symbol) bool {
	known, receiver := ms.of(callee), n.Receiver()
	switch {
	case known.store != nil, isRuntime(callee), receiver != nil && catalog.IsStoreType(receiver.Type) && len(n.Kids) > 1:
		return true
	case known.database != nil || catalog.IsDatabase(callee.Pkg):
		return catalog.Begins[callee.Name] || catalog.Commits[callee.Name] || catalog.Transactions[callee.Name] || mayWrite(known.database, n, callee)
	case receiver == nil || ms.wiring.Func(callee) != nil:
		return false
	case callee.Abstract && ms.wiring.Owns(receiver.Type):
		isForeign := func(t *ir.Type) bool {
			method, ok := ms.wiring.Dispatch(t, callee)
			return ok && !method.Symbol.Abstract && ms.wiring.Func(method.Symbol) == nil
		}
		isReal := func(t *ir.Type) bool { return !ms.wiring.Decorates(t, receiver.Type) }
		implementers := ms.wiring.Implementers(receiver.Type)
		if slices.ContainsFunc(implementers, isForeign) {
			return true
		} else if slices.ContainsFunc(implementers, isReal) {
			return false
		}
		if _, writes := naming.WriteVerb(callee.Name); writes || catalog.Commits[callee.Name] || naming.RunsTransaction(callee.Name) {
			return true
		}
	}
	return ms.StoreVerb(callee, holderName(f, receiver), receiver.Symbol).Action != 0
}

func holderName(f *ir.Func, n *ir.Node) string {
	for n.Op == ir.Addr || n.Op == ir.Deref {
		n = n.Kids[0]
	}
	if n.Op == ir.Field || n.Op == ir.Global {
		return n.Symbol.Name
	}
	if n.Op == ir.Local {
		return f.Vars[n.Index].Name
	}
	return ""
}

func mayWrite(db *catalog.Database, n *ir.Node, callee *ir.Symbol) bool {
	builder := callee.Owner
	if db == catalog.Ent {
		_, builder = catalog.EntBuilder(builder)
	}
	if db != nil && db.Terminal(callee.Name) && slices.ContainsFunc(db.Verbs(builder, callee.Name), func(v sqltext.Verb) bool { return v != sqltext.Read }) {
		return true
	}
	isConstant := slices.ContainsFunc(n.Kids[1:], func(arg *ir.Node) bool { return arg.Op == ir.Const && arg.Type.Kind == ir.String })
	return (callee.Name == "Exec" || callee.Name == "ExecContext") && !isConstant || callee.Name == "ToSql" && builder != "SelectBuilder"
}

// MayAnnounce reports whether a node sends a message.
func (ms *Models) MayAnnounce(n *ir.Node) bool {
	callee := n.Callee()
	return n.Op == ir.Send || callee != nil && ms.wiring.Func(callee) == nil && !catalog.OnlyReports(callee.Pkg) && naming.Announces(callee.Name)
}
