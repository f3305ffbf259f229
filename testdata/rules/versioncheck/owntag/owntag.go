// Package owntag tags a page by its content, for browsers. No source has that tag.
package owntag

import (
	"context"
	"crypto/sha256"
	"fmt"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Page struct{ Body, ETag string }

var pages mem.Cache[string, Page]

func Render(ctx context.Context, catalog shop.Catalog, id string) (Page, error) {
	return pages.GetOrLoad("page:public:"+id, func() (Page, error) {
		body, err := catalog.Name(ctx, id)
		sum := sha256.Sum256([]byte(body))
		return Page{Body: body, ETag: fmt.Sprintf(`"%x"`, sum[:8])}, err
	})
}
