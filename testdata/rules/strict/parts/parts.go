package parts

import (
	"fmt"
	"net/url"
	"sync"
)

type Source interface{ Find(args ...any) string }

//cachevet:stale 1m answers rarely change
var cache sync.Map

func Fragmented(s Source, n, trace int) {
	cache.Store(fmt.Sprintf("a:public:%d:%d", n, trace), s.Find(n)) // want `keydeps: .*trace`
}

func Partitioned(s Source, n int, tenant, version uint64) {
	cache.Store(fmt.Sprintf("b:%d:%d:%d", tenant, n, version), s.Find(n))
}

func Separated(s Source, brand, model string, year int) {
	cache.Store("c:public:"+brand+":"+model, s.Find(brand, model)) // want `keycollision: .*brand.*model`
	cache.Store(fmt.Sprintf("d:public:%q:%q", brand, model), s.Find(brand, model))
	cache.Store(fmt.Sprintf("e:public:%d:%s", year, model), s.Find(year, model))
	cache.Store("f:public:"+url.PathEscape(brand)+"/"+url.PathEscape(model), s.Find(brand, model))
}
