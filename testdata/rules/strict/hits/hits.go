package hits

import (
	"context"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Service struct {
	catalog   shop.Catalog
	listings  shop.Listings
	unchecked mem.Cache[string, string]
	//cachevet:stale 30s a name may lag
	windowed mem.Cache[string, string]
	checked  mem.Cache[string, shop.Listing]
}

func (s *Service) Unchecked(ctx context.Context, id string) (string, error) {
	return s.unchecked.GetOrLoad("name:public:"+id, func() (string, error) { return s.catalog.Name(ctx, id) }) // want `versioncheck: .*name:public:`
}

func (s *Service) Windowed(ctx context.Context, id string) (string, error) {
	return s.windowed.GetOrLoad("name:public:"+id, func() (string, error) { return s.catalog.Name(ctx, id) })
}

func (s *Service) Checked(ctx context.Context, id string, version int64) (l shop.Listing, err error) {
	if l, ok := s.checked.Get("listing:public:" + id); ok && l.Version >= version {
		return l, nil
	}
	if l, err = s.listings.Find(ctx, id); err == nil {
		s.checked.Set("listing:public:"+id, l)
	}
	return l, err
}
