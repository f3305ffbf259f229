package faulty

import (
	"context"
	"log/slog"

	"example.com/rules/internal/mem"
	"example.com/rules/internal/shop"
)

type Service struct {
	source shop.Listings
	cache  mem.Cache[string, shop.Listing]
}

func (s *Service) fill(ctx context.Context, key, id string) (shop.Listing, error) {
	l, err := s.source.Find(ctx, id)
	if err == nil {
		s.cache.Set(key, l)
	}
	return l, err
}

func (s *Service) Unchecked(ctx context.Context, id string) (shop.Listing, error) {
	if l, ok := s.cache.Get("a:public:" + id); ok { // want `versioncheck: .*a:public:`
		return l, nil
	}
	return s.fill(ctx, "a:public:"+id, id)
}

func (s *Service) AgainstAConstant(ctx context.Context, id string) (shop.Listing, error) {
	if l, ok := s.cache.Get("b:public:" + id); ok && l.Version > 0 { // want `versioncheck: .*b:public:`
		return l, nil
	}
	return s.fill(ctx, "b:public:"+id, id)
}

func (s *Service) WrongBranch(ctx context.Context, id string) (shop.Listing, error) {
	current, _ := s.source.CurrentVersion(ctx, id)
	if l, ok := s.cache.Get("c:public:" + id); ok && l.Version < current { // want `versioncheck: .*c:public:`
		return l, nil
	}
	return s.fill(ctx, "c:public:"+id, id)
}

func (s *Service) OnlyLogged(ctx context.Context, id string) (shop.Listing, error) {
	l, ok := s.cache.Get("d:public:" + id) // want `versioncheck: .*d:public:`
	if !ok {
		return s.fill(ctx, "d:public:"+id, id)
	}
	if current, _ := s.source.CurrentVersion(ctx, id); current != l.Version {
		slog.Warn("stale listing", "id", id)
	}
	return l, nil
}

func (s *Service) OnOnePath(ctx context.Context, id string, hurry bool) (shop.Listing, error) {
	current, _ := s.source.CurrentVersion(ctx, id)
	if l, ok := s.cache.Get("e:public:" + id); ok && (hurry || l.Version == current) { // want `versioncheck: .*e:public:`
		return l, nil
	}
	return s.fill(ctx, "e:public:"+id, id)
}
