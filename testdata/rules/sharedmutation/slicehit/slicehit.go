package slicehit

import (
	"slices"

	"example.com/rules/internal/shop"
)

type Menus interface {
	Items(shelf string) []*shop.Product
}

var menuCache = map[string][]*shop.Product{}

func menu(m Menus, shelf string) []*shop.Product {
	if _, ok := menuCache[shelf]; !ok {
		menuCache[shelf] = m.Items(shelf)
	}
	return menuCache[shelf]
}

func Reordered(m Menus, shelf string) []*shop.Product {
	items := menu(m, shelf)
	slices.Reverse(items) // want `sharedmutation: `
	return items
}

func Filtered(m Menus, shelf string, limit int) []*shop.Product {
	return slices.DeleteFunc(menu(m, shelf), func(p *shop.Product) bool { return p.Cents > limit }) // want `sharedmutation: `
}

func Cloned(m Menus, shelf string) []*shop.Product {
	items := slices.Clone(menu(m, shelf))
	slices.Reverse(items)
	for _, p := range items {
		p.Cents = 0 // want `sharedmutation: `
	}
	return items
}
