// Package shop has one function for each setting and directive.
package shop

import "example.com/adoption/kv"

type Product struct {
	ID, Name string
	Margin   int
}

type Manual struct {
	Text    string
	Edition int
}

type Catalog interface {
	Name(id string) string
	Manual(id string) Manual
}

var (
	nameCache   = map[string]string{}
	labelCache  = map[string]string{}
	manualCache = map[string]Manual{}
	tagCache    = map[string][]string{}
)

func ConfiguredScope(c Catalog, id string) string {
	key := "name:storefront:" + id
	if name, ok := nameCache[key]; ok {
		return name
	}
	nameCache[key] = c.Name(id)
	return nameCache[key]
}

func ConfiguredStoreAndField(client kv.Client, p Product) {
	client.Park(0, "product:storefront:"+p.ID, p) // want `projection: .*Margin`
}

func ConfiguredVersion(c Catalog, id string) Manual {
	key := "manual:storefront:" + id
	if manual, ok := manualCache[key]; ok { // want `versioncheck: .*Edition`
		return manual
	}
	manual := c.Manual(id)
	manualCache[key] = manual
	return manual
}

func DisabledRule(id string) {
	if tags, ok := tagCache["tags:storefront:"+id]; ok {
		tags[0] = "sale"
	}
}

//cachevet:ignore keyscope every reader sees the same label
func Ignored(c Catalog, id string) string {
	key := "label:" + id
	if label, ok := labelCache[key]; ok {
		return label
	}
	label := c.Name(id)
	labelCache[key] = label
	return label
}
