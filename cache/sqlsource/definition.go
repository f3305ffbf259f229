package sqlsource

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
)

// A definition is a Query that has been checked against the Go types.
type definition struct {
	db       DB
	list     bool
	limited  bool // rows ends in ORDER BY and LIMIT
	byReader bool
	// params are those in use. Their paths start at the id, or with byReader at the Ask.
	params         []param
	columns, stamp []field

	rows, allow, orderBy template
	// plan is what the dialect has made of all this.
	plan atomic.Pointer[plan]
}

type param struct {
	field
	ofReader bool
}

func define(db DB, q Query, list bool, scope, id, row reflect.Type) (*definition, error) {
	d := &definition{db: db, list: list}
	switch {
	case db.query == nil:
		return nil, errors.New("sqlsource: the database is nil")
	case row.Kind() != reflect.Struct:
		return nil, fmt.Errorf("sqlsource: %s is no struct; a row needs one, with a field for each column", row)
	case strings.TrimSpace(q.SQL) == "":
		return nil, errors.New("sqlsource: Query.SQL is required")
	case list && q.OrderBy == "":
		return nil, errors.New("sqlsource: Query.OrderBy is required in a List; leave ORDER BY and LIMIT out of Query.SQL")
	case !list && (q.OrderBy != "" || q.Limit != ""):
		return nil, errors.New("sqlsource: Query.OrderBy and Query.Limit are for a List")
	}
	if d.columns = columnFields(row, nil); len(d.columns) == 0 {
		return nil, fmt.Errorf("sqlsource: %s has no exported field", row)
	}
	for _, name := range q.Stamp {
		known := slices.IndexFunc(d.columns, func(f field) bool { return f.name == name })
		if d.stamp = append(d.stamp, field{name: name}); known >= 0 {
			d.stamp[len(d.stamp)-1] = d.columns[known]
		}
	}
	if d.stamp == nil {
		d.stamp = d.columns
	}
	return d, d.parse(q, keyFields(id, "id", "", nil), keyFields(scope, "reader", "reader.", nil))
}

func (d *definition) parse(q Query, idFields, readerFields []field) error {
	var faults []error
	part := func(name, sql string, reader []field) template {
		t, err := parse(sql, d.db.dialect.tokens(), func(name string) (int, error) { return d.use(name, idFields, reader) })
		if err != nil {
			faults = append(faults, fmt.Errorf("sqlsource: Query.%s %w", name, err))
		}
		return t
	}
	d.rows, d.orderBy = part("SQL", q.SQL, nil), part("OrderBy", q.OrderBy, nil)
	if limit := part("Limit", q.Limit, nil); limit != "" {
		d.rows, d.limited = d.sorted()+"LIMIT "+limit, true
	}
	d.allow = part("Allow", q.Allow, readerFields)
	for _, f := range idFields {
		// A query that forgets the tenant would serve another tenant's row.
		used := slices.IndexFunc(d.params, func(p param) bool { return !p.ofReader && slices.Equal(p.path, f.path) })
		if faults == nil && !strings.Contains(d.rows+d.orderBy, placeholder(used)) {
			faults = append(faults, fmt.Errorf("sqlsource: Query.SQL does not use :%s, which is part of the id", f.name))
		}
	}
	for i, p := range d.params {
		if d.byReader {
			// An Ask is a scope and then an id.
			d.params[i].path = slices.Insert(slices.Clone(p.path), 0, map[bool]int{true: 0, false: 1}[p.ofReader])
		}
	}
	return errors.Join(faults...)
}

// use returns the number of a parameter.
func (d *definition) use(name string, idFields, readerFields []field) (int, error) {
	if n := slices.IndexFunc(d.params, func(p param) bool { return strings.EqualFold(p.name, name) }); n >= 0 {
		return n, nil
	}
	var names []string
	for i, f := range slices.Concat(idFields, readerFields) {
		if strings.EqualFold(f.name, name) {
			ofReader := i >= len(idFields)
			d.params, d.byReader = append(d.params, param{f, ofReader}), d.byReader || ofReader
			return len(d.params) - 1, nil
		}
		names = append(names, ":"+f.name)
	}
	if first, _, _ := strings.Cut(name, "."); first == "reader" && readerFields == nil {
		return 0, fmt.Errorf("uses :%s, but readers share its rows; use that in Query.Allow, or make it part of the id", name)
	}
	return 0, fmt.Errorf("uses :%s, which is none of %s", name, strings.Join(names, ", "))
}

// Every statement returns the place of an id among those asked for, from 1;
// whether the reader is allowed; and a stamp. That of a list's rows adds the
// row's place in the list, and a load adds the columns. The names start with
// cachevet_ so that they hide none of the user's.

// allowed is 1 or 0, also where the condition is NULL.
func (d *definition) allowed() template {
	return "CASE WHEN (" + cmp.Or(d.allow, "TRUE") + ") THEN 1 ELSE 0 END"
}

// sorted wraps the query, so that OrderBy names the columns that it returns and not those of its tables.
func (d *definition) sorted() template {
	return "SELECT * FROM (" + d.rows + ") r ORDER BY " + d.orderBy
}

// names returns the fields as columns of r.
func (d *definition) names(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = "r." + d.db.dialect.quote(f.name)
	}
	return names
}

// data returns the end of a select list: the columns of a load.
func (d *definition) data(load bool) string {
	if !load {
		return ""
	}
	return ", " + strings.Join(d.names(d.columns), ", ")
}

// selection returns a statement for the id at a place. from and lateral let it
// refer to a table of ids.
func (d *definition) selection(load bool, place, from, lateral string) template {
	columns, stamp := d.data(load), d.db.dialect.stamp(d)
	if !d.list {
		return fmt.Sprintf("SELECT %s, %s AS cachevet_allowed, %s AS cachevet_stamp%s FROM %s%s(%s) r", place, d.allowed(), stamp, columns, from, lateral, d.rows)
	}
	// A subquery's rows have no order, so they are numbered. The outer join keeps
	// one row, for the permission, of a list that has none.
	return fmt.Sprintf("SELECT %[1]s, cachevet_reader.cachevet_allowed, r.cachevet_stamp, r.cachevet_row%[4]s "+
		"FROM %[5]s%[6]s(SELECT %[2]s AS cachevet_allowed) cachevet_reader LEFT JOIN %[6]s("+
		"SELECT %[3]s AS cachevet_stamp, row_number() OVER (ORDER BY %[8]s) AS cachevet_row%[4]s FROM (%[7]s) r) r ON TRUE",
		place, d.allowed(), stamp, columns, from, lateral, d.rows, d.orderBy)
}
