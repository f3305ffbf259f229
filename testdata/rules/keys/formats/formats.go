package formats

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync"
)

type Source interface{ Find(id string, n int) string }

var cache sync.Map

const (
	sep    = ":"
	prefix = "c" + sep
	layout = "d:%[2]d:%[1]s"
)

func Warm(s Source, id string, n int) {
	v := s.Find(id, n)
	cache.Store("a:"+id+":"+strconv.FormatInt(int64(n), 10), v)           // want `keyscope: key "a:\{id\}:\{n\}"`
	cache.Store(fmt.Sprint("b:", id, ":", n), v)                          // want `keyscope: key "b:\{id\}:\{n\}"`
	cache.Store(prefix+id+sep+strconv.Itoa(n), v)                         // want `keyscope: key "c:\{id\}:\{n\}"`
	cache.Store(fmt.Sprintf(layout, id, n), v)                            // want `keyscope: key "d:\{n\}:\{id\}"`
	cache.Store(strings.Join([]string{"e", id, strconv.Itoa(n)}, "/"), v) // want `keyscope: key "e/\{id\}/\{n\}"`
	cache.Store(path.Join("f", id, strconv.Itoa(n)), v)                   // want `keyscope: key "f\(`
	cache.Store(string(fmt.Appendf([]byte("g:"), "%s:%d", id, n)), v)     // want `keyscope: key "g:\{id\}:\{n\}"`
	cache.Store(join("h", id, strconv.Itoa(n)), v)                        // want `keyscope: key "h:\{id\}:\{n\}"`
	cache.Store(join("i", "public", id, strconv.Itoa(n)), v)
}

func join(parts ...string) string { return strings.Join(parts, sep) }
