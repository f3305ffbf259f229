package visibility

import (
	"os"

	"example.com/rules/internal/mem"
)

type Wishlist struct {
	Title   string
	Private bool
}

type Lists interface {
	Find(id string) Wishlist
	IsPrivate(id string) bool
}

var openCache, guardedCache mem.Cache[string, string]

func Open(lists Lists, id string) (string, error) {
	if title, ok := openCache.Get("list:public:" + id); ok { // want `versioncheck: .*Private`
		return title, nil
	}
	list := lists.Find(id)
	if list.Private {
		return "", os.ErrPermission
	}
	openCache.Set("list:public:"+id, list.Title)
	return list.Title, nil
}

func Guarded(lists Lists, id string) (string, error) {
	if title, ok := guardedCache.Get("list:public:" + id); ok && !lists.IsPrivate(id) {
		return title, nil
	}
	list := lists.Find(id)
	if list.Private {
		return "", os.ErrPermission
	}
	guardedCache.Set("list:public:"+id, list.Title)
	return list.Title, nil
}
