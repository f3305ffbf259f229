package sqlsource

import (
	"context"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// unionIDs keeps a statement well below SQLite's 500 terms of a compound SELECT.
const unionIDs = 100

// unionPlan repeats the query for each id: MariaDB and SQLite have no lateral join.
func unionPlan(d *definition, maxUint uint64) *plan {
	const placeMark = "\x01"
	var params []int
	branch := func(load bool) string {
		params = nil // They are the same in both.
		return render(d.selection(load, placeMark, "", ""), func(n int) string { params = append(params, n); return "?" })
	}
	branches := map[bool]string{false: branch(false), true: branch(true)}
	return &plan{maxIDs: unionIDs, statement: func(load bool, asked reflect.Value, exclude func(int)) (statement, error) {
		texts, args := make([]string, asked.Len()), make([]any, 0, asked.Len()*len(params))
		for i := range texts {
			texts[i] = strings.Replace(branches[load], placeMark, strconv.Itoa(i+1), 1)
			for _, n := range params {
				arg, err := argument(d.params[n].in(asked.Index(i)))
				if err != nil {
					return statement{}, err
				}
				if u, ok := arg.(uint64); ok && u > maxUint {
					if arg = nil; !d.params[n].ofReader {
						exclude(i)
					}
				}
				args = append(args, arg)
			}
		}
		return statement{strings.Join(texts, " UNION ALL "), args}, nil
	}}
}

type mysql struct{}

func (mysql) tokens() *regexp.Regexp { return mysqlTokens }

func (mysql) quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// stamp hashes each column first: a concatenation is NULL beyond max_allowed_packet.
func (mysql) stamp(d *definition) string {
	parts := d.names(d.stamp)
	for i, column := range parts {
		if holdsFloat(d.stamp[i].typ) {
			column += " + 0e0" // As text, a FLOAT has only six digits.
		}
		parts[i] = "IFNULL(SHA2(" + column + ", 256), '-')"
	}
	return "SHA2(CONCAT(" + strings.Join(parts, ", ") + "), 256)"
}

// holdsFloat looks through pointers and the Null types of database/sql.
func holdsFloat(t reflect.Type) bool {
	switch {
	case t == nil:
		return false
	case t.Kind() == reflect.Pointer:
		return holdsFloat(t.Elem())
	case t.Kind() == reflect.Struct && t.NumField() > 0 && strings.HasPrefix(t.Name(), "Null"):
		return holdsFloat(t.Field(0).Type)
	}
	return t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64
}

func (mysql) plan(_ context.Context, d *definition) (*plan, error) {
	return unionPlan(d, math.MaxUint64), nil
}

type sqlite struct{}

func (sqlite) tokens() *regexp.Regexp { return sqliteTokens }

func (sqlite) quote(name string) string { return postgres{}.quote(name) }

// stamp is the columns themselves, since SQLite has no hash function and no
// network to spare. quote would cut a text short at a NUL.
func (sqlite) stamp(d *definition) string {
	parts := d.names(d.stamp)
	for i, column := range parts {
		parts[i] = strings.ReplaceAll("CASE typeof(@) WHEN 'text' THEN 't' || hex(@) ELSE quote(@) END || ','", "@", column)
	}
	return strings.Join(parts, " || ")
}

func (sqlite) plan(_ context.Context, d *definition) (*plan, error) {
	return unionPlan(d, math.MaxInt64), nil
}
