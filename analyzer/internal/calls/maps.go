package calls

import (
	"path"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/ir"
	"github.com/cachevet/cachevet/analyzer/internal/naming"
	"github.com/cachevet/cachevet/analyzer/internal/term"
	"github.com/cachevet/cachevet/analyzer/internal/wiring"
)

// MayBeStore reports whether a long-lived map is worth following as a store: something updates it, and it is named as a
// cache or one function reaches both a lookup and an update.
func (ms *Models) MayBeStore(mapID string) bool {
	may, ok := ms.maps[mapID]
	if !ok {
		may = ms.wiring.IsUpdated(mapID) && (naming.NamesCache(path.Base(mapID)) || ms.wiring.MayFill(mapID))
		ms.maps[mapID] = may
	}
	return may
}

// MapID identifies the long-lived map that a term is, or the map of maps that it lies in; or is empty.
func MapID(t *term.Term) string {
	if root := t.Root(); root.Kind == term.Hit || root.Kind == term.Source || root.Kind == term.Decoded || catalog.IsRequestPart(t.Type) {
		return ""
	}
	switch t.Kind {
	case term.Elem, term.Copy:
		return MapID(t.Args[0])
	case term.Field, term.Global:
		if t.Symbol != nil {
			return t.Symbol.ID
		}
	case term.Captured:
		return wiring.CapturedID(t.At.Frame.Func, t.Index)
	case term.Param:
		return t.Type.Pointee().Decl
	}
	return ""
}

// IsMapStore reports whether a map is followed as a store.
func (ms *Models) IsMapStore(t *term.Term) bool {
	return t.Type.Kind == ir.Map && ms.MayBeStore(MapID(t))
}
