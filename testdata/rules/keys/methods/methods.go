package methods

import (
	"fmt"
	"sync"
)

type Ref struct {
	SKU  string
	Size int
}

func (r Ref) String() string { return "ref:public:" + r.SKU }
func (r Ref) Key() string    { return fmt.Sprintf("sized:public:%s:%d", r.SKU, r.Size) }

type Template string

func (t Template) With(args ...any) string { return fmt.Sprintf(string(t), args...) }

const imageKey Template = "image:%s:%d"

type Images interface {
	URL(sku string, size int) string
}

var cache sync.Map

func Warm(images Images, r Ref) {
	cache.Store(r.Key(), images.URL(r.SKU, r.Size))
}

func Stringer(images Images, r Ref) {
	cache.Store(r.String(), images.URL(r.SKU, r.Size)) // want `keydeps: .*Size`
}

func Verb(images Images, r Ref) {
	cache.Store(fmt.Sprintf("v2:%v", r), images.URL(r.SKU, r.Size)) // want `keydeps: .*Size.*"v2:ref:public:`
}

func Templated(images Images, r Ref) {
	cache.Store(imageKey.With(r.SKU, r.Size), images.URL(r.SKU, r.Size)) // want `keyscope: key "image:\{r.SKU\}:\{r.Size\}"`
}
