// Package shared uses a dependency that the modules setting lists.
package shared

import "example.com/cachelib"

type Story struct{ ID, Title, EditorNote string }

func Publish(s Story) {
	cachelib.Announce(s.ID, s) // want `projection: .*EditorNote`
}
