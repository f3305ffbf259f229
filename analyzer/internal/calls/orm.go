package calls

import (
	"reflect"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// isEnt reports whether a function lies in code that ent generated.
func (ms *Models) isEnt(callee *ir.Symbol) bool {
	owner := ms.wiring.Owner(callee)
	if owner == nil || callee.Abstract {
		return false
	}
	unit := ms.wiring.Unit(owner.Type.Pkg)
	return unit != nil && slices.Contains(unit.Imports, catalog.EntPackage)
}

// builderCall models a step of a query's builder, or the call that runs it.
func (c *call) builderCall(db *catalog.Database) *term.Term {
	if results := c.transactionCall(); results != nil {
		return results
	}
	args, _ := c.operands()
	switch {
	case c.rowsOf(c.arg(0)) != nil && c.Callee.Method && !c.returnsBuilder(db):
		return nil
	case db.Terminal(c.Callee.Name) && c.Callee.Method:
		return c.terminal(db, args)
	case c.Callee.Name == "ToSql" || c.Callee.Name == "MustSql":
		return c.gives(c.Content(c.Args[0]).With(func(t *term.Term) { t.Name = c.Callee.Owner }))
	case !c.returnsBuilder(db):
		return nil
	}
	base, t := term.Nil, c.Signature.Results[0]
	if c.Callee.Method {
		base = c.Args[0]
	}
	base = c.applyScopes(base, args)
	extended := c.space.Distribute(c.Content(base), c.extend).Typed(t)
	switch {
	case !db.InPlace:
		return c.gives(extended)
	case base.Kind == term.Object && base.Type.ID == t.ID:
		c.Store(base, extended)
		return base
	}
	return c.gives(c.New(extended, t))
}

// returnsBuilder reports whether the call's result is another of its client's builders.
func (c *call) returnsBuilder(db *catalog.Database) bool {
	if len(c.Signature.Results) != 1 {
		return false
	}
	t := c.Signature.Results[0].Pointee()
	if _, builder := catalog.EntBuilder(t.Name); db == catalog.Ent {
		return builder != ""
	}
	return ir.Unversioned(t.Pkg) == c.Callee.Pkg && (t.Kind == ir.Struct || t.Kind == ir.Interface) && (c.Callee.Method || db == catalog.Squirrel)
}

// applyScopes runs the functions that take a builder and add to it.
func (c *call) applyScopes(builder *term.Term, args []*term.Term) *term.Term {
	for _, arg := range args {
		for _, scope := range elements(arg) {
			if t := scope.Type; t.Kind == ir.Function && len(t.Params) == 1 && len(t.Results) == 1 && t.Params[0].ID == builder.Type.ID &&
				catalog.ClauseOf(c.Callee.Name) != catalog.JoinClause {
				builder = c.Invoke(scope, builder)
			}
		}
	}
	return builder
}

func (c *call) terminal(db *catalog.Database, args []*term.Term) *term.Term {
	q := c.builtQuery(db, c.Args[0], args)
	destinations := args
	for _, step := range c.stepsOf(c.Args[0]) {
		if db == catalog.Bun && step.Text == "Model" && (len(args) == 0 || args[0].IsZero()) {
			destinations = step.Args
		}
	}
	if db == catalog.GORM && len(args) > 1 && c.Callee.Name != "Pluck" || db == catalog.Mongo {
		destinations = args[:min(1, len(args))] // the rest are conditions
	}
	if db == catalog.Mongo {
		destinations = nil
	}
	results := c.execute(q, destinations)
	if session := c.Args[0]; db == catalog.Xorm && session.Kind == term.Object { // it forgets its clauses once they have run
		c.Store(session, baseOf(c.Content(session)))
	}
	if db != catalog.GORM {
		return results
	}
	c.runHooks(q, args)
	if t := results.Type; t.Pointee().Name == "DB" && results.Kind == term.Source {
		return term.Replace(results, term.FieldEntry(&ir.Symbol{Name: "Error", Type: ir.ErrorType}, results.Load.Err))
	}
	return results
}

func (c *call) runHooks(q *query, args []*term.Term) {
	model := c.modelOf(c.stepsOf(c.Args[0]), args)
	if model == nil || strings.HasPrefix(c.Callee.Name, "UpdateColumn") {
		return
	}
	var done []string
	for _, a := range q.accesses {
		for _, hook := range catalog.Hooks[a.Verb] {
			if !slices.Contains(done, hook) {
				done = append(done, hook)
				c.Method(model, hook, c.arbitrary(c.Args[0].Type))
			}
		}
	}
}

// modelOf returns the value whose type tells the table, or nil.
func (c *call) modelOf(taken, args []*term.Term) *term.Term {
	var candidates []*term.Term
	for _, step := range taken {
		if clause := catalog.ClauseOf(step.Text); clause == catalog.ModelClause || clause == catalog.TableClause {
			candidates = append(candidates, step.Args...)
		}
	}
	for _, arg := range args {
		candidates = append(candidates, elements(arg)...)
	}
	for _, candidate := range candidates {
		for _, alternative := range candidate.Alternatives() {
			if record := alternative.Type.Record(); record != nil && record.Name != "" && !catalog.IsStandard(record.Pkg) || record != nil && c.Program().Owns(record) {
				return alternative
			}
		}
	}
	return nil
}

// A builtQuery gathers a builder's clauses.
type builtQuery struct {
	query
	*call
	main term.Access
	// mentioned are the columns in its conditions, and listed those that it selects or sets.
	mentioned, listed []string
	// listsAll is set if the selected or set columns are not all known.
	listsAll, upserts bool
	model             *ir.Type
}

func (c *call) builtQuery(db *catalog.Database, builder *term.Term, args []*term.Term) *query {
	b := &builtQuery{call: c, query: query{handle: builder}}
	taken, kind := c.stepsOf(builder), c.Callee.Owner
	if builder.Type.IsText() {
		kind = builder.Name
	}
	if db == catalog.Ent {
		var entity string
		entity, kind = catalog.EntBuilder(kind)
		b.main.Table = tableOf(entity)
	} else if model := c.modelOf(taken, args); model != nil && db != catalog.Mongo && db != catalog.Squirrel {
		b.model, b.main.Table = model.Type.Record(), c.tableOfType(model.Type.Record())
	}
	verbs := db.Verbs(kind, c.Callee.Name)
	for _, step := range taken {
		b.addStep(db, step)
	}
	if values := c.values(args); isSQL(b.first(values)) {
		b.addSQL(values[0], values[1:])
	} else if !builder.Type.IsText() {
		b.addArguments(db, verbs, args)
	}
	b.query.inputs = append(b.query.inputs, conditionsOf(c.Content(builder))...)
	if b.main.Table == "" && len(b.accesses) > 0 || slices.ContainsFunc(taken, isSQLStep) || len(b.accesses) > 0 && c.Callee.Name == "Exec" && db == catalog.GORM {
		return &b.query
	}
	if b.upserts && slices.Equal(verbs, []sqltext.Verb{sqltext.Insert}) {
		verbs, b.listsAll = []sqltext.Verb{sqltext.Insert, sqltext.Update}, true
	}
	if b.main.Table == "" || b.listsAll && slices.Contains(verbs, sqltext.Update) {
		b.unknown = term.Make(term.Tuple, nil, append(c.inputs(args), b.unknownParts(taken, builder)...)...)
	}
	for _, verb := range slices.Backward(verbs) {
		a := b.main
		a.Verb, a.Aggregates = verb, strings.Contains(c.Callee.Name, "Count") || strings.Contains(c.Callee.Name, "Exist") || strings.HasPrefix(c.Callee.Name, "Sum")
		switch {
		case a.Aggregates:
			a.Columns = append([]string{}, b.mentioned...)
		case b.listsAll || len(b.listed) == 0:
		case verb == sqltext.Read:
			a.Columns = slices.Concat(b.listed, b.mentioned)
		case verb == sqltext.Update:
			a.Columns = b.listed
		}
		a.Compared = b.mentioned
		b.accesses = slices.Insert(b.accesses, 0, a)
	}
	return &b.query
}

func isSQLStep(step *term.Term) bool { return catalog.ClauseOf(step.Text) == catalog.SQLClause }

// conditionsOf returns the choices that decide which steps a builder takes, without those steps' arguments.
func conditionsOf(builder *term.Term) []*term.Term {
	var choices []*term.Term
	for i := 1; builder.Kind == term.Builder && i < len(builder.Args); i++ {
		if optional := builder.Args[i]; optional.Kind == term.Choice && slices.ContainsFunc(steps(optional), selects) {
			blanks := make([]*term.Term, len(optional.Args))
			for j := range blanks {
				blanks[j] = term.Integer(j)
			}
			choices = append(choices, optional.WithArgs(blanks...))
		}
	}
	return choices
}

func selects(step *term.Term) bool { return catalog.ClauseOf(step.Text) != catalog.ConnectionClause }

// unknownParts returns the terms from which a caller may tell the table or the columns.
func (b *builtQuery) unknownParts(taken []*term.Term, builder *term.Term) []*term.Term {
	parts := []*term.Term{baseOf(b.Content(builder))}
	if b.main.Table != "" || parts[0].Kind != term.Param {
		parts = nil
	}
	for _, step := range taken {
		if clause := catalog.ClauseOf(step.Text); clause != catalog.WhereClause && clause != catalog.OtherClause {
			parts = append(parts, b.call.inputs(step.Args)...)
		}
	}
	return parts
}

func tableOf(typeName string) string {
	name := sqltext.Snake(typeName)
	switch {
	case name == "":
		return ""
	case strings.HasSuffix(name, "s"):
		return strings.TrimSuffix(name+"es", "ses") + "s"
	case len(name) > 1 && strings.HasSuffix(name, "y") && !strings.ContainsAny(name[len(name)-2:], "aeou"):
		return name[:len(name)-1] + "ies"
	}
	return name + "s"
}

func (c *call) tableOfType(record *ir.Type) string {
	if name := c.Method(term.Make(term.Unknown, record), "TableName"); name != nil {
		if text, ok := name.ConstantText(); ok && text != "" {
			return text
		}
	}
	for _, field := range c.Program().Fields(record) {
		for option := range strings.SplitSeq(reflect.StructTag(field.Tag).Get("bun"), ",") {
			if name, ok := strings.CutPrefix(option, "table:"); ok {
				return name
			}
		}
	}
	return tableOf(record.Name)
}

// fragment puts bun's identifiers in place of their placeholders, and returns the text and the remaining arguments.
func (b *builtQuery) fragment(values []*term.Term) (*term.Term, []*term.Term) {
	if len(values) == 0 || values[0].Kind != term.Const {
		return b.first(values), values[min(1, len(values)):]
	}
	pieces := strings.Split(values[0].Text, "?")
	text, rest := term.Literal(pieces[0]), []*term.Term{}
	for i, piece := range pieces[1:] {
		if value := b.first(values[min(i+1, len(values)):]); value.Type.Name == "Ident" || value.Type.Name == "Name" {
			text = term.Concatenate(text, value.Typed(ir.StringType), term.Literal(piece))
		} else {
			text, rest = term.Concatenate(text, term.Literal("?"+piece)), append(rest, value)
		}
	}
	return text, rest
}

func (*builtQuery) first(values []*term.Term) *term.Term {
	if len(values) == 0 {
		return term.Nil
	}
	return values[0]
}

func (b *builtQuery) addStep(db *catalog.Database, step *term.Term) {
	clause, values := catalog.ClauseOf(step.Text), b.values(step.Args)
	text, rest := b.fragment(values)
	switch {
	case clause == catalog.ConnectionClause, clause == catalog.ModelClause:
		return
	case db == catalog.Ent:
		b.addEntStep(step, values)
	case clause == catalog.SQLClause:
		b.addSQL(text, rest)
		return
	case clause == catalog.TableClause, db == catalog.Squirrel && (step.Text == "Update" || step.Text == "Delete" || step.Text == "Insert"):
		if spelled, _ := spellSQL(text); text.Type.IsText() {
			if tables := sqltext.Parse("FROM " + spelled).Accesses; len(tables) > 0 {
				b.main.Table = tables[0].Table
			}
		}
	case clause == catalog.JoinClause:
		b.addJoin(text, values)
	case clause == catalog.ColumnsClause:
		b.addColumns(values)
	case clause == catalog.SetClause && db != catalog.GORM:
		b.addAssignments(text, rest)
	case clause == catalog.WhereClause:
		b.addCondition(text, rest)
	case clause == catalog.UpsertClause:
		spelled, _ := spellSQL(text)
		b.upserts = b.upserts || text.Type.Name == "OnConflict" && text.Entry("DoNothing") == nil || strings.Contains(strings.ToUpper(spelled), "UPDATE")
	}
	b.query.inputs = append(b.query.inputs, values...)
}

// addEntStep reads the column or the edge from the name of a generated method.
func (b *builtQuery) addEntStep(step *term.Term, values []*term.Term) {
	for _, prefix := range []string{"SetNillable", "Set", "Append", "Add", "Clear", "Remove"} {
		if column, ok := strings.CutPrefix(step.Text, prefix); ok {
			b.listed = append(b.listed, sqltext.Snake(column))
			b.main.Sets = append(b.main.Sets, term.Binding{Column: sqltext.Snake(column), Value: b.first(values)})
			return
		}
	}
	if edge, ok := strings.CutPrefix(step.Text, "With"); ok {
		entity, _ := catalog.EntBuilder(step.Symbol.Owner)
		edges := &ir.Type{Decl: strings.TrimSuffix(step.Symbol.OwnerID(), step.Symbol.Owner) + entity + "Edges"}
		if field := b.Program().Decl(edges).Field(edge); field != nil && field.Type.Record() != nil {
			b.joinField(field, tableOf(field.Type.Record().Name))
		}
	}
	if strings.HasSuffix(step.Text, "OneID") {
		b.filter("id", b.first(values))
	}
	for _, value := range values {
		value.Find(term.Call, func(predicate *term.Term) bool {
			if predicate.Symbol != nil && len(predicate.Args) == 1 && step.Text == "Where" {
				b.filter(sqltext.Snake(strings.TrimSuffix(predicate.Symbol.Name, "EQ")), predicate.Args[0])
			}
			return false
		})
	}
}

func (b *builtQuery) filter(column string, value *term.Term) {
	b.mentioned, b.main.Filters = append(b.mentioned, column), append(b.main.Filters, term.Binding{Column: column, Value: value})
}

func (b *builtQuery) joinField(field *ir.Symbol, table string) {
	b.accesses = append(b.accesses, term.Access{Access: sqltext.Access{Table: table}, Field: field.Name, Many: field.Type.Kind == ir.Slice})
}

func (b *builtQuery) addJoin(text *term.Term, values []*term.Term) {
	owner, found := b.model, false
	for name := range strings.SplitSeq(text.Text, ".") {
		if owner == nil || text.Kind != term.Const {
			break
		}
		field := b.Program().Decl(owner).Field(name)
		if found = field != nil && field.Type.Record() != nil; !found {
			break
		}
		owner = field.Type.Record()
		b.joinField(field, b.tableOfType(owner))
	}
	if found {
		return
	}
	if len(values) > 2 && !strings.Contains(text.Text, " ") && values[1].Type.IsText() { // xorm's ("LEFT", table, condition)
		text = values[1]
	}
	spelled, _ := spellSQL(text)
	if !strings.Contains(strings.ToUpper(spelled), "JOIN ") {
		spelled = "JOIN " + spelled
	}
	for _, a := range sqltext.Parse(spelled).Accesses {
		// Only what is selected from a joined table is read beside its condition, and a model takes none of it.
		if a.Compared = a.Columns; b.model == nil {
			a.Columns = nil
		}
		b.accesses = append(b.accesses, term.Access{Access: a})
	}
}

func (b *builtQuery) addColumns(values []*term.Term) {
	for _, value := range values {
		spelled, _ := spellSQL(value)
		names := sqltext.Names(spelled)
		b.listed, b.listsAll = append(b.listed, names...), b.listsAll || names == nil
	}
}

// addAssignments reads "column", "column = ?", or a map or struct of columns.
func (b *builtQuery) addAssignments(what *term.Term, values []*term.Term) {
	switch {
	case what.Kind == term.Choice:
		for _, alternative := range what.Args {
			b.addAssignments(alternative, values)
		}
	case what.Type.IsText():
		spelled, _ := spellSQL(what)
		column, _, _ := strings.Cut(spelled, "=")
		names := sqltext.Names(column)
		b.listed, b.listsAll = append(b.listed, names...), b.listsAll || names == nil
		if len(names) == 1 {
			b.main.Sets = append(b.main.Sets, term.Binding{Column: names[0], Value: b.first(values)})
		}
	default:
		fields, known := documentFields(what)
		for _, field := range fields {
			if !strings.HasPrefix(field.Column, "$") {
				b.listed, b.main.Sets = append(b.listed, field.Column), append(b.main.Sets, field)
			} else if field.Column != "$setOnInsert" {
				b.addAssignments(field.Value, nil)
			}
		}
		b.listsAll = b.listsAll || !known
	}
}

// documentFields returns the columns that a map, a struct or a BSON document has, and whether those are all.
func documentFields(document *term.Term) (fields []term.Binding, known bool) {
	switch document.Kind {
	case term.Zero:
		return nil, true
	case term.Record:
		if key, value := document.Entry("Key"), document.Entry("Value"); key != nil && value != nil && document.Type.Name == "E" {
			return []term.Binding{{Column: key.Args[0].Text, Value: value.Args[0]}}, key.Args[0].Kind == term.Const
		}
		known = document.Args[0].IsZero()
		for _, entry := range document.Args[1:] {
			column, _, _ := strings.Cut(entry.Text, ".")
			known = known && (len(entry.Args) == 1 || entry.Args[1].Kind == term.Const)
			fields = append(fields, term.Binding{Column: sqltext.Snake(column), Value: entry.Args[0]})
		}
		return fields, known
	case term.List, term.Splice, term.Choice:
		known = true
		for _, part := range document.Args {
			more, ok := documentFields(part)
			fields, known = append(fields, more...), known && ok
		}
	}
	return fields, known
}

func (b *builtQuery) addCondition(condition *term.Term, values []*term.Term) {
	if !condition.Type.IsText() {
		fields, _ := documentFields(condition)
		for _, field := range fields {
			b.filter(field.Column, field.Value)
		}
		return
	}
	spelled, _ := spellSQL(condition)
	parsed, main := sqltext.Parse(spelled), []term.Access{b.main}
	bindComparisons(main, parsed.Comparisons, values)
	b.main, b.mentioned = main[0], append(b.mentioned, sqltext.Names(strings.ReplaceAll(spelled, sqltext.Hole, "?"))...)
	for _, a := range parsed.Accesses {
		b.accesses = append(b.accesses, term.Access{Access: a})
	}
}

// addArguments reads those of the call that runs the query.
func (b *builtQuery) addArguments(db *catalog.Database, verbs []sqltext.Verb, args []*term.Term) {
	values := b.values(args)
	updates, inserts := slices.Contains(verbs, sqltext.Update), slices.Contains(verbs, sqltext.Insert)
	switch first := b.first(values); {
	case db == catalog.Mongo && !inserts:
		if b.Callee.Name == "UpdateByID" {
			b.filter("_id", first)
		} else {
			b.addCondition(first, nil)
		}
		if updates && len(values) > 1 && !strings.Contains(b.Callee.Name, "Replace") { // a replacement drops the fields that it lacks
			b.addAssignments(values[1], nil)
		}
	case db == catalog.Ent && b.Callee.Name == "Get":
		b.filter("id", first)
	case db == catalog.Ent, db == catalog.Bun, len(values) == 0:
	case updates && len(b.listed) == 0:
		b.addAssignments(first, values[1:])
		b.listsAll = b.listsAll || inserts
	case b.Callee.Name == "Pluck":
		b.addColumns(values[:1])
	case !updates && !inserts && len(values) > 1 && db == catalog.GORM:
		if values[1].Type.IsText() && values[1].Kind == term.Const {
			b.addCondition(values[1], values[2:])
		} else {
			b.filter("id", values[1])
		}
	case !updates && !inserts:
		b.addCondition(first, nil)
	}
	b.query.inputs = append(b.query.inputs, values...)
}
