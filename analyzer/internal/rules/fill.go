package rules

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// A fill is a Get, and the Set that follows its miss. It is the Get's key that must tell the inputs apart:
// the Set's may be made from what was loaded.
type fill struct {
	get, set *family.Site
	around   []*family.Site
}

func (c *checker) newFill(set *family.Site) fill {
	around, _ := c.Around(set)
	return fill{get: c.Partner(set), set: set, around: around}
}

// missing returns the inputs of the value that the key does not cover.
func (f fill) missing() []*model.Value {
	if f.get == nil {
		return nil
	}
	key := f.get.Op.Key
	if key.Holds(model.HasUnknown|model.HasPending) || model.ShapeOf(key).Unresolved() != "" ||
		slices.ContainsFunc(paths(key), isPrebuiltKey) {
		return nil
	}
	if missing := f.uncovered(f.set.Op.Value, model.Inputs(key)); len(missing) > 0 {
		return missing
	}
	if missing := f.uncovered(f.refusals(), model.Inputs(key)); len(missing) > 0 {
		return missing
	}
	return f.missingOnOneBranch()
}

// isPrebuiltKey reports whether a part is a field such as cacheKey, which may stand for any other input.
func isPrebuiltKey(part *model.Value) bool {
	part = part.Bare()
	return part.Kind == model.Field && part.Marked(model.KeyLike) && part.Marked(model.CacheNamed) && !part.Root().Marked(model.Receiver)
}

// refusals returns the conditions on the loaded value under which a miss fails and a hit does not. They
// decide the answer as much as the load does.
//
//	if !grant.Allows(action) { return ErrDenied }
//	cache.Set(token, grant)
func (f fill) refusals() *model.Value {
	results := f.set.Func.Results
	if !f.set.Func.ReturnsError {
		return model.Zero
	}
	failure, found := results[len(results)-1], model.FoundAt(f.get.Op.Site)
	onHit := paths(model.Assume(failure, found, true))
	var inputs []*model.Value
	model.Assume(failure, found, false).Walk(func(v *model.Value) bool {
		if v.Kind == model.If && v.Args[0].Holds(model.HasSource) {
			inputs = append(
				inputs,
				slices.DeleteFunc(paths(v.Args[0]), func(input *model.Value) bool { return slices.ContainsFunc(onHit, input.Is) })...)
		}
		return v.Kind == model.If
	})
	return model.Make(model.List, nil, inputs...)
}

func (f fill) uncovered(value *model.Value, inKey []*model.Value) []*model.Value {
	var missing []*model.Value
	for _, input := range f.expand(value, inKey) {
		if f.varies(input) && !covers(inKey, input) && !f.isSettled(input) {
			missing = append(missing, input)
		}
	}
	return missing
}

// missingOnOneBranch finds an input that the key holds only under a condition that has nothing to do with it.
//
//	if verbose { key += locale }
func (f fill) missingOnOneBranch() []*model.Value {
	key := f.get.Op.Key
	for _, part := range model.ShapeOf(key).All() {
		if part.Kind != model.ChoicePart || part.Value.Args[0].Is(model.Either) {
			continue
		}
		cond := part.Value.Args[0]
		for _, truth := range []bool{true, false} {
			tested := paths(cond)
			if model.Entails(cond, truth, leavesOneValue) {
				for i := range tested {
					tested[i] = outlined(tested[i])
				}
			}
			value := model.Assume(f.set.Op.Value, cond, truth)
			if slices.ContainsFunc(paths(value), func(input *model.Value) bool { return covers(paths(cond), input) }) {
				continue // the load may make the same choice, out of view
			}
			if missing := f.uncovered(value, append(paths(model.Assume(key, cond, truth)), tested...)); len(missing) > 0 {
				return missing
			}
		}
	}
	return nil
}

// paths returns a value's inputs, marshalled or not.
func paths(v *model.Value) []*model.Value {
	inputs := model.Inputs(v)
	for i, input := range inputs {
		if input.Kind == model.Encoded {
			inputs[i] = input.Args[0]
		}
	}
	return inputs
}

// expand returns a value's inputs, with a struct that is surely read in full replaced by its fields: one
// that is marshalled, or one that a decorator hands to its delegate after picking fields of it for the key.
func (f fill) expand(value *model.Value, inKey []*model.Value) []*model.Value {
	var inputs []*model.Value
	for _, input := range model.Inputs(value) {
		marshalled := input.Kind == model.Encoded
		if marshalled {
			input = input.Args[0]
		}
		input = input.Bare()
		picked := 0
		for _, part := range inKey {
			if input.Contains(part) {
				picked++
			}
		}
		if fields := f.set.Func.Fields[input.Index]; input.Kind == model.Param && !input.Marked(model.Captured) && picked > 0 &&
			!input.Type.Has(model.HTTPRequest) &&
			(marshalled || picked > 1 && f.delegates(value, input)) {
			inputs = append(
				inputs,
				slices.DeleteFunc(
					slices.Clone(fields),
					func(field *model.Value) bool { return field.Marked(model.Unexported | model.NoJSON) },
				)...)
		} else if input.Type.Has(model.HTTPRequest) && picked > 0 {
			inputs = append(inputs, requestTarget(input, inKey)...)
		} else {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// requestTarget returns the path and query of a request that is handed on whole, if the key holds one of
// them. Any handler may be taken to read both.
func requestTarget(request *model.Value, inKey []*model.Value) []*model.Value {
	for _, part := range inKey {
		if request.Contains(part) && part.Kind == model.Field && part.Args[0].Bare().Text == "URL" &&
			(part.Text == "Path" || part.Text == "RawQuery") {
			return []*model.Value{
				model.Select(part.Args[0], &model.Value{Text: "Path", Type: model.TextType}),
				model.Select(part.Args[0], &model.Value{Text: "RawQuery", Type: model.TextType}),
			}
		}
	}
	return nil
}

func (f fill) delegates(value, input *model.Value) bool {
	return value.Find(func(v *model.Value) bool {
		return v.Kind == model.Source && strings.HasSuffix(v.Text, "."+model.ShortName(f.set.Func.Name)) &&
			slices.ContainsFunc(v.Args, input.Is)
	}) != nil
}

// needless returns a part of the key that is no scope or version and that the value does not depend on.
func (f fill) needless() *model.Value {
	if f.get == nil || f.set.Op.Value.Holds(model.HasUnknown|model.HasPending) {
		return nil
	}
	used := paths(f.set.Op.Value)
	for _, cond := range f.set.Op.When {
		if !cond.Mentions(f.get.Op.Site) {
			used = append(used, paths(cond)...)
		}
	}
	for _, part := range model.ShapeOf(f.get.Op.Key).All() {
		if v := part.Value; part.Kind == model.HolePart && v.Root().Kind == model.Param &&
			!v.Root().Marked(model.Receiver|model.Captured) &&
			!v.Holds(model.Scope|model.Freshness|model.Checksum|model.Identity) &&
			!slices.ContainsFunc(used, func(input *model.Value) bool { return overlap(input, v) }) {
			return v
		}
	}
	return nil
}
