package filtered

import (
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Viewer struct {
	ID    string
	Staff bool
}

type Shelves interface {
	Products(shelf string) []shop.Product
}

var visibleCache mem.Cache[string, []string]

func Visible(s Shelves, v Viewer, shelf string) []string {
	if names, ok := visibleCache.Get("shelf:public:" + shelf); ok {
		return names
	}
	var names []string
	for _, p := range s.Products(shelf) {
		if p.Cents > 0 || v.Staff {
			names = append(names, p.Name)
		}
	}
	visibleCache.Set("shelf:public:"+shelf, names) // want `keydeps: .*Staff`
	return names
}
