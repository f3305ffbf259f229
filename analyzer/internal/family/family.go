// Package family groups operations into key families, one key shape in one store, and tells the caches
// among them from logins, locks, counters and queues.
package family

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// An Entry is what other packages need to know of one operation on a family.
type Entry struct {
	// Package is an import path, and Function is as in "site.Service.Card".
	Package, Function string
	// Store and Class are the model.StoreName and model.StoreClass.
	Store, Class string
	// Pattern is the family's; Exact is this operation's own, with any constants that its caller gave.
	Pattern, Exact string
	// Key is as in "article:{id}".
	Key      string
	Action   model.Action
	Flags    model.Flags
	Evidence Evidence
	// Types are the one that a Set stores, or those that a Get reads.
	Types []model.Type
	// Loader is the call that a Set's value comes from.
	Loader string
	// Partners are the IDs of the families that a Set writes together with its own.
	Partners []string
}

// ID identifies the entry's family. A key that spells words means the same to every client of a server.
func (e *Entry) ID() string {
	switch {
	case !model.WordedPattern(e.Pattern) || e.Flags&model.Flight != 0:
	case e.Flags&model.Remote != 0:
		return "remote " + e.Pattern
	case e.Flags&model.Abstract != 0:
		return e.Class + " " + e.Pattern
	}
	return e.Store + " " + e.Pattern
}

// SharesStore reports whether two entries may be in one store.
func (e *Entry) SharesStore(other *Entry) bool {
	switch both := e.Flags & other.Flags; {
	case both&model.Remote != 0, within(e.Store, other.Store), within(other.Store, e.Store):
		return true
	case e.Class != other.Class || e.Class == "":
		return false
	default: // one of them knows its store only as a parameter
		return both&model.Abstract != 0 || within(e.Class, e.Store) || within(e.Class, other.Store)
	}
}

func within(outer, inner string) bool { return inner == outer || strings.HasPrefix(inner, outer+".") }

// A Site is an operation of the analysed package.
type Site struct {
	Entry
	Op   *model.Op
	Func *model.Function
	// Family is nil for an operation that names no entry, or whose key is still open.
	Family *Family
	// Callers are the same operation in the package's functions that call Func.
	Callers []*Site

	index int // among the sites of Func
}

// A Family is one key shape in one store, as far as the analysed package can see.
type Family struct {
	ID string
	// Sites are its operations in this package; Entries are those and the ones in imported packages.
	Sites   []*Site
	Entries []*Entry
	// Evidence is that of all its entries.
	Evidence Evidence
	// NotCache says why it is taken for something else.
	NotCache string
}

// IsCache reports whether the rules apply. It is false for a nil Family.
func (f *Family) IsCache() bool { return f != nil && f.NotCache == "" }

// Has reports whether any of the family's entries has the action.
func (f *Family) Has(action model.Action) bool {
	return slices.ContainsFunc(f.Entries, func(e *Entry) bool { return e.Action == action })
}

// Key names the family's key as the code that makes it does, a lookup for choice.
func (f *Family) Key() string {
	rank := func(e *Entry) int {
		switch {
		case !e.Evidence.Has(Defining):
			return 2
		case e.Action != model.Get:
			return 1
		}
		return 0
	}
	return slices.MinFunc(f.Entries, func(a, b *Entry) int { return cmp.Compare(rank(a), rank(b)) }).Key
}

// A Package is the operations of one package, grouped.
type Package struct {
	Words    *catalog.Vocabulary
	Families []*Family
	// Functions holds each function's sites, in the order that they run.
	Functions [][]*Site

	byID     map[string]*Family
	byOp     map[*model.Op]*Site
	byFunc   map[*model.Function][]*Site
	byLookup map[lookup][]*Site
}

// A lookup names one Get. It gathers the Get, its Set and the uses of its hit, however far apart they are.
type lookup struct {
	function *model.Function
	site     uint64
}

func (p *Package) indexLookups(site *Site) {
	add := func(id uint64) {
		key := lookup{site.Func, id}
		if sites := p.byLookup[key]; len(sites) == 0 || sites[len(sites)-1] != site {
			p.byLookup[key] = append(sites, site)
		}
	}
	switch op := site.Op; {
	case op.Action == model.Use:
		op.Value.Walk(func(v *model.Value) bool {
			if v.Kind == model.Hit || v.Kind == model.Found {
				add(v.Site)
			}
			return v.Holds(model.HasHit) && v.Kind != model.Hit
		})
	case op.Action == model.Get, op.Action == model.Set && op.Site != 0:
		add(op.Site)
	}
}

// Family returns the family of that ID, or nil.
func (p *Package) Family(id string) *Family { return p.byID[id] }

// Around returns the sites near site in its function, and its place among them.
func (p *Package) Around(site *Site) ([]*Site, int) {
	return model.Around(p.byFunc[site.Func], site.index)
}

// Partner returns the Set that follows a Get's miss, or the Get whose miss leads to a Set, or nil.
func (p *Package) Partner(site *Site) *Site {
	if site.Op.Has(model.Paired) {
		for _, other := range p.byLookup[lookup{site.Func, site.Op.Site}] {
			if other.Op.Pattern == site.Op.Pattern && other.Action != site.Action &&
				(other.Action == model.Get || other.Action == model.Set) {
				return other
			}
		}
	}
	return nil
}

// Group builds the families of the package at path, named name, from its functions and its imports' entries.
func Group(path, name string, words *catalog.Vocabulary, functions []*model.Function, imported []Entry) *Package {
	p := &Package{Words: words, byID: map[string]*Family{}, byFunc: map[*model.Function][]*Site{}, byLookup: map[lookup][]*Site{}}
	byOp := map[*model.Op]*Site{}
	p.byOp = byOp
	for _, function := range functions {
		sites := make([]*Site, len(function.Ops))
		for i, op := range function.Ops {
			sites[i] = &Site{
				Op:    op,
				Func:  function,
				index: i,
				Entry: Entry{Package: path, Function: name + "." + function.Name, Action: op.Action, Flags: op.Flags},
			}
			byOp[op] = sites[i]
			p.indexLookups(sites[i])
		}
		p.Functions, p.byFunc[function] = append(p.Functions, sites), sites
	}
	for _, sites := range p.Functions {
		for _, site := range sites {
			if from := site.Op.From; from != nil && byOp[from.Original] != nil {
				byOp[from.Original].Callers = append(byOp[from.Original].Callers, site)
			}
			p.describe(site)
		}
		notePartners(sites)
	}
	for i := range imported {
		p.join(&imported[i])
	}
	for _, sites := range p.Functions {
		for _, site := range sites {
			if site.Action.Keyed() && !site.Op.Has(model.Open) {
				site.Family = p.join(&site.Entry)
				site.Family.Sites = append(site.Family.Sites, site)
			}
		}
	}
	caches := map[string]bool{}
	for _, f := range p.Families {
		caches[f.Entries[0].Store] = caches[f.Entries[0].Store] || f.Evidence.Has(Fills|Negative)
	}
	for _, f := range p.Families {
		f.NotCache = f.classify(caches[f.Entries[0].Store])
	}
	return p
}

func (p *Package) join(entry *Entry) *Family {
	id := entry.ID()
	f := p.byID[id]
	if f == nil {
		f = &Family{ID: id}
		p.byID[id], p.Families = f, append(p.Families, f)
	}
	f.Entries = append(f.Entries, entry)
	f.Evidence |= entry.Evidence
	return f
}

// notePartners finds the entries that one function writes for one thing: under one id, or with one value.
func notePartners(sites []*Site) {
	var sets []*Site
	for _, site := range sites {
		if site.Action == model.Set && !site.Op.Has(model.Open|model.Flight|model.Unnamed) && len(sets) < maxPartners {
			sets = append(sets, site)
		}
	}
	for _, a := range sets {
		for _, b := range sets {
			if a.ID() != b.ID() && (a.SharesStore(&b.Entry) || a.Op.Key.Is(b.Op.Key)) &&
				a.Op.Pos != b.Op.Pos && !a.Op.When.Excludes(b.Op.When) &&
				!a.Op.Payload().IsConstant() &&
				a.Op.Payload().Is(b.Op.Payload()) {
				a.Partners = append(a.Partners, b.ID())
			}
		}
	}
}

// maxPartners bounds the pairs compared in a function that writes very many entries.
const maxPartners = 32

// Exported returns the entries that importers need: those received, and this package's own, each once.
func (p *Package) Exported() []Entry {
	var entries []Entry
	for _, f := range p.Families {
		if f.NotCache == PlainMap {
			continue
		}
		for _, entry := range f.Entries {
			entries = append(entries, *entry)
		}
	}
	return Distinct(entries)
}

// Distinct sorts entries and drops those that say nothing new.
func Distinct(entries []Entry) []Entry {
	compare := func(a, b Entry) int {
		return cmp.Or(
			cmp.Compare(a.Package, b.Package),
			cmp.Compare(a.Store, b.Store),
			cmp.Compare(a.Exact, b.Exact),
			cmp.Compare(a.Pattern, b.Pattern),
			cmp.Compare(a.Action, b.Action),
			cmp.Compare(a.Flags, b.Flags),
			cmp.Compare(a.Evidence, b.Evidence),
			cmp.Compare(a.Loader, b.Loader),
			slices.CompareFunc(
				a.Types,
				b.Types,
				func(x, y model.Type) int { return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Traits, y.Traits)) },
			),
			slices.Compare(a.Partners, b.Partners),
		)
	}
	slices.SortStableFunc(entries, compare)
	return slices.CompactFunc(entries, func(a, b Entry) bool { return compare(a, b) == 0 })
}

// Publish returns a summary as importers should see it: without operations on plain maps, and with those
// that no rule has judged marked so.
func (p *Package) Publish(summary *model.Summary, judged func(token.Pos) bool) *model.Summary {
	if len(summary.Ops) == 0 {
		return summary
	}
	published := *summary
	published.Ops = nil
	for _, op := range summary.Ops {
		copied := *op
		if site := p.byOp[op.Original]; site != nil && site.Family != nil {
			if site.Family.NotCache == PlainMap {
				continue
			}
			copied.Flags &^= model.Unnamed
			if !site.Family.IsCache() || !judged(site.Op.Pos) {
				copied.Flags |= model.Muted
			}
		}
		copied.Original = nil
		published.Ops = append(published.Ops, &copied)
	}
	return &published
}
