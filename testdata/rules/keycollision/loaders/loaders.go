package loaders

import "example.com/rules/internal/mem"

type Graph interface {
	Followers(id string) int
	Following(id string) int
}

type Counts struct {
	graph Graph
	cache mem.Cache[string, int]
}

func (c *Counts) Followers(id string) int {
	n, ok := c.cache.Get("count:user:" + id)
	if !ok {
		n = c.graph.Followers(id)
		c.cache.Set("count:user:"+id, n)
	}
	return n
}

func (c *Counts) Following(id string) int {
	n, ok := c.cache.Get("count:user:" + id)
	if !ok {
		n = c.graph.Following(id)
		c.cache.Set("count:user:"+id, n) // want `keycollision: .*count:user:`
	}
	return n
}
