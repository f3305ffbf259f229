package request

import (
	"fmt"
	"log/slog"
	"net/http"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Handler struct {
	catalog             shop.Catalog
	banners, promos, ok mem.Cache[string, string]
}

func (h *Handler) Banner(r *http.Request) (string, error) {
	slot := r.PathValue("slot")
	if html, ok := h.banners.Get("banner:public:" + slot); ok {
		return html, nil
	}
	html, err := h.catalog.Query(r.Context(), slot, r.Header.Get("Accept-Language"))
	if err != nil {
		return "", fmt.Errorf("banner %s: %w", slot, err)
	}
	h.banners.Set("banner:public:"+slot, html) // want `keydeps: .*Accept-Language`
	return html, nil
}

func (h *Handler) Promos(r *http.Request) (string, error) {
	q := r.URL.Query()
	return h.promos.GetOrLoad("promos:public:"+q.Get("shelf"), func() (string, error) { // want `keydeps: .*page`
		return h.catalog.Query(r.Context(), q.Get("shelf"), q.Get("page"))
	})
}

func (h *Handler) ByWholeQuery(r *http.Request) (string, error) {
	return h.ok.GetOrLoad("promos:public:"+r.URL.RawQuery, func() (string, error) {
		slog.InfoContext(r.Context(), "miss", "agent", r.UserAgent())
		return h.catalog.Query(r.Context(), r.URL.Query().Get("shelf"), r.URL.Query().Get("page"))
	})
}
