package scopes

import (
	"strings"
	"sync"
)

type Source interface{ Name(id string) string }

//cachevet:stale 1m names rarely change
var bareCache, constantCache, scopedCache sync.Map

func Warm(s Source, id string) {
	bareCache.Store(id, s.Name(id))                // want `keyscope: key "\{id\}"`
	constantCache.Store("featured", s.Name("top")) // want `keyscope: key "featured"`
	scopedCache.Store("name:public:"+id, s.Name(id))
}

var slugCache = map[string]string{}

func Slug(title string) string {
	slug, ok := slugCache[title]
	if !ok {
		slug = strings.ToLower(strings.ReplaceAll(title, " ", "-"))
		slugCache[title] = slug
	}
	return slug
}
