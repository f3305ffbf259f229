// Package workers makes one long-lived object for each shelf, on first use.
package workers

import "context"

type ShelfRepository interface {
	Capacity(ctx context.Context, shelf string) int
	Stock(ctx context.Context, item string) error
}

type stocker struct {
	shelves  ShelfRepository
	capacity int
	stocked  int
}

type Warehouse struct {
	shelves  ShelfRepository
	stockers map[string]*stocker
}

func (w *Warehouse) stockerOf(ctx context.Context, shelf string) *stocker {
	if s, ok := w.stockers["shelf/"+shelf]; ok {
		return s
	}
	s := &stocker{shelves: w.shelves, capacity: w.shelves.Capacity(ctx, shelf)}
	w.stockers["shelf/"+shelf] = s
	return s
}

func (w *Warehouse) Stock(ctx context.Context, shelf, item string) error {
	s := w.stockerOf(ctx, shelf)
	s.stocked++
	return s.shelves.Stock(ctx, item)
}
