// Package body decodes a request, and picks fields of it for the key.
package body

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Search struct {
	Text  string
	Limit int
}

type Handler struct {
	catalog shop.Catalog
	cache   mem.Cache[string, string]
}

func (h *Handler) Forgetful(w http.ResponseWriter, r *http.Request) {
	var search Search
	if json.NewDecoder(r.Body).Decode(&search) != nil {
		return
	}
	answer, _ := h.cache.GetOrLoad("a:public:"+search.Text, func() (string, error) { // want `keydeps: value depends on Search.Limit`
		return h.catalog.Query(r.Context(), search.Text, search.Limit)
	})
	io.WriteString(w, answer)
}

func decode(body io.Reader, into any) error { return json.NewDecoder(body).Decode(into) }

func (h *Handler) ThroughHelper(w http.ResponseWriter, r *http.Request) {
	var search Search
	if decode(r.Body, &search) != nil {
		return
	}
	answer, _ := h.cache.GetOrLoad("b:public:"+search.Text, func() (string, error) { // want `keydeps: value depends on Search.Limit`
		return h.catalog.Query(r.Context(), search.Text, search.Limit)
	})
	io.WriteString(w, answer)
}

func (h *Handler) Complete(w http.ResponseWriter, r *http.Request) {
	var search Search
	if decode(r.Body, &search) != nil {
		return
	}
	answer, _ := h.cache.GetOrLoad(fmt.Sprintf("c:public:%d:%s", search.Limit, search.Text), func() (string, error) {
		return h.catalog.Query(r.Context(), search.Text, search.Limit)
	})
	io.WriteString(w, answer)
}

func (h *Handler) ByRawBody(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	var search Search
	if json.Unmarshal(raw, &search) != nil {
		return
	}
	answer, _ := h.cache.GetOrLoad("d:public:"+string(raw), func() (string, error) {
		return h.catalog.Query(r.Context(), search.Text, search.Limit)
	})
	io.WriteString(w, answer)
}
