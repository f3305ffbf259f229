// Package crowded returns a hit, or one of many values that are each built at length.
package crowded

import "example.com/rules/internal/mem"

type Link struct {
	URL  string
	Uses int
}

type Source interface{ Link(id string) *Link }

var cache mem.Cache[string, *Link]

func twice(s string) string { return s + "/" + s }

func long(s string) string { return twice(twice(twice(twice(twice(twice(s)))))) }

func find(source Source, id string, kind int) *Link {
	if hit, ok := cache.Get(id); ok {
		return hit
	}
	switch kind {
	case 1:
		return &Link{URL: long(id) + "1"}
	case 2:
		return &Link{URL: long(id) + "2"}
	case 3:
		return &Link{URL: long(id) + "3"}
	case 4:
		return &Link{URL: long(id) + "4"}
	case 5:
		return &Link{URL: long(id) + "5"}
	case 6:
		return &Link{URL: long(id) + "6"}
	case 7:
		return &Link{URL: long(id) + "7"}
	case 8:
		return &Link{URL: long(id) + "8"}
	}
	link := source.Link(id)
	cache.Set(id, link)
	return link
}

func Use(source Source, id string, kind int) {
	find(source, id, kind).Uses++ // want `sharedmutation: `
}
