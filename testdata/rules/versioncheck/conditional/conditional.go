package conditional

import (
	"io"
	"net/http"

	"example.com/rules/internal/mem"
)

type document struct {
	ETag string
	Body []byte
}

var documentCache mem.Cache[string, document]

// The origin compares the versions.
func Fetch(client *http.Client, link string) ([]byte, error) {
	req, _ := http.NewRequest(http.MethodGet, link, nil)
	held, ok := documentCache.Get(link)
	if ok {
		req.Header.Set("If-None-Match", held.ETag)
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotModified {
		return held.Body, nil
	}
	body, err := io.ReadAll(resp.Body)
	documentCache.Set(link, document{resp.Header.Get("ETag"), body})
	return body, err
}
