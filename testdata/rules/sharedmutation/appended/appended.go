// Package appended grows and filters cached slices.
package appended

import (
	"slices"

	"example.com/rules/internal/mem"
)

type Roles interface {
	Rights(role string) ([]string, error)
}

var rightsCache mem.Cache[string, []string]

func rights(r Roles, role string) []string {
	list, _ := rightsCache.GetOrLoad(role, func() ([]string, error) { return r.Rights(role) })
	return list
}

func InPlace(r Roles, role, extra string) []string {
	return append(rights(r, role), extra) // want `sharedmutation: .*spare capacity`
}

func Clipped(r Roles, role, extra string) []string {
	return append(slices.Clip(rights(r, role)), extra)
}

func Without(r Roles, role, banned string) []string {
	all := rights(r, role)
	kept := all[:0] // want `sharedmutation: `
	for _, right := range all {
		if right != banned {
			kept = append(kept, right)
		}
	}
	return kept
}
