package flight

import (
	"context"
	"sync"

	"example.com/rules/internal/shop"
)

type call struct {
	once  sync.Once
	value string
	err   error
}

type Names struct {
	catalog shop.Catalog
	mu      sync.Mutex
	cache   map[string]*call
}

func (n *Names) Name(ctx context.Context, id string) (string, error) {
	n.mu.Lock()
	c := n.cache["name:public:"+id]
	if c == nil {
		c = &call{}
		n.cache["name:public:"+id] = c
	}
	n.mu.Unlock()
	c.once.Do(func() { c.value, c.err = n.catalog.Name(ctx, id) })
	return c.value, c.err
}
