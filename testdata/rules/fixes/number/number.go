package number

import (
	"context"

	"example.com/rules/internal/shop"
)

type Shelves struct {
	catalog shop.Catalog
	cache   map[string]string
}

func (s *Shelves) Page(ctx context.Context, shelf string, page int) (html string, err error) {
	key := "shelf:public:" + shelf
	html, ok := s.cache[key]
	if !ok {
		if html, err = s.catalog.Query(ctx, shelf, page); err != nil {
			return "", err
		}
		s.cache[key] = html // want `keydeps: .*page`
	}
	return html, err
}
