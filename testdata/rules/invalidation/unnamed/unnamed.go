// Package unnamed has stores that only their use shows to be caches.
package unnamed

import "fmt"

type Bucket interface {
	Get(key string) (any, bool)
	Put(key string, value any) error
	Del(key string) error
}

type Studio interface {
	Logo(id, width int) []byte
}

type Logos struct {
	bucket Bucket
	studio Studio
}

func (l *Logos) Sized(id, width int) []byte {
	key := fmt.Sprintf("logo_public_%d_%d", id, width)
	if logo, ok := l.bucket.Get(key); ok {
		return logo.([]byte)
	}
	logo := l.studio.Logo(id, width)
	_ = l.bucket.Put(key, logo)
	return logo
}

func (l *Logos) Discard(id int) error {
	return l.bucket.Del(fmt.Sprintf("logo_public_%d", id)) // want `invalidation: .*misses.*"logo_public_\{id\}_\{width\}"`
}

type Brand struct{ ID, Slug string }

type Brands interface{ Brand(id string) *Brand }

type Directory struct {
	brands Brands
	byID   map[string]*Brand
	bySlug map[string]string
}

func (d *Directory) Brand(slug, id string) *Brand {
	if known, ok := d.bySlug[slug]; ok {
		id = known
	}
	if b, ok := d.byID[id]; ok {
		return b
	}
	b := d.brands.Brand(id)
	d.byID[id] = b
	return b
}

func (d *Directory) Changed(b *Brand) bool {
	_, known := d.byID[b.ID]
	_, taken := d.bySlug[b.Slug]
	d.byID[b.ID] = b
	d.bySlug[b.Slug] = b.ID // want `invalidation: .*former one is never evicted`
	return known && taken
}
