package keydeps

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/logic"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/term"
)

// A cover is the inputs that cannot differ between two calls that share an entry.
type cover struct {
	space *term.Space
	// whole has the IDs of those terms, with the codec through which each is in the key, if there is one.
	whole map[uint64]string
	// parts has the IDs of the terms of which some part is among them, and entities of those whose id is.
	parts, entities map[uint64]bool
	seen            map[*term.Term]bool
	tested          map[logic.Cond]bool
}

func newCover(space *term.Space) *cover {
	return &cover{space: space, whole: map[uint64]string{}, parts: map[uint64]bool{}, entities: map[uint64]bool{}, seen: map[*term.Term]bool{}, tested: map[logic.Cond]bool{}}
}

// plain drops what only changes how a value is held.
func plain(t *term.Term) *term.Term {
	for t.Kind == term.Copy || t.Kind == term.Record && len(t.Args) == 1 {
		t = t.Args[0]
	}
	return t
}

// add takes in a term, and all that it tells.
func (c *cover) add(t *term.Term, codec string) {
	if t = plain(t); c.seen[t] || t.IsConstant() {
		return
	}
	c.seen[t], c.whole[t.ID()] = true, codec
	switch t.Kind {
	case term.Field, term.Elem:
		c.addPart(t)
		return
	case term.Decoded:
		return
	case term.Source:
		c.addAskedWith(t)
		return
	case term.Encoded:
		codec = t.Text
	case term.Choice, term.Bool:
		c.addTests(t)
	case term.Call:
		if t.Text == "len" {
			return
		}
	case term.Equal:
		if t.Args[1].IsZero() && t.Args[0].Type.Kind != ir.Bool { // it only tells that there is a value
			return
		}
	}
	for _, arg := range t.Args {
		c.add(arg, codec)
	}
}

func (c *cover) addTests(t *term.Term) {
	for _, cond := range t.Conds {
		if c.tested[cond|1] {
			continue
		}
		c.tested[cond|1] = true
		for _, test := range c.space.Tests(cond) {
			if !test.Holds(term.Source) {
				c.add(test, "")
			}
		}
	}
}

func (c *cover) addPart(t *term.Term) {
	owner := plain(t.Args[0])
	switch {
	case t.Kind == term.Elem && t.Args[1].Kind == term.Turn:
		c.whole[owner.ID()] = ""
	case t.Kind == term.Elem && t.Args[1].Kind == term.Const && owner.Type.Kind == ir.Slice:
		return // one element does not stand for the list
	case t.Kind == term.Elem:
		c.add(t.Args[1], "")
	case owner.Kind == term.Decoded && isFromRequest(owner): // a client sets each field, whatever the id
	case naming.IsIdentity(t.Text, ownerName(t)) && !strings.HasPrefix(t.Text, "["): // a request's other parameters do not follow from its id
		entity := owner
		for entity.Kind == term.Field && entity.Symbol != nil && entity.Symbol.Embedded {
			entity = plain(entity.Args[0])
		}
		c.entities[entity.ID()] = true
	}
	for ; ; owner = plain(owner.Args[0]) {
		if c.parts[owner.ID()] = true; !owner.IsStep() {
			break
		}
	}
	switch owner.Kind {
	case term.Source:
		c.addAskedWith(owner)
	case term.Call, term.Choice:
		for _, arg := range owner.Args {
			if isScalar(arg) {
				c.add(arg, "")
			}
		}
	}
}

func ownerName(field *term.Term) string {
	if field.Symbol != nil {
		return field.Symbol.Owner
	}
	return ""
}

// addAskedWith takes what a source gave for as good as what it was asked with: it may be its one name.
func (c *cover) addAskedWith(source *term.Term) {
	for _, arg := range source.Args {
		if !catalog.IsRequest(arg.Type) && (arg.Kind != term.Param || isScalar(arg)) {
			c.add(arg, "")
		}
	}
}

func isScalar(t *term.Term) bool {
	kind := t.Type.Pointee().Kind
	return kind == ir.String || kind == ir.Number || kind == ir.Bool || t.Type.IsText()
}

// addFixed takes in the inputs that a condition allows only one value.
func (c *cover) addFixed(when logic.Cond) {
	for _, forced := range c.space.Forced(when) {
		switch test, isTrue := c.space.Term(forced.Atom), forced.Value; {
		case test.Kind == term.Equal && isTrue && test.Args[0].Kind == term.Call && test.Args[0].Text == "len":
			c.add(test.Args[0].Args[0], "")
		case test.Kind == term.Equal && isTrue && !test.Args[0].Type.IsError():
			if test.Args[1].IsConstant() || c.has(test.Args[1]) {
				c.add(test.Args[0], "")
			} else if c.has(test.Args[0]) {
				c.add(test.Args[1], "")
			}
		case test.Kind == term.Less && !isTrue && test.Args[0].IsZero():
			c.add(test.Args[1], "")
		default:
			c.whole[test.ID()] = ""
		}
	}
}

// has reports whether a term, or something that it is a part of, is covered.
func (c *cover) has(t *term.Term) bool {
	var path []*term.Term
	for t = plain(t); ; t = plain(t.Args[0]) {
		if codec, ok := c.whole[t.ID()]; ok || c.entities[t.ID()] {
			return !slices.ContainsFunc(path, func(step *term.Term) bool {
				if step.Symbol == nil {
					return false
				}
				_, written := catalog.EncodedName(codec, step.Symbol)
				return !written
			})
		}
		if !t.IsStep() && t.Kind != term.Decoded {
			return false
		}
		path = append(path, t)
	}
}
