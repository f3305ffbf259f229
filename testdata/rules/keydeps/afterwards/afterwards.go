package afterwards

import (
	"strings"

	"example.com/rules/internal/mem"
)

var shelfCache mem.Cache[string, []string]

type Shelves interface{ SKUs(shelf string) []string }

// The limit is applied after the cache, on a hit as on a miss.
func Top(s Shelves, shelf string, limit int) []string {
	shelf = strings.ToLower(strings.TrimSpace(shelf))
	skus, ok := shelfCache.Get("all:public:" + shelf)
	if !ok {
		skus = s.SKUs(shelf)
		shelfCache.Set("all:public:"+shelf, skus)
	}
	return skus[:min(limit, len(skus))]
}

func Trimmed(s Shelves, shelf string, limit int) []string {
	skus, ok := shelfCache.Get("top:public:" + shelf)
	if !ok {
		skus = s.SKUs(shelf)
		skus = skus[:min(limit, len(skus))]
		shelfCache.Set("top:public:"+shelf, skus) // want `keydeps: .*limit`
	}
	return skus
}
