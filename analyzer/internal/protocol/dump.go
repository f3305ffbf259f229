package protocol

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/trace"
)

var eventNames = strings.Fields("- get set evict flush touch expire write begin commit announce call mutate use read-as hook gap")

// Dump spells out a function's summary and its events, for those who work on the analysis.
func (f *Function) Dump() string {
	var b strings.Builder
	s := f.Summary
	fmt.Fprintf(&b, "%s: open=%t keys=%b picks=%b writes=%t\n", f.Func.Symbol.ID, s.Open, s.Keys, s.Picks, s.Writes)
	for _, e := range f.Events {
		fmt.Fprintf(&b, "  line %d: %s %s", e.At.In(0).Position().Line, eventNames[e.Kind], e.Reason)
		if i := slices.IndexFunc(f.Ops, func(op *Op) bool { return op.Event == e }); i >= 0 {
			op := f.Ops[i]
			fmt.Fprintf(&b, " %q in %s, which is %s", op.Shape, f.Space.Dump(op.Store.Term), op.Store.Objects[0].Path)
			if op.Kind == trace.Get {
				fmt.Fprintf(&b, "\n    fills: %d; served: %s", len(op.Fills), f.Space.DumpCond(op.Served))
			}
		}
		for _, a := range e.Accesses {
			fmt.Fprintf(&b, " %s%v", a.Table, a.Columns)
		}
		if e.Callee != nil {
			b.WriteString(e.Callee.Symbol.ID)
		} else if e.Value != nil {
			fmt.Fprintf(&b, "\n    value: %s", f.Space.Dump(e.Value))
		}
		fmt.Fprintf(&b, "\n    when: %s\n", f.Space.DumpCond(e.When))
	}
	for _, result := range f.Results {
		fmt.Fprintf(&b, "  result: %s\n", f.Space.Dump(result))
	}
	return b.String()
}
