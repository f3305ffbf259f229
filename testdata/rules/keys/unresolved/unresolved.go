package unresolved

import (
	"context"
	"os"
	"sync"

	"example.com/rules/internal/shop"
)

type Service struct {
	catalog shop.Catalog
	cache   sync.Map
	keyFor  func(args ...string) string
}

// The result of an unknown call stands for its arguments.
func (s *Service) Warm(ctx context.Context, id, size string) {
	v, _ := s.catalog.Query(ctx, id, size)
	s.cache.Store("a:public:"+s.keyFor(id, size), v)
}

func (s *Service) Short(ctx context.Context, id, size string) {
	v, _ := s.catalog.Query(ctx, id, size)
	s.cache.Store("b:public:"+s.keyFor(id), v) // want `keydeps: .*size`
}

var Namespace = os.Getenv("CACHE_NAMESPACE")

// A prefix from the environment might hold a scope.
func (s *Service) Prefixed(ctx context.Context, id string) {
	v, _ := s.catalog.Name(ctx, id)
	s.cache.Store(Namespace+":name:"+id, v)
}
