package family

import (
	"reflect"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/protocol"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// A Read is what one fill takes from one table.
type Read struct {
	term.Access
	Set    *protocol.Op
	Source *term.Term
	// Used has the IDs of the columns that reach the entry or decide its rows; nil stands for all.
	Used map[string]bool
	// Grows is set if a new row can change the entry: it is a list, a sum, or the absence of a row.
	Grows bool
	// Lists is set if that is so for another reason than an absence.
	Lists bool
}

// A use says how a part of a value is reached from the stored whole.
type use struct {
	// field is the field or column that is taken from it; nil if it is used whole.
	field *term.Term
	// one is set below an index, and each below a loop that collects.
	one, each bool
}

type tableReader struct {
	space *term.Space
	when  logic.Cond
	key   *term.Term
	seen  map[[2]*term.Term]use
	// uses are those of each load, in the order of sources.
	uses    map[*term.Load][]use
	sources []*term.Term
}

func (*Set) reads(f *Family) []Read {
	var reads []Read
	isFill := func(set *protocol.Op) bool { return set.Miss != nil }
	for _, set := range f.Sets {
		if !isFill(set) && slices.ContainsFunc(f.Sets, isFill) {
			continue
		}
		r := tableReader{space: set.Trace.Space, when: set.Missed(), seen: map[[2]*term.Term]use{}, uses: map[*term.Load][]use{}}
		r.key = set.Key
		r.walk(set.Value, use{})
		if isMarker(set) {
			for _, source := range Absences(set) {
				r.walk(source, use{field: source, each: true})
			}
		}
		for _, source := range r.sources {
			if isFill(set) && source.Load.Order <= set.Miss.Order {
				continue // it is loaded on a hit too
			}
			for _, a := range source.Load.Accesses {
				if read, ok := r.read(source, a); ok && a.Verb == sqltext.Read {
					read.Set = set
					reads = append(reads, read)
				}
			}
		}
	}
	return reads
}

func (r *tableReader) walk(t *term.Term, u use) {
	key := [2]*term.Term{t, u.field}
	if before, ok := r.seen[key]; ok && (before.each || !u.each) || !t.Holds(term.Source, term.Bool) || t.Is(r.key) && u.field == nil {
		return
	}
	r.seen[key] = u
	switch t.Kind {
	case term.Source:
		if r.uses[t.Load] == nil {
			r.sources = append(r.sources, t)
		}
		kind := t.Type.Pointee().Kind
		u.each = u.each || !u.one && (kind == ir.Slice && !t.Type.Pointee().IsText() || kind == ir.Map)
		r.uses[t.Load], u = append(r.uses[t.Load], u), use{}
		if len(t.Load.Accesses) > 0 {
			return // what it was asked with is in the key, or is for keydeps to report
		}
	case term.Field:
		if t.Symbol == nil || !t.Symbol.Embedded && (t.Text != "Edges" || u.field == nil) {
			u.field = t
		}
	case term.Elem:
		u.one = true
		r.walk(t.Args[0], u)
		return
	case term.Repeat:
		u.each = true
	case term.Bool:
		for _, test := range r.space.Tests(r.space.Simplify(t.Conds[0], r.when)) {
			r.walk(test, u)
		}
	case term.Entry:
		u.field, u.each = nil, u.each || len(t.Args) == 2 && t.Args[1].Holds(term.Turn)
	case term.Call:
		u.each = u.each || t.Holds(term.Turn) && t.Text == "+" || t.Text == "len"
	}
	for i, arg := range t.Args {
		if t.Kind != term.Choice || r.space.Possible(t.Conds[i], r.when) {
			r.walk(arg, u)
		}
	}
}

// read narrows an access to the columns that are used. It fails for a joined table of which nothing is.
func (r *tableReader) read(source *term.Term, a term.Access) (Read, bool) {
	read := Read{Access: a, Source: source, Used: map[string]bool{}, Grows: a.Aggregates || a.Many}
	whole, joined := false, a.Field == ""
	for _, u := range r.uses[source.Load] {
		read.Grows = read.Grows || u.each && a.Field == ""
		switch {
		case u.field == nil:
			whole, joined = true, true
		case u.field.Kind != term.Field:
		case a.Field != "":
			joined = joined || u.field.Text == a.Field || u.field.Text == "Edges"
		default:
			for _, column := range columnsOf(u.field) {
				read.Used[column] = true
			}
		}
	}
	read.Lists = read.Grows
	if err := source.Load.Err; err != nil && a.Field == "" {
		atom, isTested := r.space.AtomOf(term.Make(term.Equal, ir.BoolType, err, term.Nil))
		read.Grows = read.Grows || isTested && r.space.Possible(r.space.And(r.when, source.Load.When), r.space.Holds(atom).Not())
	}
	listed := a.Compared
	if whole || a.Field != "" || a.Aggregates {
		if listed = a.Columns; listed == nil {
			read.Used = nil
		}
	} else if a.Columns != nil { // of a join, the fields of one table are not those of the other
		for column := range read.Used {
			read.Used[column] = slices.ContainsFunc(a.Columns, func(c string) bool { return sqltext.ColumnID(c) == column })
		}
	}
	for _, column := range listed {
		read.Used[sqltext.ColumnID(column)] = true
	}
	return read, joined
}

// columnsOf returns the IDs that the column of a field may have.
func columnsOf(field *term.Term) []string {
	columns := []string{sqltext.ColumnID(field.Text)}
	if field.Symbol == nil || field.Symbol.Tag == "" {
		return columns
	}
	tag := reflect.StructTag(field.Symbol.Tag)
	for _, key := range catalog.ColumnTags {
		name, _, _ := strings.Cut(tag.Get(key), ",")
		columns = append(columns, sqltext.ColumnID(name))
	}
	if _, rest, ok := strings.Cut(tag.Get("gorm"), "column:"); ok {
		name, _, _ := strings.Cut(rest, ";")
		columns = append(columns, sqltext.ColumnID(name))
	}
	return columns
}

// Changes reports whether a write can change what was read, and by which column if one is known.
func (r Read) Changes(write term.Access) (column string, changes bool) {
	switch {
	case write.Table == "" || sqltext.TableID(write.Table) != sqltext.TableID(r.Table):
		return "", false
	case write.Verb == sqltext.Insert:
		isByID := func(filter term.Binding) bool { return naming.IsIdentity(filter.Column, "") } // nobody has asked for a new id
		return "", r.Grows && (r.Guessed || !slices.ContainsFunc(r.Filters, isByID))
	case write.Verb == sqltext.Delete, write.Verb == sqltext.Update && write.Columns == nil:
		return "", true
	}
	for _, column := range write.Columns {
		if r.Used == nil && !naming.IsUpdateTime(column) || r.Used[sqltext.ColumnID(column)] {
			return column, true
		}
	}
	return "", false
}

// Tables returns the names of those that the family reads.
func (f *Family) Tables() []string {
	var tables []string
	for _, r := range f.Reads {
		isListed := slices.ContainsFunc(tables, func(t string) bool { return sqltext.TableID(t) == sqltext.TableID(r.Table) })
		if r.Table != "" && !r.Guessed && !isListed {
			tables = append(tables, r.Table)
		}
	}
	slices.Sort(tables)
	return tables
}
