package registry

import (
	"sync"
	"sync/atomic"

	"example.com/rules/internal/shop"
)

type Hub struct {
	mu    sync.Mutex
	rooms map[string][]chan string
	stats map[string]*atomic.Int64
}

func (h *Hub) Join(room string, inbox chan string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.rooms["room:"+room] = append(h.rooms["room:"+room], inbox)
	n, ok := h.stats["joins:"+room]
	if !ok {
		n = new(atomic.Int64)
		h.stats["joins:"+room] = n
	}
	n.Add(1)
}

// A table in memory is the source itself.
type Listings struct{ rows map[string]*shop.Listing }

func (t *Listings) Upsert(id, title string) {
	l, ok := t.rows["listing:"+id]
	if !ok {
		l = &shop.Listing{ID: id}
		t.rows["listing:"+id] = l
	}
	l.Title = title
	l.Version++
}
