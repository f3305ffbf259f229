package ir

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

// A table is a Unit with its shared types and symbols written once. A reference is an index plus one, and zero is
// nil. It has no maps, so a unit always gives the same bytes.
type table struct {
	Path, Name  string
	Imports     []string
	Directives  []Directive
	Types       []typeRow
	Symbols     []symbolRow
	Decls       []declRow
	Funcs       []funcRow
	Conversions [][2]int
}

type typeRow struct {
	Plain                 Type
	Key, Elem             int
	Args, Params, Results []int
}

type symbolRow struct {
	Plain    Symbol
	Type     int
	TypeArgs []int
}

type declRow struct {
	Type            int
	Fields, Methods []int
}

type funcRow struct {
	Name, File      string
	Symbol, Parent  int
	VarNames        []string
	VarTypes        []int
	Params, Results []int
	Generated       bool
	// Nodes are the body in preorder, nodeWidth numbers each.
	Nodes []int
}

const nodeWidth = 7

// refs numbers the values that it is shown.
type refs[T comparable] struct {
	of   map[T]int
	list []T
}

func (r *refs[T]) ref(v T) int {
	var none T
	if v != none && r.of[v] == 0 {
		if r.of == nil {
			r.of = map[T]int{}
		}
		r.list = append(r.list, v)
		r.of[v] = len(r.list)
	}
	return r.of[v]
}

func (r *refs[T]) all(values []T) []int {
	numbers := make([]int, len(values))
	for i, v := range values {
		numbers[i] = r.ref(v)
	}
	return numbers
}

// Encode returns the unit as bytes.
func (u *Unit) Encode() ([]byte, error) {
	var types refs[*Type]
	var symbols refs[*Symbol]
	var funcs refs[*Func]
	t := table{Path: u.Path, Name: u.Name, Imports: u.Imports, Directives: u.Directives}
	funcs.all(u.Funcs)
	for _, f := range u.Funcs {
		row := funcRow{
			Name: f.Name, File: f.File, Symbol: symbols.ref(f.Symbol), Parent: funcs.ref(f.Parent),
			Params: f.Params, Results: f.Results, Generated: f.Generated,
		}
		if f.Parent == nil {
			for _, v := range f.Vars {
				row.VarNames, row.VarTypes = append(row.VarNames, v.Name), append(row.VarTypes, types.ref(v.Type))
			}
		}
		for n := range f.Body.All() {
			row.Nodes = append(row.Nodes, int(n.Op)|int(n.Flags)<<8, int(n.Line), int(n.Column), int(n.Index),
				types.ref(n.Type), symbols.ref(n.Symbol), len(n.Kids))
		}
		t.Funcs = append(t.Funcs, row)
	}
	for _, d := range u.Decls {
		t.Decls = append(t.Decls, declRow{types.ref(d.Type), symbols.all(d.Fields), symbols.all(d.Methods)})
	}
	for _, c := range u.Conversions {
		t.Conversions = append(t.Conversions, [2]int{types.ref(c.From), types.ref(c.To)})
	}
	for _, s := range symbols.list {
		row := symbolRow{*s, types.ref(s.Type), types.all(s.TypeArgs)}
		row.Plain.Type, row.Plain.TypeArgs = nil, nil
		t.Symbols = append(t.Symbols, row)
	}
	for i := 0; i < len(types.list); i++ { //nolint:intrange // the list grows
		p := *types.list[i]
		row := typeRow{Key: types.ref(p.Key), Elem: types.ref(p.Elem), Args: types.all(p.Args), Params: types.all(p.Params), Results: types.all(p.Results)}
		p.Key, p.Elem, p.Args, p.Params, p.Results = nil, nil, nil, nil, nil
		row.Plain = p
		t.Types = append(t.Types, row)
	}
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(t)
	return out.Bytes(), err
}

func resolve[T any](list []*T, numbers []int) []*T {
	if len(numbers) == 0 {
		return nil
	}
	values := make([]*T, len(numbers))
	for i, n := range numbers {
		values[i] = list[n]
	}
	return values
}

// Decode returns the unit that this build's Encode wrote.
func Decode(data []byte) (*Unit, error) {
	var t table
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&t); err != nil {
		return nil, fmt.Errorf("reading a package's code: %w", err)
	}
	types, symbols := make([]*Type, 1, len(t.Types)+1), make([]*Symbol, 1, len(t.Symbols)+1)
	for i := range t.Types {
		types = append(types, &t.Types[i].Plain)
	}
	for i, row := range t.Types {
		p := types[i+1]
		p.Key, p.Elem = types[row.Key], types[row.Elem]
		p.Args, p.Params, p.Results = resolve(types, row.Args), resolve(types, row.Params), resolve(types, row.Results)
	}
	for i, row := range t.Symbols {
		s := &t.Symbols[i].Plain
		s.Type, s.TypeArgs = types[row.Type], resolve(types, row.TypeArgs)
		symbols = append(symbols, s)
	}

	u := &Unit{Path: t.Path, Name: t.Name, Imports: t.Imports, Directives: t.Directives}
	for _, row := range t.Decls {
		u.Decls = append(u.Decls, &Decl{types[row.Type], resolve(symbols, row.Fields), resolve(symbols, row.Methods)})
	}
	for _, c := range t.Conversions {
		u.Conversions = append(u.Conversions, Conversion{types[c[0]], types[c[1]]})
	}
	for _, row := range t.Funcs {
		f := &Func{
			Symbol: symbols[row.Symbol], Name: row.Name, Pkg: t.Path, File: row.File,
			Params: row.Params, Results: row.Results, Generated: row.Generated, Body: decodeBody(row.Nodes, types, symbols),
		}
		for i, name := range row.VarNames {
			f.Vars = append(f.Vars, Var{name, types[row.VarTypes[i]]})
		}
		if row.Parent > 0 { // a literal follows its parent
			f.Parent = u.Funcs[row.Parent-1]
			f.Vars = f.Parent.Vars
		}
		u.Funcs = append(u.Funcs, f)
	}
	return u, nil
}

func decodeBody(numbers []int, types []*Type, symbols []*Symbol) *Node {
	nodes, kids := make([]Node, len(numbers)/nodeWidth), make([]*Node, len(numbers)/nodeWidth)
	var next func() *Node
	next = func() *Node {
		n, row := &nodes[0], numbers[:nodeWidth]
		nodes, numbers = nodes[1:], numbers[nodeWidth:]
		*n = Node{
			Op: Op(row[0] & 0xff), Flags: Flag(row[0] >> 8), Line: int32(row[1]), Column: int32(row[2]), Index: int32(row[3]), //nolint:gosec // they were these types
			Type: types[row[4]], Symbol: symbols[row[5]], Kids: kids[:row[6]:row[6]],
		}
		kids = kids[row[6]:]
		for i := range n.Kids {
			n.Kids[i] = next()
		}
		return n
	}
	return next()
}
