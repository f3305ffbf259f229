package unnamed

import (
	"io"
	"net/http"
	"sync"
)

// Nothing is called a cache, but the map is used as one.
type Geocoder struct {
	client *http.Client
	mu     sync.Mutex
	seen   map[string][]byte
}

func (g *Geocoder) Locate(postcode string) ([]byte, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if body, ok := g.seen["geo/"+postcode]; ok { // want `keyscope: key "geo/\{postcode\}"`
		return body, nil
	}
	resp, err := g.client.Get("https://geo.example/" + postcode)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		return nil, err
	}
	g.seen["geo/"+postcode] = body
	return body, nil
}
