package model

import (
	"slices"
	"strconv"
	"strings"
)

// IsStep reports whether v is reached from Args[0] by a field, an index or a pointer.
func (v *Value) IsStep() bool { return v.Kind >= Field && v.Kind <= ElemAddr }

// Root returns the value that v's steps start from.
func (v *Value) Root() *Value {
	for v.IsStep() {
		v = v.Args[0]
	}
	return v
}

// IsInput reports whether v is a path from something that a function does not compute itself.
func (v *Value) IsInput() bool {
	kind := v.Root().Kind
	return kind >= Param && kind <= Clock || kind == Hit
}

// Bare returns v without the dereferences around it.
func (v *Value) Bare() *Value {
	for v.Kind == Deref {
		v = v.Args[0]
	}
	return v
}

// Steps returns the fields and elements that lead from v's root to v.
func (v *Value) Steps() []*Value {
	var steps []*Value
	for ; v.IsStep(); v = v.Args[0] {
		if v.Kind != Deref {
			steps = append(steps, v)
		}
	}
	slices.Reverse(steps)
	return steps
}

// Along reports whether test holds for v, its root or a step between them.
func (v *Value) Along(test func(*Value) bool) bool {
	for ; !test(v); v = v.Args[0] {
		if !v.IsStep() {
			return false
		}
	}
	return true
}

// Contains reports whether the path part is v or may lie within it.
func (v *Value) Contains(part *Value) bool {
	if !v.Root().Is(part.Root()) {
		return false
	}
	outer, inner := v.Steps(), part.Steps()
	return len(outer) <= len(inner) && slices.EqualFunc(outer, inner[:len(outer)], sameStep)
}

func sameStep(a, b *Value) bool {
	if len(a.Args) == 2 && len(b.Args) == 2 && a.Args[1].Kind == Const && b.Args[1].Kind == Const {
		return strings.EqualFold(a.Args[1].Text, b.Args[1].Text)
	}
	return a.Text == b.Text
}

// Walk calls visit for v and each of its parts, skipping those beneath a value for which it returns false.
func (v *Value) Walk(visit func(*Value) bool) {
	var seen map[*Value]bool
	var walk func(v *Value)
	walk = func(v *Value) {
		if len(v.Args) > 1 && (v.size > 32 || v.depth > 1) { // only these are costly to see twice
			if seen[v] {
				return
			}
			if seen == nil {
				seen = map[*Value]bool{}
			}
			seen[v] = true
		}
		if visit(v) {
			for _, arg := range v.Args {
				walk(arg)
			}
		}
	}
	walk(v)
}

// Find returns the first part of v that passes test, or nil.
func (v *Value) Find(test func(*Value) bool) *Value {
	var found *Value
	v.Walk(func(part *Value) bool {
		if found == nil && test(part) {
			found = part
		}
		return found == nil
	})
	return found
}

// Mentions reports whether v depends on the outcome of the lookup at site.
func (v *Value) Mentions(site uint64) bool { return v.findLookup(site, Found) }

// HoldsHit reports whether v depends on what the lookup at site found, and not just on whether it did.
func (v *Value) HoldsHit(site uint64) bool { return v.findLookup(site, Hit) }

func (v *Value) findLookup(site uint64, also Kind) bool {
	if v.lookups&lookupBit(site) == 0 {
		return false
	}
	found := false
	v.Walk(func(part *Value) bool {
		found = found || (part.Kind == Hit || part.Kind == also) && part.Site == site
		return !found && part.lookups&lookupBit(site) != 0
	})
	return found
}

// Operands returns what a value is computed from. A receiver that is only called, such as a repository,
// is none of it.
func (v *Value) Operands() []*Value {
	if (v.Kind == Pending || v.Kind == Source && v.Marked(Method)) && v.Args[0].IsInput() && v.Args[0].Root().Kind != Context {
		return v.Args[1:]
	}
	return v.Args
}

// Alternatives returns the values that v chooses between.
func (v *Value) Alternatives() []*Value {
	if v.Kind != If {
		return []*Value{v}
	}
	return append(v.Args[1].Alternatives(), v.Args[2].Alternatives()...)
}

// String names v for a reader of the source.
func (v *Value) String() string {
	if v.Label != "" && v.Kind != Field {
		return v.Label
	}
	switch v.Kind {
	case Const:
		return strconv.Quote(v.Text)
	case Param, Global, Counter, Context:
		return v.Text
	case Random:
		return "random"
	case Clock:
		return "now"
	case Hit:
		if v.Marked(FromPlainMap) && v.Type.Class == Struct {
			return ShortName(v.Type.Name)
		}
		return "the hit"
	case Field, Addr:
		if v.Owner != nil && v.Owner.Name != "" && v.Args[0].Label == "" && v.Root().Kind == Unknown {
			return ShortName(v.Owner.Name) + "." + v.Text
		}
		if v.Marked(Parsed) && v.Type.Name != "" && v.Type.Class == Struct {
			return ShortName(v.Type.Name)
		}
		if strings.HasPrefix(v.Text, "[") { // an entry of a map, under a key that is no constant
			return v.Args[0].String() + "[]"
		}
		return v.Args[0].String() + "." + v.Text
	case Elem, ElemAddr:
		if v.Args[1].Kind == Const {
			return v.Args[0].String() + "[" + v.Args[1].Text + "]"
		}
		return v.Args[0].String() + "[]"
	case Call, Source, Pending:
		if v.Type.Class == Struct && (v.Index < 0 || v.Text == Channel) {
			return ShortName(v.Type.Name)
		}
		if v.Marked(Method) && len(v.Args) == 1 {
			return v.Args[0].String() + "." + ShortName(v.Text) + "()"
		}
		if strings.Contains(v.Text, ".") || v.Kind != Call {
			return v.Text + "()"
		}
	case Unknown, Decoded:
		if v.Type.Class == Struct {
			return ShortName(v.Type.Name)
		}
	case If:
		for _, alternative := range v.Alternatives() {
			if !alternative.IsConstant() {
				return alternative.String()
			}
		}
	case Record:
		return ShortName(v.Type.Name)
	case Influence:
		isArgument := func(input *Value) bool { return input.Root().Kind == Param && !input.Root().Marked(Receiver) }
		if i := slices.IndexFunc(v.Args, isArgument); i >= 0 {
			return v.Args[i].String()
		}
	}
	for _, arg := range v.Args {
		if !arg.IsConstant() {
			return arg.String()
		}
	}
	return "?"
}

// ShortName drops the package from a qualified name.
func ShortName(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return name[strings.LastIndexByte(name, '.')+1:]
}

// Origins returns the calls and other stores from which a value that the lookup at site caches is loaded.
func (v *Value) Origins(site uint64) []*Value {
	var origins []*Value
	v.Walk(func(part *Value) bool {
		if part.Kind == Source || part.Kind == Pending || part.Kind == Hit && part.Site != site {
			origins = append(origins, part)
			return false
		}
		return part.Kind != Hit && part.Holds(HasSource|HasHit)
	})
	return origins
}
