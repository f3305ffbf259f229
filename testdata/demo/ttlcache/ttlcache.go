// Package ttlcache is the kind of small cache that most services grow for themselves.
package ttlcache

import (
	"sync"
	"time"
)

type entry[V any] struct {
	value   V
	expires time.Time
}

// Cache keeps each value for a minute. The zero value is empty.
type Cache[V any] struct {
	mu      sync.Mutex
	entries map[string]entry[V]
}

// Get returns the value under key, unless it has expired.
func (c *Cache[V]) Get(key string) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries[key]
	return e.value, ok && time.Now().Before(e.expires)
}

// Set stores value under key.
func (c *Cache[V]) Set(key string, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[string]entry[V]{}
	}
	c.entries[key] = entry[V]{value, time.Now().Add(time.Minute)}
}

// Delete drops the value under key.
func (c *Cache[V]) Delete(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}
