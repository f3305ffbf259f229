package outgoing

import (
	"io"
	"net/http"

	"example.com/rules/internal/mem"
)

var pageCache mem.Cache[string, []byte]

func Fetch(client *http.Client, link, language string) ([]byte, error) {
	return pageCache.GetOrLoad(link, func() ([]byte, error) { // want `keydeps: .*language`
		req, _ := http.NewRequest(http.MethodGet, link, nil)
		req.Header.Set("Accept-Language", language)
		resp, err := client.Do(req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		return io.ReadAll(resp.Body)
	})
}
