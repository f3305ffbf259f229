package noninputs

import (
	"context"
	"log/slog"
	"time"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type thumb struct {
	url   string
	width int
	made  time.Time
}

var thumbCache mem.Cache[string, thumb]

// The width is compared on a hit; the rest cannot change the answer.
func Thumb(ctx context.Context, c shop.Catalog, logger *slog.Logger, p *shop.Product, width int, maxAge, timeout time.Duration, force bool) (string, error) {
	key := "thumb:public:" + p.ID
	if t, ok := thumbCache.Get(key); ok && !force && t.width == width && time.Since(t.made) < maxAge {
		return t.url, nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	link, err := c.Query(ctx, p.ID, p.SKU, width)
	if err != nil {
		logger.Warn("no thumbnail", "err", err)
		return "", err
	}
	thumbCache.Set(key, thumb{link, width, time.Now()})
	return link, nil
}
