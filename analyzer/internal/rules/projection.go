package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/family"
	"github.com/cachevet/cachevet/analyzer/internal/model"
	"github.com/cachevet/cachevet/analyzer/report"
)

// projection reports a private field that reaches a cached value or a key.
//
//	cache.Set("article:public:"+a.ID, Card{Title: a.Title, Note: a.EditorNote})
func (c *checker) projection(f *family.Family) {
	keyReported := false
	for _, site := range f.Sites {
		if site.Op.Has(model.Flight) {
			continue
		}
		if !keyReported && site.Action != model.Evict {
			if name := arises(site, c.secretInKey); name != "" {
				keyReported = true
				c.report(report.Projection, site, "key %q holds %s in clear; leave it out, or key on a hash of it", site.Key, name)
			}
		}
		if site.Action == model.Set {
			if message := arises(site, c.secretInValue); message != "" {
				c.report(report.Projection, site, "value under key %q %s", site.Key, message)
			}
		}
	}
}

func (c *checker) secretInKey(op *model.Op) string {
	if op.Has(model.Open) {
		return ""
	}
	// A value whose structure is lost may have held a secret anywhere; that shows nothing about this key.
	if op.Key.Find(func(v *model.Value) bool { return v.Kind == model.Influence && len(v.Args) > 1 }) != nil {
		return ""
	}
	for _, found := range leaks(op.Key, "") {
		if found.marks&(model.Forbidden|model.Credential) != 0 || !c.isPrivileged(op) {
			return found.name
		}
	}
	return ""
}

func (c *checker) secretInValue(op *model.Op) string {
	if op.Has(model.Open) {
		return ""
	}
	for _, found := range leaks(op.Value, op.Codec) {
		if !c.forbids(op, found) {
			continue
		}
		if found.within != "" {
			return fmt.Sprintf("holds a whole %s, with %s; cache a projection that leaves it out", found.within, found.name)
		}
		return fmt.Sprintf("holds %s; leave it out of the projection", found.name)
	}
	return ""
}

func (c *checker) forbids(op *model.Op, found leak) bool {
	switch {
	case found.marks&model.Forbidden != 0:
		return true
	case found.marks&model.Editorial != 0:
		// In the runtime the scope is an argument, and a projection may copy a note for some scopes only.
		if op.Has(model.Runtime) {
			return !found.conditional
		}
		return !c.isPrivileged(op) && model.ShapeOf(op.Key).Unresolved() == "" && (!found.conditional || !c.hasDynamicScope(op))
	case found.inHeaders:
		return true
	case c.cachesCredential(op):
		return false
	}
	leaves := op.Has(model.Remote) || op.Has(model.Abstract) && op.Has(model.Serialises)
	return leaves || found.inView || op.Declared&model.DeclaredPublic != 0 || c.spells(op, catalog.PublicScopes)
}

func (c *checker) spells(op *model.Op, words catalog.WordSet) bool {
	return slices.ContainsFunc(model.ShapeOf(op.Key).All(), func(part model.Part) bool {
		return part.Kind == model.LiteralPart && words.In(c.Words.Words(part.Text))
	})
}

func (c *checker) hasDynamicScope(op *model.Op) bool { return strings.HasPrefix(c.Scope(op), "{") }

func (c *checker) isPrivileged(op *model.Op) bool {
	return op.Declared&model.DeclaredPrivileged != 0 ||
		catalog.PrivilegedScopes.In(c.Words.Words(model.ShapeOf(op.Key).String())) && !c.spells(op, catalog.PublicScopes)
}

// cachesCredential reports whether the credential is the very thing being cached.
func (c *checker) cachesCredential(op *model.Op) bool {
	payload := op.Payload()
	names := c.Words.Words(
		op.Pattern + " " + model.ShortName(payload.Type.Name) + " " + model.WithoutPackage(model.StoreName(op.Store)),
	)
	return payload.Marked(model.Credential) || catalog.CredentialStoreWords.In(names)
}
