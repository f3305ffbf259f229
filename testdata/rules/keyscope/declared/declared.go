package declared

import (
	"context"
	"sync"

	"example.com/rules/internal/shop"
)

type Kiosk struct {
	catalog shop.Catalog
	//cachevet:scope public a kiosk has no logins
	nameCache sync.Map
	//cachevet:cache
	recent sync.Map
	//cachevet:notcache an audit trail of what was shown
	shownCache sync.Map
	plainCache sync.Map
}

//cachevet:scope public printed labels are the same for everyone
func labelKey(id string) string { return "label:" + id }

func (k *Kiosk) Show(ctx context.Context, id string) {
	name, _ := k.catalog.Name(ctx, id)
	k.nameCache.Store("name:"+id, name)
	k.recent.Store("recent:"+id, name) // want `keyscope: key "recent:`
	k.shownCache.Store("shown:"+id, name)
	k.plainCache.Store(labelKey(id), name)
	k.plainCache.Store("old:"+id, name) //cachevet:ignore keyscope the tills still read this shape
}
