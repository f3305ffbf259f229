// Package missonly refuses some callers, but only when it has to load.
package missonly

import (
	"os"
	"slices"

	"example.com/rules/internal/mem"
)

type Badge struct{ Doors []string }

type Office interface {
	Badge(serial string) (Badge, error)
}

var laxCache, strictCache mem.Cache[string, Badge]

func opens(b Badge, doors []string) error {
	for _, door := range doors {
		if !slices.Contains(b.Doors, door) {
			return os.ErrPermission
		}
	}
	return nil
}

func Lax(office Office, serial string, doors []string) (Badge, error) {
	if b, ok := laxCache.Get(serial); ok {
		return b, nil
	}
	b, err := office.Badge(serial)
	if err != nil {
		return b, err
	}
	for _, door := range doors {
		if !slices.Contains(b.Doors, door) {
			return Badge{}, os.ErrPermission
		}
	}
	laxCache.Set(serial, b) // want `keydeps: value depends on doors.*only a miss`
	return b, nil
}

func Strict(office Office, serial string, doors []string) (Badge, error) {
	b, err := strictCache.GetOrLoad(serial, func() (Badge, error) { return office.Badge(serial) })
	if err != nil {
		return b, err
	}
	return b, opens(b, doors)
}
