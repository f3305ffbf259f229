// Package functional takes its inputs as functional options.
package functional

import (
	"fmt"

	"example.com/rules/internal/mem"
)

type options struct {
	width int
	grey  bool
}

type Option func(*options)

func Width(n int) Option { return func(o *options) { o.width = n } }
func Grey() Option       { return func(o *options) { o.grey = true } }

func apply(list []Option) options {
	o := options{width: 64}
	for _, set := range list {
		set(&o)
	}
	return o
}

type Studio interface {
	Render(sku string, width int, grey bool) ([]byte, error)
}

var looseCache, exactCache mem.Cache[string, []byte]

func Loose(s Studio, sku string, list ...Option) ([]byte, error) {
	o := apply(list)
	key := fmt.Sprintf("thumb:public:%s:%d", sku, o.width)
	return looseCache.GetOrLoad(key, func() ([]byte, error) { return s.Render(sku, o.width, o.grey) }) // want `keydeps: value depends on list.grey`
}

func Exact(s Studio, sku string, list ...Option) ([]byte, error) {
	o := apply(list)
	key := fmt.Sprintf("thumb:public:%s:%d:%t", sku, o.width, o.grey)
	return exactCache.GetOrLoad(key, func() ([]byte, error) { return s.Render(sku, o.width, o.grey) })
}
