package facts

import "github.com/cachevet/cachevet/analyzer/internal/model"

// A table is a summary with its shared values and types written once. A reference is an index plus one, and
// zero is nil; each row refers only to earlier ones.
type table struct {
	Types []*model.Type `json:"t,omitempty"`
	Rows  []row         `json:"v,omitempty"`
	Root  summaryRow    `json:"s"`
}

type row struct {
	Kind  model.Kind  `json:"k,omitempty"`
	Marks model.Marks `json:"m,omitempty"`
	Index int         `json:"i,omitempty"`
	// Text is bytes because a key's literal need not be UTF-8, which JSON would mend.
	Text  []byte      `json:"x,omitempty"`
	Label string      `json:"l,omitempty"`
	Site  uint64      `json:"s,omitempty"`
	Args  []int       `json:"a,omitempty"`
	Type  int         `json:"t,omitempty"`
	Owner int         `json:"o,omitempty"`
	Func  *summaryRow `json:"f,omitempty"`
}

type summaryRow struct {
	Results  []int    `json:"r,omitempty"`
	Contexts []int    `json:"c,omitempty"`
	Effects  [][2]int `json:"e,omitempty"`
	Ops      []opRow  `json:"o,omitempty"`
	Impure   bool     `json:"i,omitempty"`
}

type opRow struct {
	Op      model.Op `json:"o"`
	Pattern []byte   `json:"p,omitempty"`
	// Values are the store, the key, the value and then the conditions.
	Values []int `json:"v"`
}

type packer struct {
	table
	values map[*model.Value]int
	types  map[*model.Type]int
}

func pack(summary *model.Summary) *table {
	p := packer{values: map[*model.Value]int{nil: 0}, types: map[*model.Type]int{nil: 0, model.NoType: 0}}
	p.Root = *p.summary(summary)
	return &p.table
}

func (p *packer) summary(summary *model.Summary) *summaryRow {
	if summary == nil {
		return nil
	}
	s := &summaryRow{Results: p.all(summary.Results), Contexts: p.all(summary.Contexts), Impure: summary.Impure}
	for _, effect := range summary.Effects {
		s.Effects = append(s.Effects, [2]int{p.value(effect.Pointer), p.value(effect.Content)})
	}
	for _, op := range summary.Ops {
		s.Ops = append(s.Ops, opRow{*op, []byte(op.Pattern), p.all(append([]*model.Value{op.Store, op.Key, op.Value}, op.When...))})
	}
	return s
}

func (p *packer) all(values []*model.Value) []int {
	refs := make([]int, len(values))
	for i, v := range values {
		refs[i] = p.value(v)
	}
	return refs
}

func (p *packer) value(v *model.Value) int {
	ref, seen := p.values[v]
	if !seen {
		r := row{
			v.Kind,
			v.Marks,
			v.Index,
			[]byte(v.Text),
			v.Label,
			v.Site,
			p.all(v.Args),
			p.typeRef(v.Type),
			p.typeRef(v.Owner),
			p.summary(v.Func),
		}
		p.Rows = append(p.Rows, r)
		ref = len(p.Rows)
		p.values[v] = ref
	}
	return ref
}

func (p *packer) typeRef(t *model.Type) int {
	ref, seen := p.types[t]
	if !seen {
		p.Types = append(p.Types, t)
		ref = len(p.Types)
		p.types[t] = ref
	}
	return ref
}

func (t *table) unpack() *model.Summary {
	types := append([]*model.Type{nil}, t.Types...)
	values := make(unpacked, 1, len(t.Rows)+1)
	for _, r := range t.Rows {
		values = append(values, model.New(model.Value{
			Kind: r.Kind, Marks: r.Marks, Index: r.Index, Text: string(r.Text), Label: r.Label, Site: r.Site,
			Args: values.all(r.Args), Type: types[r.Type], Owner: types[r.Owner], Func: values.summary(r.Func),
		}))
	}
	return values.summary(&t.Root)
}

type unpacked []*model.Value

func (u unpacked) all(refs []int) []*model.Value {
	values := make([]*model.Value, len(refs))
	for i, ref := range refs {
		values[i] = u[ref]
	}
	return values
}

func (u unpacked) summary(s *summaryRow) *model.Summary {
	if s == nil {
		return nil
	}
	summary := &model.Summary{Results: u.all(s.Results), Contexts: u.all(s.Contexts), Impure: s.Impure}
	for _, effect := range s.Effects {
		summary.Effects = append(summary.Effects, model.Effect{Pointer: u[effect[0]], Content: u[effect[1]]})
	}
	for _, r := range s.Ops {
		op, values := r.Op, u.all(r.Values)
		op.Pattern = string(r.Pattern)
		op.Store, op.Key, op.Value, op.When = values[0], values[1], values[2], values[3:]
		summary.Ops = append(summary.Ops, &op)
	}
	return summary
}
