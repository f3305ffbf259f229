// Package variadic builds its keys in a loop over the parts.
package variadic

import (
	"strings"

	"example.com/rules/internal/mem"
)

func key(parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(part)
	}
	return b.String()
}

type Prices interface {
	Of(brand, model string) (int, error)
}

var runCache, apartCache mem.Cache[string, int]

func RunTogether(p Prices, brand, model string) (int, error) {
	return runCache.GetOrLoad(key(brand, model), func() (int, error) { return p.Of(brand, model) }) // want `keycollision: .*runs brand and model together`
}

func Apart(p Prices, brand, model string) (int, error) {
	return apartCache.GetOrLoad(key(brand, "/", model), func() (int, error) { return p.Of(brand, model) })
}
