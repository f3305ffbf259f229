package lru

import (
	"context"

	"example.com/rules/internal/shop"
)

type node struct {
	key        string
	value      any
	prev, next *node
}

type LRU struct {
	head  node
	index map[string]*node
}

func (l *LRU) touch(n *node) {
	if n.prev != nil {
		n.prev.next, n.next.prev = n.next, n.prev
	}
	n.prev, n.next = &l.head, l.head.next
	n.prev.next, n.next.prev = n, n
}

func (l *LRU) Get(key string) (any, bool) {
	n, ok := l.index[key]
	if !ok {
		return nil, false
	}
	l.touch(n)
	return n.value, true
}

func (l *LRU) Add(key string, value any) {
	if n, ok := l.index[key]; ok {
		n.value = value
		return
	}
	if len(l.index) > 1000 {
		delete(l.index, l.head.prev.key)
	}
	l.index[key] = &node{key: key, value: value}
	l.touch(l.index[key])
}

func Name(ctx context.Context, l *LRU, c shop.Catalog, id string) string {
	if hit, ok := l.Get("name:" + id); ok { // want `keyscope: key "name:`
		return hit.(string)
	}
	name, _ := c.Name(ctx, id)
	l.Add("name:"+id, name) // want `failurecached: `
	return name
}
