// Package legacy is excluded.
package legacy

type Page struct{ ID, EditorNote string }

//cachevet:nonsense
var pageCache = map[string]Page{}

func Warm(p Page) { pageCache["page:public:"+p.ID] = p }
