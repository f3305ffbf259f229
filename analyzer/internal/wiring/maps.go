package wiring

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// mapUses are the functions that index one long-lived map.
type mapUses struct {
	lookups, updates []*ir.Func
	meet, known      bool
	// nested is set if the entries of the maps within it are set.
	nested bool
}

// CapturedID identifies a variable that function literals share.
func CapturedID(f *ir.Func, index int) string { return f.Top().Symbol.ID + "#" + strconv.Itoa(index) }

// mapID identifies the field, global or captured variable that holds a map, or the map of maps that it lies in.
func (w *Wiring) mapID(f *ir.Func, n *ir.Node, depth int) string {
	switch n.Op {
	case ir.Field, ir.Global:
		if n.Symbol.Tag == "" { // a tag marks data, which is encoded or stored with its record
			return n.Symbol.ID
		}
	case ir.Index, ir.Deref:
		return w.mapID(f, n.Kids[0], depth)
	case ir.Local:
		if f.Symbol.Method && int(n.Index) == f.Params[0] {
			return n.Type.Pointee().Decl
		}
		for _, source := range w.sources(f, int(n.Index)) {
			if depth < maxAliasDepth {
				if id := w.mapID(source.fn, source.node, depth+1); id != "" && source.node.Op != ir.Local {
					return id
				}
			}
			if source.fn != f {
				return CapturedID(f, int(n.Index))
			}
		}
	}
	return ""
}

func (w *Wiring) noteMapUse(f *ir.Func, index *ir.Node, updates bool) {
	x := index.Kids[0]
	if x.Type.Kind != ir.Map || catalog.IsRequestPart(x.Type) || catalog.IsLibrary(ir.Unversioned(x.Type.Elem.Pointee().Pkg)) {
		return
	}
	id := w.mapID(f, x, 0)
	if id == "" {
		return
	}
	if w.maps[id] == nil {
		w.maps[id] = &mapUses{}
	}
	uses := &w.maps[id].lookups
	if updates {
		uses = &w.maps[id].updates
		w.maps[id].nested = w.maps[id].nested || x.Op == ir.Index
	}
	if !slices.Contains(*uses, f) {
		*uses = append(*uses, f)
	}
}

// MapsOf returns the IDs of the long-lived maps that a node indexes, empties or replaces.
func (w *Wiring) MapsOf(f *ir.Func, n *ir.Node) []string {
	var ids []string
	candidates := n.Kids[:min(1, len(n.Kids))]
	if n.Op == ir.Call {
		candidates = n.Kids[1:]
	}
	for _, x := range candidates {
		if x.Type.Kind == ir.Map {
			ids = append(ids, w.mapID(f, x, 0))
		}
	}
	return ids
}

// IsUpdated reports whether an entry of the map is set by any function but one that makes its holder.
func (w *Wiring) IsUpdated(mapID string) bool {
	uses := w.maps[mapID]
	return uses != nil && slices.ContainsFunc(uses.updates, func(f *ir.Func) bool {
		return !w.Allocates(f, &ir.Type{Decl: mapID[:max(0, strings.LastIndexByte(mapID, '.'))]})
	})
}

// maxFillDistance is the most calls from a function to a lookup, and to the update that may follow its miss.
const maxFillDistance = 6

// MayFill reports whether one function reaches both a lookup and an update of the map.
func (w *Wiring) MayFill(mapID string) bool {
	uses := w.maps[mapID]
	if uses == nil {
		return false
	}
	if !uses.known {
		uses.known = true
		lookups := w.Ancestors(uses.lookups, maxFillDistance)
		for f := range w.Ancestors(uses.updates, maxFillDistance) {
			uses.meet = uses.meet || lookups[f] && len(f.Params)+len(f.Results) > 0
		}
	}
	return uses.meet
}

// IsNested reports whether the map's entries lie in maps within it.
func (w *Wiring) IsNested(mapID string) bool { return w.maps[mapID] != nil && w.maps[mapID].nested }

// IsState reports whether a map is a struct's field that is looked up, and so a table that may change.
func (w *Wiring) IsState(mapID string) bool {
	uses := w.maps[mapID]
	return uses != nil && slices.ContainsFunc(uses.lookups, func(f *ir.Func) bool {
		return f.Receiver() != nil && strings.HasPrefix(mapID, f.Receiver().Pointee().Decl+".")
	})
}
