//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"math"
	"net/http"
	"strconv"

	"go.opentelemetry.io/otel/trace"

	"github.com/cachevet/cachevet/cache"
)

func (s *service) handler(tracer trace.Tracer) http.Handler {
	articleID := func(r *http.Request) (ArticleID, error) {
		id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
		return ArticleID{r.PathValue("tenant"), id}, err
	}
	slug := func(r *http.Request) (Slug, error) { return Slug{r.PathValue("tenant"), r.PathValue("slug")}, nil }
	pageID := func(r *http.Request) (id PageID, err error) {
		id = PageID{r.PathValue("tenant"), math.MaxInt64}
		if before := r.FormValue("before"); before != "" {
			id.Before, err = strconv.ParseInt(before, 10, 64)
		}
		return id, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /{tenant}/articles/{id}", serve(tracer, s.byID, articleID))
	mux.Handle("GET /{tenant}/slugs/{slug}", serve(tracer, s.bySlug, slug))
	mux.Handle("GET /{tenant}/cards/{id}", serve(tracer, s.cards, articleID))
	mux.Handle("GET /{tenant}/cards", serve(tracer, s.pages, pageID))
	return mux
}

// userOf stands in for real authentication.
func userOf(r *http.Request) User { return User(cmp.Or(r.Header.Get("User"), "anonymous")) }

func serve[K comparable, V any](tracer trace.Tracer, c *cache.Cache[User, K, V], idOf func(*http.Request) (K, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, span := tracer.Start(r.Context(), r.Pattern)
		defer span.End()
		id, err := idOf(r)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		got, err := c.Get(ctx, userOf(r), id)
		w.Header().Set("Cache-Outcome", got.Outcome.String())
		switch {
		case errors.Is(err, cache.ErrNotFound), errors.Is(err, cache.ErrInvalidKey):
			w.WriteHeader(http.StatusNotFound)
		case errors.Is(err, cache.ErrRefused):
			w.WriteHeader(http.StatusForbidden)
		case err != nil:
			slog.ErrorContext(ctx, "read failed", "error", err)
			w.WriteHeader(http.StatusServiceUnavailable)
		default:
			writeValue(w, r, got)
		}
	}
}

func writeValue[V any](w http.ResponseWriter, r *http.Request, got cache.Result[V]) {
	w.Header().Set("ETag", got.ETag())
	w.Header().Set("Cache-Control", "private, no-cache")
	if r.Header.Get("If-None-Match") == got.ETag() {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(got.Value) // It fails only if the client has left.
}
