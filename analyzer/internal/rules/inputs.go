package rules

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// This file tells which of a value's inputs a key must hold.

// varies reports whether an input is data that can differ between two calls that share the store.
func (f fill) varies(input *model.Value) bool {
	root, store := input.Root(), f.set.Op.Store.Root()
	if !isPlainData(input.Bare()) || input.Along(isPlumbing) || input.Along(f.isParsedApart) {
		return false
	}
	switch {
	case root.Kind == model.Context: // but a container of services is the same in every context
		return input.Marked(model.Scope) || !input.Along(func(step *model.Value) bool { return step.Owner.Has(model.Service) })
	case root.Kind == model.Counter: // of a loop around the lookup, not within the load
		return root.Text != "rangeindex" && root.Text != "" && f.isInLoopOf(root)
	case root.Kind != model.Param:
		return false
	case root.Is(store) && !isOptions(root): // the store lives and dies with it
		return false
	case root.Marked(model.Receiver | model.Captured):
		return store.Kind == model.Global && len(input.Steps()) <= 1 && input.Type.Class <= model.Bool
	case root == input.Bare() && f.isAllPlumbing(root):
		return false
	}
	// An entity handed in beside an id is most likely the one that the id names.
	return root.Type.Class != model.Struct && root.Type.Class != model.Interface || root.Type.Has(model.Request|model.NamesScope) ||
		slices.ContainsFunc(
			paths(f.get.Op.Key),
			root.Contains,
		) || root.Type.Class == model.Struct && input.Type.Class <= model.Bool && input.Marked(model.Scope)
}

// isParsedApart reports whether step was parsed from a request, and the key takes no field of it. The key may
// then read the same parameters by their names.
func (f fill) isParsedApart(step *model.Value) bool {
	return step.Marked(model.Parsed) && !slices.ContainsFunc(paths(f.get.Op.Key), step.Contains)
}

// isAllPlumbing reports whether a parameter is a struct of options that only say how to load.
func (f fill) isAllPlumbing(param *model.Value) bool {
	fields := f.set.Func.Fields[param.Index]
	return len(fields) > 0 && !slices.ContainsFunc(fields, func(field *model.Value) bool { return !isPlumbing(field) })
}

func (f fill) isInLoopOf(counter *model.Value) bool {
	return f.get.Op.When.Entails(func(atom *model.Value, truth bool) bool {
		return truth && slices.ContainsFunc(atom.Args, counter.Is)
	})
}

// outlined returns what a test for nil or for a length was on. Found empty, all of that is known.
func outlined(path *model.Value) *model.Value {
	if path.Kind == model.Field && path.Text == model.Outline {
		return path.Args[0]
	}
	return path
}

// isOptions reports whether a parameter is a call's options, which may carry a cache that outlives them.
func isOptions(param *model.Value) bool {
	return !param.Marked(model.Receiver) && (param.Type.Has(model.Request) || param.Type.Elem == model.Func)
}

func isPlainData(v *model.Value) bool {
	switch v.Type.Class {
	case model.Func, model.Interface, model.ContextClass, model.ErrorClass, model.Duration, model.Other:
		return false
	case model.Any:
		return v.Root().Kind != model.Context || v.Marked(model.Scope)
	}
	return v.Type.Elem != model.Func && v.Type.Elem != model.Interface && !v.Type.Has(model.HTTPRequest|model.Headers)
}

func isPlumbing(step *model.Value) bool {
	if step.Type.Has(model.HTTPRequest) {
		return false // though a framework calls it a context
	}
	if step.Marked(model.Incidental) || step.Type.Has(model.Handle|model.Live|model.Wrapper) {
		return true
	}
	return step.Type.Class == model.Struct && catalog.DeploymentWords.Ends(catalog.Split(model.ShortName(step.Type.Name)))
}

// covers reports whether the parts of a key tell two values of an input apart.
func covers(inKey []*model.Value, input *model.Value) bool {
	return slices.ContainsFunc(inKey, func(part *model.Value) bool {
		if part.Kind == model.Encoded {
			hidden, whole := catalog.Hides(part.Text), part.Args[0]
			if part = whole; whole.Contains(input) && !whole.Type.Has(model.OwnJSON) {
				return !slices.ContainsFunc(
					input.Steps()[len(whole.Steps()):],
					func(step *model.Value) bool { return step.Marked(hidden) },
				)
			}
		}
		// Of a struct that is passed on whole, the part in the key may be all that is read.
		return overlap(part, input) && !isGlimpse(part, input) || identifies(part, input) || spellsURL(part, input)
	})
}

// isGlimpse reports whether part is only the length of a list, or one of its elements.
func isGlimpse(part, list *model.Value) bool {
	part = part.Bare()
	isOne := part.Kind == model.Elem && part.Args[1].Kind == model.Const
	return list.Type.Class == model.Slice && (isOne || outlined(part) != part) && part.Args[0].Bare().Is(list.Bare())
}

// identifies reports whether part is the id of an entity that input is another field of.
func identifies(part, input *model.Value) bool {
	field := part.Bare()
	if field.Kind != model.Field || field.Root().Type.Has(model.HTTPRequest) {
		return false
	}
	namesOwner := field.Owner != nil && strings.HasPrefix(model.ShortName(field.Owner.Name), field.Text) // Repository.Repo
	if !namesOwner && !field.Marked(model.Identity|model.Checksum|model.Freshness) &&
		!catalog.AddressWords.Ends(catalog.Split(field.Text)) {
		return false
	}
	for owner := field; owner.Kind == model.Field; {
		if owner = owner.Args[0].Bare(); owner.Contains(input) {
			// One argument of any type may be asserted to be an entity on one path and options on another.
			isOther := func(v *model.Value) bool {
				return v.Bare().Is(owner) && v.Type.Concrete() && v.Type.Name != owner.Type.Name && owner.Type.Class != model.Any
			}
			return !owner.Type.Has(model.Request) && !input.Along(isOther)
		}
	}
	return false
}

// spellsURL reports whether part is a request's RequestURI, and input a piece of its URL.
func spellsURL(part, input *model.Value) bool {
	return part.Kind == model.Field && part.Text == "RequestURI" && part.Args[0].Contains(input) &&
		input.Along(func(step *model.Value) bool { return step.Text == "URL" })
}

// isSettled reports whether an input is compared with the entry on a hit, or has one value whenever the
// cache is used at all.
func (f fill) isSettled(input *model.Value) bool {
	involves := func(cond *model.Value) bool {
		return slices.ContainsFunc(paths(cond), func(path *model.Value) bool { return overlap(outlined(path), input) })
	}
	isCompared := func(atom *model.Value) bool {
		return atom.Kind != model.Hit && atom.Kind != model.If && atom.Type.Class == model.Bool && atom.Mentions(f.get.Op.Site) &&
			slices.ContainsFunc(atom.Args, func(arg *model.Value) bool {
				return (arg.Kind == model.Influence || !arg.Mentions(f.get.Op.Site)) && involves(arg)
			})
	}
	if slices.ContainsFunc(f.around, func(site *family.Site) bool {
		return slices.ContainsFunc(
			site.Op.When,
			func(cond *model.Value) bool { return cond.Holds(model.HasHit) && cond.Find(isCompared) != nil },
		)
	}) {
		return true
	}
	pins := func(atom *model.Value, truth bool) bool {
		isResult := atom.Kind == model.Compare && atom.Args[0].Kind == model.Call && atom.Args[0].Text != "len"
		return !atom.Holds(model.HasSource|model.HasHit) && !isResult && leavesOneValue(atom, truth) && involves(atom)
	}
	return f.get.Op.When.Entails(pins) || f.set.Op.When.Entails(pins)
}

// leavesOneValue tells "n <= 0" and "len(s) == 0" from "id != 0", which leaves all the others.
func leavesOneValue(atom *model.Value, truth bool) bool {
	return atom.Kind != model.Compare && atom.Text != model.TypeTest || atom.Text == "==" && truth ||
		atom.Text == "<" && !truth && atom.Args[0].IsZero()
}
