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
