package sqlsource

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/cachevet/cachevet/cache/internal/batch"
)

// postgres passes each parameter as one array, and joins the query to them.
// So the statement is the same for any number of ids, and is planned once.
type postgres struct{}

func (postgres) tokens() *regexp.Regexp { return postgresTokens }

func (postgres) quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// stamp is the row as the wire protocol has it. Unlike its text, that does not
// depend on the session's time zone or on extra_float_digits.
func (postgres) stamp(d *definition) string {
	return "record_send(ROW(" + strings.Join(d.names(d.stamp), ", ") + "))"
}

const place = "cachevet_place"

// postgresStatement returns the check or the load for a table of ids.
func postgresStatement(d *definition, load bool, ids string) template {
	selection := d.selection(load, place, ids+" CROSS JOIN ", "LATERAL ")
	switch {
	case !d.list:
		// A short row costs less to send than to hash. OFFSET 0 has it encoded once.
		return "SELECT " + place + ", cachevet_allowed, CASE WHEN length(cachevet_stamp) > 256 THEN sha256(cachevet_stamp) ELSE cachevet_stamp END" +
			d.data(load) + " FROM (" + selection + " OFFSET 0) r"
	case load:
		return selection
	}
	// An aggregate takes a sorted subquery's rows in order, if nothing comes between.
	rows := d.rows
	if !d.limited {
		rows = d.sorted()
	}
	return fmt.Sprintf("SELECT %s, %s, (SELECT sha256(coalesce(string_agg(%s, ''), '')) FROM (%s) r) FROM %s", place, d.allowed(), postgres{}.stamp(d), rows, ids)
}

func (postgres) plan(ctx context.Context, d *definition) (*plan, error) {
	types, err := paramTypes(ctx, d)
	if err != nil {
		return nil, err
	}
	arrays, names := make([]string, len(types)), make([]string, len(types))
	for i, t := range types {
		// The subquery hides the array's length. A planner that saw it would plan
		// each small batch anew.
		arrays[i], names[i] = fmt.Sprintf("(SELECT $%d::%s[])", i+1, t), fmt.Sprintf("cachevet_%d", i)
	}
	ids := fmt.Sprintf("unnest(%s) WITH ORDINALITY cachevet_ids(%s, %s)", strings.Join(arrays, ", "), strings.Join(names, ", "), place)
	name := func(n int) string { return names[n] }
	texts := map[bool]string{false: render(postgresStatement(d, false, ids), name), true: render(postgresStatement(d, true, ids), name)}
	return &plan{maxIDs: batch.MaxKeys, digestsLists: true, statement: func(load bool, asked reflect.Value, exclude func(int)) (statement, error) {
		s := statement{texts[load], make([]any, len(types))}
		for n, p := range d.params {
			var err error
			if s.args[n], err = arrayText(p, types[n], asked, exclude); err != nil {
				return s, err
			}
		}
		return s, nil
	}}, nil
}

// paramTypes asks the server what the query compares each parameter with: a Go
// string may stand for a uuid, a citext or an enum. Integers are all bigint, so
// that one which is too large for its column matches nothing.
func paramTypes(ctx context.Context, d *definition) ([]string, error) {
	types := make([]string, len(d.params))
	typed, questions, answers := make([]string, len(types)), make([]string, len(types)), make([]any, len(types))
	for n, p := range d.params {
		typed[n] = fmt.Sprintf("$%d", n+1)
		if zero := reflect.Zero(p.typ); (zero.CanInt() || zero.CanUint()) && !p.typ.Implements(valuerType) {
			typed[n] = "(" + typed[n] + "::bigint)"
		}
		// Without the -1, a char(n) would be named as the type of one character.
		questions[n], answers[n] = "format_type(pg_typeof("+typed[n]+"), -1)", &types[n]
	}
	query := render(d.selection(true, "1", "", ""), func(n int) string { return typed[n] })
	s := statement{"WITH cachevet_unused AS (" + query + ") SELECT " + strings.Join(questions, ", "), make([]any, len(types))}
	err := d.db.query(ctx, s, func(row scanner) error { return row.Scan(answers...) })
	for n := range types {
		if types[n] == "unknown" { // The driver has put the NULL in the text.
			types[n] = "text"
		}
	}
	return types, err
}
