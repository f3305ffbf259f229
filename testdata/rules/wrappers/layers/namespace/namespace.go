package namespace

import (
	"context"

	"example.com/rules/internal/kv"
)

// A Space puts its prefix before every key.
type Space struct {
	backend kv.Cache
	prefix  string
}

func New(backend kv.Cache, prefix string) *Space { return &Space{backend, prefix} }

func (s *Space) Read(ctx context.Context, key string, into any) bool {
	return kv.GetJSON(ctx, s.backend, s.prefix+":"+key, into)
}

func (s *Space) Write(ctx context.Context, key string, value any) error {
	return kv.SetJSON(ctx, s.backend, s.prefix+":"+key, value)
}
