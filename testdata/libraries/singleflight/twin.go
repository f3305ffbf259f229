package singleflight

import (
	"context"
	"sync"

	"golang.org/x/sync/singleflight"

	"example.com/libraries/articles"
)

// Twin gives one faulty key to a cache and to its singleflight, and gets one finding.
type Twin struct {
	articles *articles.Store
	cache    sync.Map
	loads    singleflight.Group
}

func (s *Twin) Title(ctx context.Context, slug, locale string) (any, error) {
	key := "title:" + locale + slug
	if hit, ok := s.cache.Load(key); ok { // want `keycollision: .*runs locale and slug together`
		return hit, nil
	}
	title, err, _ := s.loads.Do(key, func() (any, error) { return s.articles.Title(ctx, slug, locale) })
	if err != nil {
		return nil, err
	}
	s.cache.Store(key, title)
	return title, nil
}
