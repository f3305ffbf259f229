package calls

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/trace"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// A query is one call to a database.
type query struct {
	accesses []term.Access
	// outputs name the columns of its rows, if it is SQL.
	outputs []string
	// inputs are the values that select what it returns.
	inputs []*term.Term
	handle *term.Term
	// unknown is the term that hides its table or columns, if one does.
	unknown *term.Term
}

// maxSQL is the most bytes of a statement that are read.
const maxSQL = 1 << 16

// spellSQL writes out a statement with all of its optional clauses. It also returns the statement without its
// comments, whose contents cannot change a row.
func spellSQL(t *term.Term) (text string, bare *term.Term) {
	var out strings.Builder
	var spell func(t *term.Term) *term.Term
	spell = func(t *term.Term) *term.Term {
		switch t.Kind {
		case term.Const:
			out.WriteString(t.Text)
			return t
		case term.Zero:
			return t
		case term.Concat, term.Choice, term.Repeat:
			return t.WithArgs(term.Map(t.Args, func(part *term.Term) *term.Term {
				if t.Kind == term.Choice {
					defer out.WriteByte(' ')
				}
				if out.Len() > maxSQL {
					return part
				}
				return spell(part)
			})...)
		}
		if so := out.String(); strings.LastIndex(so, "/*") > strings.LastIndex(so, "*/") || strings.LastIndex(so, "--") > strings.LastIndex(so, "\n") {
			return term.Empty
		}
		out.WriteString(sqltext.Hole)
		return t
	}
	bare = spell(t)
	return out.String(), bare
}

// addSQL adds a statement and its arguments.
func (q *query) addSQL(statement *term.Term, args []*term.Term) {
	for _, alternative := range statement.Alternatives() {
		text, bare := spellSQL(alternative)
		parsed := sqltext.Parse(text)
		if len(parsed.Outputs) > 0 {
			q.outputs = parsed.Outputs
		}
		first := len(q.accesses)
		for _, a := range parsed.Accesses {
			q.accesses = append(q.accesses, term.Access{Access: a})
			if a.Table == "" && a.Verb != sqltext.Define || a.Verb == sqltext.Update && a.Columns == nil {
				q.unknown = alternative
			}
		}
		bindComparisons(q.accesses[first:], parsed.Comparisons, args)
		if statement.Kind != term.Choice {
			statement = bare
		}
	}
	q.inputs = append(append(q.inputs, statement), args...)
}

func bindComparisons(accesses []term.Access, comparisons []sqltext.Comparison, args []*term.Term) {
	for _, c := range comparisons {
		i := max(0, slices.IndexFunc(accesses, func(a term.Access) bool { return a.Table == c.Table }))
		isKnown := c.Argument < len(args) && !slices.ContainsFunc(args[:c.Argument+1], func(t *term.Term) bool { return t.Kind == term.Splice })
		switch {
		case len(accesses) == 0 || !isKnown:
		case c.Sets:
			accesses[i].Sets = append(accesses[i].Sets, term.Binding{Column: c.Column, Value: args[c.Argument]})
		default:
			accesses[i].Filters = append(accesses[i].Filters, term.Binding{Column: c.Column, Value: args[c.Argument]})
		}
	}
}

func isSQL(t *term.Term) bool {
	return t.Type.IsText() && slices.ContainsFunc(t.Alternatives(), func(t *term.Term) bool {
		for t.Kind == term.Concat || t.Kind == term.Choice {
			t = t.Args[0]
		}
		return t.Kind == term.Const && sqltext.Starts(t.Text+" ")
	})
}

// RunsSQL reports whether a function of a database's client takes a statement.
func RunsSQL(callee *ir.Symbol) bool {
	i := slices.IndexFunc(callee.Params, func(name string) bool { return name == "query" || name == "sql" || name == "q" })
	return i >= 0 && callee.Type.Params[i].Kind == ir.String && catalog.IsDatabase(callee.Pkg)
}

// sqlCall models a call that is given SQL, whatever its client, and the calls of any client around it.
func (c *call) sqlCall() *term.Term {
	isClient := catalog.IsDatabase(c.Callee.Pkg)
	if isClient || c.isRepository() {
		if results := c.transactionCall(); results != nil {
			return results
		}
	} else if catalog.IsStandard(c.Callee.Pkg) && c.Callee.ID != "" || !slices.ContainsFunc(c.Signature.Results, isReplyOrError) {
		return nil
	}
	args, types := c.operands()
	if rows := c.rowsOf(c.arg(0)); rows != nil && isClient {
		return c.scan(rows, args)
	}
	q := &query{handle: c.arg(0)}
	at := slices.IndexFunc(args, func(arg *term.Term) bool {
		return isSQL(c.Freeze(arg)) || arg.Kind == term.Builder && arg.Type.IsText()
	})
	if at < 0 && RunsSQL(c.Callee) {
		at = slices.IndexFunc(types, func(t *ir.Type) bool { return t.Kind == ir.String })
	}
	switch {
	case at >= 0 && len(c.Signature.Results) > 0 && c.Signature.Results[0].IsText(): // it only rewrites the statement
		return c.results(func(i int, _ *ir.Type) *term.Term {
			return []*term.Term{args[at], args[len(args)-1], term.Nil}[min(i, 2)]
		})
	case at >= 0 && catalog.ClauseOf(c.Callee.Name) == catalog.SQLClause:
		return c.gives(c.extend(c.arg(0)))
	case at >= 0 && args[at].Kind == term.Builder:
		q = c.builtQuery(catalog.Squirrel, args[at], nil)
	case at >= 0:
		q.addSQL(c.Freeze(args[at]), c.values(args[at+1:]))
	case isClient && c.Callee.Method && strings.HasSuffix(c.Callee.Owner, "Stmt") && len(args) > 0:
		for _, step := range c.stepsOf(c.Args[0]) {
			q.addSQL(c.Freeze(step.Args[len(step.Args)-1]), c.values(args))
		}
	default:
		return nil
	}
	if len(q.accesses) == 0 && !isClient {
		return nil
	}
	if len(q.accesses) == 0 {
		q.accesses, q.unknown = []term.Access{{}}, term.Make(term.Tuple, nil, c.inputs(c.Args)...)
		if strings.Contains(c.Callee.Name, "Exec") {
			q.accesses[0].Verb = sqltext.Update
		}
	}
	return c.execute(q, args)
}

func isReplyOrError(t *ir.Type) bool {
	return t.IsError() || catalog.IsDatabase(ir.Unversioned(t.Pointee().Pkg))
}

// values flattens the arguments of a statement.
func (c *call) values(args []*term.Term) []*term.Term {
	var values []*term.Term
	for _, arg := range c.inputs(args) {
		values = append(values, elements(arg)...)
	}
	return values
}

// stepsOf returns those that a builder has taken, here or where it was made and kept in a field.
func (c *call) stepsOf(builder *term.Term) []*term.Term {
	builder = c.Content(builder)
	var kept []*term.Term
	if base := baseOf(builder); base.IsStep() || base.Kind == term.Global {
		for _, o := range c.Bind(base) {
			if o.Node == nil || o.Node.Callee() == nil || catalog.ClauseOf(o.Node.Callee().Name) == catalog.OtherClause {
				continue
			}
			for _, arg := range o.Node.Kids[1:] {
				if text, ok := wiring.Constant(c.Program().Argument(o, arg)); ok && arg.Type.IsText() {
					kept = append(kept, term.New(term.Term{Kind: term.Step, Text: o.Node.Callee().Name, Args: []*term.Term{term.Literal(text)}}))
				}
			}
		}
	}
	return append(kept, steps(builder)...)
}

func baseOf(builder *term.Term) *term.Term {
	for builder.Kind == term.Builder || builder.Kind == term.Copy {
		builder = builder.Args[0]
	}
	return builder
}

// transactionCall models the start and the end of a transaction, and a call that runs its callback in one.
func (c *call) transactionCall() *term.Term {
	switch name := c.Callee.Name; {
	case catalog.Begins[name] && !c.returnsNoData() || name == "Begin":
		c.Emit(trace.Event{Kind: trace.Begin})
		if session := c.arg(0); c.returnsNoData() && session.Kind == term.Object && catalog.IsDatabase(c.Callee.Pkg) { // as xorm's, it becomes the transaction
			c.Store(session, c.source(&term.Load{}, 0, session.Type, []*term.Term{term.Literal(Transaction)}))
		}
		return c.load(&term.Load{Handle: c.arg(0)}, []*term.Term{term.Literal(Transaction)})
	case catalog.Commits[name]:
		c.Emit(trace.Event{Kind: trace.Commit})
		return c.load(&term.Load{}, nil)
	case catalog.Transactions[name]:
		var results *term.Term
		c.transact(true, func() {
			for _, arg := range c.Args {
				if arg.Type.Kind == ir.Function {
					args := c.callbackArguments(arg.Type, nil)
					for i, t := range arg.Type.Params {
						if !t.IsContext() {
							args[i] = c.source(&term.Load{}, i, t, []*term.Term{term.Literal(Transaction)})
						}
					}
					results = c.fitted(c.Invoke(arg, args...))
				}
			}
		})
		return results
	}
	return nil
}

// Transaction is the text of the one argument of a Source that is a transaction.
const Transaction = "a transaction"

func (c *call) transact(inTransaction bool, run func()) {
	if inTransaction {
		c.Emit(trace.Event{Kind: trace.Begin})
		defer c.Emit(trace.Event{Kind: trace.Commit})
	}
	run()
}

// execute records a query's writes, fills the destinations among its arguments, and returns its results.
func (c *call) execute(q *query, args []*term.Term) *term.Term {
	q.handle = c.Freeze(baseOf(c.Content(q.handle)))
	// A connection that is looked up by a value, as by tenant, selects what the query returns.
	for _, picked := range q.handle.All(term.Elem) {
		q.inputs = append(q.inputs, picked.Args[1])
	}
	if picked := q.handle.Find(term.Source, func(t *term.Term) bool { return t.Load.State }); picked != nil {
		q.inputs = append(q.inputs, picked.Args[1])
	}
	isWrite := func(a term.Access) bool { return a.Verb != sqltext.Read }
	if slices.ContainsFunc(q.accesses, isWrite) {
		writes := slices.DeleteFunc(slices.Clone(q.accesses), func(a term.Access) bool { return !isWrite(a) })
		c.Emit(trace.Event{
			Kind: trace.Write, Accesses: writes, Handle: q.handle, Key: q.unknown, Reason: c.Callee.String(), Value: term.Make(term.Tuple, nil, q.inputs...),
		})
	}
	load := &term.Load{Order: c.Order(), Accesses: q.accesses, Handle: q.handle, Outputs: q.outputs}
	for _, a := range q.accesses {
		q.inputs = append(q.inputs, term.Literal(a.Table))
	}
	load.Err = c.source(load, errorIndex, ir.ErrorType, q.inputs)
	if slices.ContainsFunc(q.accesses, func(a term.Access) bool { return !isWrite(a) }) || len(q.outputs) > 0 {
		c.scan(c.source(load, 0, nil, q.inputs), args)
	}
	return c.load(load, q.inputs)
}

// rowsOf returns the query whose rows a term is, or nil.
func (c *call) rowsOf(t *term.Term) *term.Term {
	for _, alternative := range t.Alternatives() {
		if alternative.Kind == term.Source && len(alternative.Load.Accesses) > 0 {
			return t
		}
	}
	return nil
}

// scan reads rows into the pointers among the arguments: a column into each, or all into a struct or a list.
func (c *call) scan(rows *term.Term, args []*term.Term) *term.Term {
	for _, arg := range args {
		for i, into := range elements(c.spread(arg)) {
			if !isPointer(into) && into.Type.Kind != ir.Pointer || arg.Kind != term.List && c.isInput(into) {
				continue
			}
			c.Store(into, c.space.Distribute(rows, func(rows *term.Term) *term.Term {
				t := into.Type.Element()
				if rows.Kind == term.Source && arg.Kind == term.List && i < len(rows.Load.Outputs) && rows.Load.Outputs[i] != "" && t.Kind != ir.Slice {
					return c.column(rows, rows.Load.Outputs[i], into)
				}
				return rows.Typed(t)
			}))
		}
	}
	return c.results(func(_ int, t *ir.Type) *term.Term {
		return c.space.Distribute(rows, func(rows *term.Term) *term.Term {
			switch {
			case t.IsError() && rows.Kind == term.Source && rows.Load.Err != nil:
				return rows.Load.Err
			case t.Kind == ir.Bool, t.IsError():
				return c.arbitrary(t)
			}
			return rows.Typed(t)
		})
	})
}

// column returns what is scanned into a pointer. A column in a struct's field keeps that field's name and tags,
// wherever it is copied to.
func (c *call) column(rows *term.Term, name string, into *term.Term) *term.Term {
	var field *ir.Symbol
	if into.Kind == term.Addr {
		field, rows = into.Symbol, rows.Typed(into.Args[0].Type.Pointee())
		if sqltext.ColumnID(field.Name) == sqltext.ColumnID(name) {
			name = field.Name
		}
	}
	return term.Part(rows, name, into.Type.Element()).With(func(column *term.Term) { column.At, column.Symbol = c.At, field })
}

// spread returns a variadic argument's list.
func (c *call) spread(arg *term.Term) *term.Term {
	if arg.Type.Kind == ir.Slice {
		return c.Content(arg)
	}
	return arg
}

// isInput reports whether a pointer is to a scalar that is already set, and so an argument and no destination.
func (c *call) isInput(pointer *term.Term) bool {
	kind := pointer.Type.Element().Kind
	return (kind == ir.String || kind == ir.Number || kind == ir.Bool) && !c.Freeze(pointer).IsZero()
}
