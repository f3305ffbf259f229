package sqltext

import (
	"slices"
	"strings"
)

type parser struct {
	Statement
	tokens  []token
	aliases map[string]string
	// sets spans the assignments of SET clauses.
	sets [][2]int
}

func (p *parser) at(i int) token {
	if i < 0 || i >= len(p.tokens) {
		return token{}
	}
	return p.tokens[i]
}

// clauseWords cannot be a table's alias, and end a list of assignments or outputs.
var clauseWords = strings.Fields(`where set on join left right inner outer cross full natural using group order limit
	offset having union except intersect returning values select from for window default final prewhere when`)

func (p *parser) findTables() {
	var inserted, deleted string
	for i, t := range p.tokens {
		before := p.at(i - 1)
		switch {
		case t.is("from") && before.is("delete"), t.is("truncate"):
			p.tables(p.skip(i+1, "table", "only"), Delete)
		case t.is("delete") && p.at(i+2).is("from"): // MySQL's "DELETE p FROM posts p JOIN ..."
			deleted = p.at(i + 1).text
		case t.is("from") && p.isClause(i), t.is("join"), t.is("using") && p.at(i+1).isName:
			p.tables(p.skip(i+1, "only", "lateral"), Read)
		case t.is("into") && p.follows(i, "insert", "replace", "merge"):
			p.table(i+1, Insert)
			if inserted = p.tableName(i + 1); p.follows(i, "replace", "merge") {
				p.Accesses = append(p.Accesses, Access{Table: inserted, Verb: Update})
			}
		case t.is("update") && before.is("do", "key") && !p.at(i-2).is("no"):
			p.Accesses = append(p.Accesses, Access{Table: inserted, Verb: Update, Columns: p.assignments(p.skip(i+1, "set"))})
		case t.is("update") && !before.is("for", "on", "key", "then"):
			p.update(i)
		case t.is("table", "index") && p.follows(i, "create", "alter", "drop"):
			p.Accesses = append(p.Accesses, Access{Verb: Define})
		}
	}
	for i, a := range p.Accesses {
		if deleted != "" && a.Verb == Read && a.Table == p.aliases[deleted] {
			p.Accesses[i].Verb = Delete
		}
	}
}

// tables records the list of tables that starts at i.
func (p *parser) tables(i int, verb Verb) {
	for next := p.table(i, verb); p.at(next).is(",") && p.at(next+1).isName; {
		next = p.table(next+1, verb)
	}
}

func (p *parser) skip(i int, words ...string) int {
	for p.at(i).is(words...) {
		i++
	}
	return i
}

// follows reports whether one of the words is among the three before i, as in "INSERT OR IGNORE INTO".
func (p *parser) follows(i int, words ...string) bool {
	return p.at(i-1).is(words...) || p.at(i-2).is(words...) || p.at(i-3).is(words...)
}

// isClause tells the FROM of a query from that of "EXTRACT(year FROM day)" and "IS DISTINCT FROM".
func (p *parser) isClause(from int) bool {
	if p.at(from - 1).is("distinct") {
		return false
	}
	for i := from - 1; i >= 0; i-- {
		if t := p.tokens[i]; t.depth < p.tokens[from].depth {
			return false
		} else if t.depth == p.tokens[from].depth && t.is("select", "update") {
			return true
		}
	}
	return true
}

func (p *parser) tableName(i int) string {
	name := p.at(i).text
	if name = name[strings.LastIndexByte(name, '.')+1:]; strings.Contains(name, Hole) || !p.at(i).isName {
		return ""
	}
	return name
}

// table records the table at i and its alias, and returns where they end.
func (p *parser) table(i int, verb Verb) int {
	isFunction := verb == Read && p.at(i+1).is("(")
	if !p.at(i).isName && p.at(i).argument == 0 || isFunction || p.isCommonTable(p.at(i).text) {
		return i
	}
	name := p.tableName(i)
	if !slices.ContainsFunc(p.Accesses, func(a Access) bool { return a.Table == name && a.Verb == verb }) {
		p.Accesses = append(p.Accesses, Access{Table: name, Verb: verb})
	}
	p.aliases[name] = name
	i = p.skip(i+1, "as")
	if alias := p.at(i); alias.isName && !alias.is(clauseWords...) {
		p.aliases[alias.text] = name
		i++
	}
	return i
}

// isCommonTable reports whether a WITH clause defines the name.
func (p *parser) isCommonTable(name string) bool {
	for i, t := range p.tokens {
		if t.text != name || !p.at(i-1).is("with", "recursive", ",") {
			continue
		}
		as := i + 1
		for p.at(as).is("(", ")") || as < len(p.tokens) && p.at(as).depth > t.depth { // its list of columns
			as++
		}
		if p.at(as).is("as") && p.at(p.skip(as+1, "not", "materialized")).is("(") {
			return true
		}
	}
	return false
}

func (p *parser) update(i int) {
	set := slices.IndexFunc(p.tokens[i:], func(t token) bool { return t.is("set") })
	if set < 0 {
		return
	}
	table := p.skip(i+1, "only", "ignore", "low_priority")
	if p.at(table).is("or") { // SQLite's "UPDATE OR REPLACE"
		table += 2
	}
	p.aliases[p.tableName(table)] = p.tableName(table)
	p.aliases[p.at(p.skip(table+1, "as")).text] = p.tableName(table)
	p.Accesses = append(p.Accesses, Access{Table: p.tableName(table), Verb: Update, Columns: p.assignments(i + set + 1)})
}

// assignments returns the columns of the SET clause that starts at i, or nil if one of them is not known.
func (p *parser) assignments(start int) []string {
	var columns []string
	known, cases, i := true, 0, start
	for ; i < len(p.tokens); i++ {
		t := p.tokens[i]
		if t.depth < p.tokens[start].depth || t.depth == p.tokens[start].depth && t.is("where", "from", "returning", "order", "limit", ";") {
			break
		}
		if i == start || p.at(i-1).is(",") && t.depth == p.tokens[start].depth {
			known = known && (t.isName || t.is(",")) && !strings.Contains(t.text, Hole)
		}
		switch {
		case t.is("case"):
			cases++
		case t.is("end") && cases > 0:
			cases--
		case t.isName && cases == 0 && t.depth == p.tokens[start].depth && p.at(i+1).is("="):
			columns = append(columns, t.text[strings.LastIndexByte(t.text, '.')+1:])
		}
	}
	if p.sets = append(p.sets, [2]int{start, i}); !known {
		return nil
	}
	return columns
}

func (p *parser) findColumns() {
	aggregates := false
	for i, t := range p.tokens {
		aggregates = aggregates || t.is("count", "sum", "max", "min", "avg", "exists") && p.at(i+1).is("(")
		if t.isName && !t.is("not") && p.at(i+1).is("=", "in") {
			p.comparison(i)
		}
		if t.is("select", "returning") && t.depth == 0 {
			p.Outputs = p.outputs(i + 1)
		}
	}
	for i, a := range p.Accesses {
		if a.Verb == Read {
			from := max(0, slices.IndexFunc(p.tokens, func(t token) bool { return t.is("from") && t.depth == 0 }))
			conditions := parser{tokens: p.tokens[from:], aliases: p.aliases}
			p.Accesses[i].Columns, p.Accesses[i].Compared = p.mentioned(a.Table), conditions.mentioned(a.Table)
			p.Accesses[i].Aggregates = aggregates
		}
	}
}

func (p *parser) comparison(i int) {
	argument := p.at(p.skip(i+2, "(", "any")).argument
	if argument == 0 {
		return
	}
	c := Comparison{Argument: argument - 1, Sets: slices.ContainsFunc(p.sets, func(span [2]int) bool { return span[0] <= i && i < span[1] })}
	c.Table, c.Column = p.qualified(p.tokens[i].text)
	p.Comparisons = append(p.Comparisons, c)
}

func (p *parser) qualified(name string) (table, column string) {
	parts := strings.Split(name, ".")
	if len(parts) > 1 {
		table = p.aliases[parts[len(parts)-2]]
	}
	return table, parts[len(parts)-1]
}

func (p *parser) outputs(i int) []string {
	outputs := []string{""}
	for ; i < len(p.tokens) && (p.tokens[i].depth > 0 || !p.tokens[i].is("from", ";")); i++ {
		if t := p.tokens[i]; t.is(",") && t.depth == 0 {
			outputs = append(outputs, "")
		} else if t.isName && !p.at(i-1).is("::") {
			_, outputs[len(outputs)-1] = p.qualified(t.text)
		}
	}
	return outputs
}

// mentioned returns every name that may be a column of the table, or nil if the statement may read all of them.
func (p *parser) mentioned(table string) []string {
	columns := []string{}
	inOutputs := !slices.ContainsFunc(p.tokens, func(t token) bool { return t.is("select") })
	for i, t := range p.tokens {
		if t.is("select", "from") {
			inOutputs = t.is("select")
		}
		owner, column := p.qualified(t.text)
		switch {
		case owner != "" && owner != table:
		case column == "*" && (t.text != "*" || i == 0 || p.at(i-1).is("select", "distinct", ",")), inOutputs && strings.Contains(column, Hole):
			return nil
		case t.isName && !slices.Contains(columns, column):
			columns = append(columns, column)
		}
	}
	return columns
}
