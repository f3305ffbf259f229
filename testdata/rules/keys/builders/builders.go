package builders

import (
	"bytes"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

type Source interface{ Find(id string, n int) string }

var cache sync.Map

func Warm(s Source, id string, n int) {
	v := s.Find(id, n)

	var sb strings.Builder
	sb.Grow(32)
	sb.WriteString("a:")
	sb.WriteString(id)
	sb.WriteByte(':')
	fmt.Fprint(&sb, n)
	cache.Store(sb.String(), v) // want `keyscope: key "a:\{id\}:\{n\}"`

	raw := append(make([]byte, 0, 64), "c:"...)
	raw = append(raw, id...)
	raw = strconv.AppendInt(append(raw, '#'), int64(n), 10)
	cache.Store(string(raw), v) // want `keyscope: key "c:\{id\}#\{n\}"`

	cache.Store(variadic("d", id, n), v) // want `keyscope: key "d:`
	cache.Store(variadic("e", "public", id, n), v)
	cache.Store("f:public:"+url.Values{"id": {id}, "n": {strconv.Itoa(n)}}.Encode(), v)
}

func Buffer(s Source, id string, n int) {
	buf := bytes.NewBufferString("b:public:")
	buf.WriteString(id)
	cache.Store(buf.String(), s.Find(id, n)) // want `keydeps: value depends on n .*"b:public:\{id\}"`
}

func variadic(kind string, parts ...any) string {
	var sb strings.Builder
	sb.WriteString(kind)
	for _, p := range parts {
		fmt.Fprintf(&sb, ":%v", p)
	}
	return sb.String()
}
