package text

import "sync"

type Translator interface {
	Title(id, dialect string) string
}

var titleCache sync.Map

func Title(t Translator, id, dialect string) string {
	key := "title:public:" + id
	if hit, ok := titleCache.Load(key); ok {
		return hit.(string)
	}
	title := t.Title(id, dialect)
	titleCache.Store(key, title) // want `keydeps: .*dialect`
	return title
}
