package model

import "slices"

// Limits on the size of a value. They keep the analysis linear in the size of the code.
const (
	// MaxSize is the size past which a value is unresolved.
	MaxSize = 1000
	// MaxInputs is the most inputs that are remembered of a value whose structure is dropped.
	MaxInputs = 64

	maxThinAlternatives = 6
	maxArgumentSize     = 48
	maxArgumentDepth    = 3
)

// maxAround is the most operations on either side of one that it is compared with.
const maxAround = 250

// Around returns the operations of a function that are near the one at i, and its place among them.
func Around[T any](ops []T, i int) ([]T, int) {
	first := max(0, i-maxAround)
	return ops[first:min(len(ops), i+maxAround+1)], i - first
}

// TooLarge is the Text of an Unknown that passed a limit.
const TooLarge = "it is built from too many parts"

// Inputs returns the paths that v is computed from, each once. If there are more than MaxInputs, the last
// is Unknown.
func Inputs(values ...*Value) []*Value {
	var inputs []*Value
	size := 0
	for _, v := range values {
		size += v.Size()
	}
	seen := make(map[uint64]bool, min(size, MaxSize)/4) // growing it would cost more than the walk
	var visit func(v *Value)
	visit = func(v *Value) {
		if v.IsConstant() || seen[v.id] || len(inputs) > MaxInputs {
			return
		}
		seen[v.id] = true
		switch {
		case v.IsInput():
			inputs = append(inputs, v)
			if root := v.Root(); root.Kind == Hit {
				visit(root.Args[1])
			}
			for _, step := range v.Steps() {
				if len(step.Args) == 2 && step.Args[1].Kind != Counter {
					visit(step.Args[1])
				}
			}
		case isOutline(v):
			visit(Select(v.Args[0], &Value{Text: Outline}))
		case v.Kind == Encoded && v.Args[0].IsInput(), v.Kind == Unknown && len(v.Args) == 0:
			inputs = append(inputs, v)
		default:
			for _, operand := range v.Operands() {
				visit(operand)
			}
		}
	}
	for _, v := range values {
		visit(v)
	}
	if len(inputs) > MaxInputs {
		return append(inputs[:MaxInputs], New(Value{Kind: Unknown, Text: TooLarge}))
	}
	return inputs
}

// Outline is the name of a pretended field: whether its owner is nil, and how long it is. A key that tests
// "opts != nil" holds nothing of what is in opts.
const Outline = "(presence)"

// TypeTest is the Text of the Call that a type assertion's second result is.
const TypeTest = "is"

func isOutline(v *Value) bool {
	isTest := v.Kind == Compare && v.Args[1].Kind == Nil || v.Kind == Call && v.Text == "len" && len(v.Args) == 1
	return isTest && v.Args[0].IsInput() && v.Args[0].Type.Class >= Slice && v.Args[0].Type.Class <= Struct
}

// Invoke completes a Call or Source. Large arguments are reduced to their inputs, for which the result stands.
func Invoke(call Value) *Value {
	size, depth := 0, 0
	for _, arg := range call.Args {
		size, depth = size+arg.Size(), max(depth, arg.Depth())
	}
	if size <= maxArgumentSize && depth <= maxArgumentDepth {
		return New(call)
	}
	whole := New(call)
	call.Args, call.Marks = Inputs(whole.Operands()...), call.Marks&^Method
	if call.Kind == Call {
		call.Args = residue(whole)
	}
	return New(call)
}

// residue is what remains of a value without its structure: its inputs, the secrets within it, and a
// source behind it.
func residue(v *Value) []*Value {
	kept := []*Value{influenceOf(v)}
	found := false
	v.Walk(func(part *Value) bool {
		if !found && (part.Kind == Source || part.Kind == Pending) {
			kept, found = append(kept, New(Value{Kind: Source, Text: part.Text})), true
		}
		return !found && part.Holds(HasSource)
	})
	var keepSecrets func(part *Value) bool
	keepSecrets = func(part *Value) bool {
		switch {
		case !part.Holds(Secret), part.Kind == Digest, part.Kind == Compare, len(kept) > MaxInputs:
		case part.Kind == Field && part.Marked(Secret):
			kept = append(kept, part.WithArgs(New(Value{Kind: Call, Type: part.Owner})))
		case part.Kind == If:
			part.Args[1].Walk(keepSecrets)
			part.Args[2].Walk(keepSecrets)
		default:
			return !part.IsStep()
		}
		return false
	}
	v.Walk(keepSecrets)
	return kept
}

// influenceOf returns the inputs of values as one that is well within MaxSize. A path can be large by its
// indexes or its length; then the start of it stands for the whole.
func influenceOf(values ...*Value) *Value {
	inputs := Inputs(values...)
	if whole := Make(Influence, nil, inputs...); whole.Size() <= MaxSize/2 {
		return whole
	}
	for i := range inputs {
		for inputs[i].Size() > MaxSize/(2*MaxInputs) && (inputs[i].IsStep() || inputs[i].Kind == Encoded) {
			inputs[i] = inputs[i].Args[0]
		}
	}
	return Make(Influence, nil, Inputs(inputs...)...)
}

// Blur drops the structure of v and keeps what it is computed from.
func Blur(v *Value) *Value {
	return New(Value{Kind: Unknown, Text: TooLarge, Type: v.Type, Args: residue(v)})
}

// Bound returns v, or as much of it as fits in MaxSize.
func Bound(v *Value) *Value {
	if v.Size() <= MaxSize {
		return v
	}
	if v.Kind == If {
		if thin := thinChoice(v); thin.Size() <= MaxSize/2 {
			return thin
		}
		return hitsOrOther(v)
	}
	if v.Kind != Record && v.Kind != Object && v.Kind != Tuple && v.Kind != Entry && v.Kind != Closure {
		return Blur(v)
	}
	share := MaxSize / (2 * len(v.Args))
	args := make([]*Value, len(v.Args))
	for i, arg := range v.Args {
		switch {
		case v.Kind != Record:
			args[i] = Bound(arg)
		case arg.Size() <= share || arg.Kind != Entry || arg.Args[0].Kind == Unknown:
			args[i] = arg
		default:
			args[i] = arg.WithContent(Blur(arg.Args[0]))
		}
	}
	if v = v.WithArgs(args...); v.Kind == Record && v.Size() > MaxSize {
		return Blur(v)
	}
	return v
}

// thinChoice keeps the few values that a large choice is between, and drops the conditions.
func thinChoice(v *Value) *Value {
	var conditions, alternatives []*Value
	var visit func(v *Value)
	visit = func(v *Value) {
		if v.Kind == If {
			conditions = append(conditions, v.Args[0])
			visit(v.Args[1])
			visit(v.Args[2])
		} else if len(alternatives) <= maxThinAlternatives && !slices.ContainsFunc(alternatives, v.Is) {
			alternatives = append(alternatives, v)
		}
	}
	if visit(v); len(alternatives) > maxThinAlternatives || v.Type.Class == Bool {
		return v
	}
	reasons, thin := influenceOf(conditions...), alternatives[0]
	for i, alternative := range alternatives[1:] {
		thin = choice(New(Value{Kind: Unknown, Text: TooLarge, Index: i, Type: BoolType, Args: []*Value{reasons}}), thin, alternative)
	}
	return thin
}

// hitsOrOther keeps the hits that a large choice is between, so that the other values do not crowd them out.
func hitsOrOther(v *Value) *Value {
	other := Blur(v)
	thin, kept := other, map[uint64]bool{}
	for _, alternative := range v.Alternatives() {
		if alternative.Root().Kind == Hit && !kept[alternative.id] {
			kept[alternative.id] = true
			thin = choice(New(Value{Kind: Unknown, Text: TooLarge, Index: len(kept), Type: BoolType, Args: []*Value{alternative}}), alternative, thin)
		}
	}
	if thin.Size() > MaxSize/2 {
		return other
	}
	return thin
}
