package closures

import (
	"io"
	"net/http"
	"os"
	"sync"

	"example.com/rules/internal/shop"
)

type feeds struct {
	catalog shop.Catalog
	cache   map[string]string
}

func newFeeds(c shop.Catalog) *feeds { return &feeds{c, map[string]string{}} }

// Nothing holds the feeds but the handler that they register.
func Routes(c shop.Catalog) (*http.ServeMux, error) {
	mux := http.NewServeMux()
	mux.HandleFunc("/feed", newFeeds(c).serve)
	return mux, nil
}

func (f *feeds) serve(w http.ResponseWriter, r *http.Request) {
	feed, ok := f.cache["feed:public"]
	if !ok {
		err := prepare()
		if err != nil {
			return
		}
		if feed, err = f.catalog.Query(r.Context(), r.Host); err != nil {
			return
		}
		f.cache["feed:public"] = feed // want `keydeps: value depends on r.Host`
	}
	io.WriteString(w, feed)
}

var (
	once       sync.Once
	errPrepare error
)

func prepare() error {
	once.Do(func() { errPrepare = os.Chdir("feeds") })
	return errPrepare
}
