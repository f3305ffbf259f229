// Package middleware caches whatever the next handler writes.
package middleware

import (
	"context"
	"net/http"
	"net/http/httptest"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

var pathCache, targetCache, reportCache mem.Cache[string, string]

func ByPath(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, ok := pathCache.Get(r.URL.Path)
		if !ok {
			recorder := httptest.NewRecorder()
			next.ServeHTTP(recorder, r)
			body = recorder.Body.String()
			pathCache.Set(r.URL.Path, body) // want `keydeps: value depends on r.URL.RawQuery`
		}
		w.Write([]byte(body))
	}
}

func ByTarget(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, ok := targetCache.Get(r.URL.RequestURI())
		if !ok {
			recorder := httptest.NewRecorder()
			next.ServeHTTP(recorder, r)
			body = recorder.Body.String()
			targetCache.Set(r.URL.RequestURI(), body)
		}
		w.Write([]byte(body))
	}
}

type memberKey struct{}

func member(ctx context.Context) string {
	name, _ := ctx.Value(memberKey{}).(string)
	return name
}

// Report only stores; a middleware elsewhere does the lookup.
func Report(c shop.Catalog, r *http.Request) {
	report, _ := c.Query(r.Context(), r.URL.Path, member(r.Context()))
	reportCache.Set(r.URL.String(), report) // want `keydeps: value depends on ctx.Value.memberKey`
}
