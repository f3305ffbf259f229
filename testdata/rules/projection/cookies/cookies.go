package cookies

import (
	"net/http"

	"example.com/rules/internal/mem"
)

type reply struct {
	Status int
	Header http.Header
}

var replyCache mem.Cache[string, reply]

func Verbatim(path string, resp *http.Response) {
	replyCache.Set("raw:public:"+path, reply{resp.StatusCode, resp.Header.Clone()}) // want `projection: .*Set-Cookie`
}

func Stripped(path string, resp *http.Response) {
	header := resp.Header.Clone()
	header.Del("Set-Cookie")
	replyCache.Set("stripped:public:"+path, reply{resp.StatusCode, header})
}

func Picked(path string, resp *http.Response) {
	header := http.Header{"Content-Type": {resp.Header.Get("Content-Type")}}
	replyCache.Set("picked:public:"+path, reply{resp.StatusCode, header})
}
