package checked

import (
	"context"
	"fmt"
	"log/slog"

	"example.com/rules/internal/kv"
	"example.com/rules/internal/shop"
)

type Service struct {
	source shop.Listings
	cache  kv.Cache
}

func (s *Service) fill(ctx context.Context, key, id string) (shop.Listing, error) {
	l, err := s.source.Find(ctx, id)
	if err != nil {
		return shop.Listing{}, err
	}
	return l, kv.SetJSON(ctx, s.cache, key, l)
}

func (s *Service) isCurrent(ctx context.Context, l *shop.Listing) bool {
	v, err := s.source.CurrentVersion(ctx, l.ID)
	return err == nil && v == l.Version
}

func (s *Service) InAHelper(ctx context.Context, id string) (l shop.Listing, err error) {
	if kv.GetJSON(ctx, s.cache, "a:public:"+id, &l) && s.isCurrent(ctx, &l) {
		return l, nil
	}
	return s.fill(ctx, "a:public:"+id, id)
}

func (s *Service) ThroughABoolean(ctx context.Context, id string) (l shop.Listing, err error) {
	stale := true
	if kv.GetJSON(ctx, s.cache, "b:public:"+id, &l) {
		current, err := s.source.CurrentVersion(ctx, id)
		stale = err != nil || l.Version < current
	}
	if stale {
		l, err = s.fill(ctx, "b:public:"+id, id)
	}
	return l, err
}

func (s *Service) InASwitch(ctx context.Context, id string) (l shop.Listing, err error) {
	found := kv.GetJSON(ctx, s.cache, "c:public:"+id, &l)
	switch current, err := s.source.CurrentVersion(ctx, id); {
	case err != nil:
		return shop.Listing{}, err
	case !found:
	case l.Version != current:
		slog.Debug("rebuilding", "id", id, "had", l.Version, "title", l.Title)
	default:
		return l, nil
	}
	return s.fill(ctx, "c:public:"+id, id)
}

func (s *Service) InTheKey(ctx context.Context, id string) (l shop.Listing, err error) {
	n, err := s.source.CurrentVersion(ctx, id)
	key := fmt.Sprintf("d:public:%s@%d", id, n)
	if err != nil || kv.GetJSON(ctx, s.cache, key, &l) {
		return l, err
	}
	return s.fill(ctx, key, id)
}

//cachevet:stale 5m the feed is rebuilt no more often
func feedKey(id string) string { return "feed:public:" + id }

func (s *Service) Declared(ctx context.Context, id string) (l shop.Listing, err error) {
	if kv.GetJSON(ctx, s.cache, feedKey(id), &l) {
		return l, nil
	}
	return s.fill(ctx, feedKey(id), id)
}
