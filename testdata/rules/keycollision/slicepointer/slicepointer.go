// Package slicepointer stores a pointer to the slice that it reads back.
package slicepointer

import "sync"

type Source interface{ Names(org string) []string }

var nameCache sync.Map

func Names(source Source, org string) []string {
	if hit, ok := nameCache.Load("names:" + org); ok {
		return hit.([]string)
	}
	names := source.Names(org)
	nameCache.Store("names:"+org, &names) // want `keycollision: .*is read as \[\]string .* holds \*\[\]string`
	return names
}
