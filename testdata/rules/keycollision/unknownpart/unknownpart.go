// Package unknownpart stores two types under keys whose last parts are not known, and may well differ.
package unknownpart

import "sync"

type Source interface {
	Title(path []string) string
	Size(path []string) int
}

var cache sync.Map

func spell(path []string, last string) string {
	if len(path) == 0 {
		return last
	}
	return spell(path[1:], last) + "/" + path[0]
}

func Warm(source Source, path []string) {
	cache.Store("node:public:"+spell(path, "title"), source.Title(path))
	cache.Store("node:public:"+spell(path, "size"), source.Size(path))
}
