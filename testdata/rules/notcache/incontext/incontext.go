package incontext

import (
	"context"
	"net/http"

	"example.com/rules/internal/shop"
)

type memoKey struct{}

func Middleware(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), memoKey{}, map[string]string{})))
	})
}

func Name(ctx context.Context, c shop.Catalog, id string) (name string, err error) {
	cache := ctx.Value(memoKey{}).(map[string]string)
	name, ok := cache["name:"+id]
	if !ok {
		name, err = c.Name(ctx, id)
		cache["name:"+id] = name
	}
	return name, err
}
