package event

import (
	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type ListingChanged struct {
	ID      string
	Version int64
}

type Subscriber struct {
	cache mem.Cache[string, shop.Listing]
}

func (s *Subscriber) Warm(l shop.Listing) { s.cache.Set("listing:public:"+l.ID, l) }

func (s *Subscriber) Blindly(events <-chan ListingChanged) {
	for e := range events {
		s.cache.Delete("listing:public:" + e.ID) // want `invalidation: .*(?i:version)`
	}
}

func (s *Subscriber) IfOlder(e ListingChanged) {
	key := "listing:public:" + e.ID
	held, ok := s.cache.Get(key)
	if !ok || held.Version >= e.Version {
		return
	}
	s.cache.Delete(key)
}
