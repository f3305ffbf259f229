package incaller

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type card struct {
	title         string
	sourceVersion int64
}

func (c card) olderThan(v int64) bool { return c.sourceVersion < v }

type Cards struct {
	source shop.Listings
	cache  mem.Cache[string, card]
}

func (c *Cards) peek(id string) *card {
	if hit, ok := c.cache.Get("card:public:" + id); ok {
		return &hit
	}
	return nil
}

func (c *Cards) Titles(ctx context.Context, versions map[string]int64) (titles []string) {
	for id, version := range versions {
		if hit := c.peek(id); hit != nil && !hit.olderThan(version) {
			titles = append(titles, hit.title)
			continue
		}
		l, _ := c.source.Find(ctx, id)
		c.cache.Set("card:public:"+id, card{l.Title, l.Version}) // want `failurecached: `
		titles = append(titles, l.Title)
	}
	return titles
}
