// Package headerloop copies a response's headers one by one.
package headerloop

import (
	"net/http"

	"example.com/rules/internal/mem"
)

var cache mem.Cache[string, map[string][]string]

func All(path string, response *http.Response) {
	kept := map[string][]string{}
	for name, values := range response.Header {
		kept[name] = values
	}
	cache.Set("all:public:"+path, kept) // want `projection: .*Set-Cookie`
}

func EachValue(path string, response *http.Response) {
	kept := http.Header{}
	for name, values := range response.Header {
		for _, value := range values {
			kept.Add(name, value)
		}
	}
	cache.Set("each:public:"+path, kept) // want `projection: .*Set-Cookie`
}

func Filtered(path string, response *http.Response) {
	kept := map[string][]string{}
	for name, values := range response.Header {
		if name != "Set-Cookie" {
			kept[name] = values
		}
	}
	cache.Set("filtered:public:"+path, kept)
}

func Scrubbed(path string, response *http.Response) {
	kept := map[string][]string{}
	for name, values := range response.Header {
		kept[name] = values
	}
	delete(kept, "Set-Cookie")
	cache.Set("scrubbed:public:"+path, kept)
}

func ScrubbedFirst(path string, response *http.Response) {
	response.Header.Del("Set-Cookie")
	kept := map[string][]string{}
	for name, values := range response.Header {
		kept[name] = values
	}
	cache.Set("first:public:"+path, kept)
}
