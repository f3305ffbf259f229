// Package old has findings in the baseline, and one more of the same kind.
package old

type Source interface{ Name(id string) string }

var nameCache = map[string]string{}

func Name(source Source, id string) string {
	key := "name:" + id
	if name, ok := nameCache[key]; ok {
		return name
	}
	name := source.Name(id)
	nameCache[key] = name
	return name
}

type Page struct{ ID, EditorNote string }

var pageCache, previewCache = map[string]Page{}, map[string]Page{}

func Warm(p Page) {
	pageCache["page:public:"+p.ID] = p
	previewCache["page:public:"+p.ID] = p // want `projection: .*EditorNote`
}
