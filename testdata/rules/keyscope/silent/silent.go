package silent

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

type shelfKey struct {
	shelf string
	page  int
}

type Source interface {
	Shelf(name string, page int) []string
	Bestsellers() []string
	Render(markdown []byte) string
	Setting(name string) string
}

type Site struct {
	source     Source
	shelfCache map[shelfKey][]string
	listCache  map[string][]string
	textCache  map[string]string
	nameCache  map[string][]string
}

func (s *Site) Warm(shelf string, page int, markdown []byte, setting string) {
	s.shelfCache[shelfKey{shelf, page}] = s.source.Shelf(shelf, page)
	s.listCache["bestsellers"] = s.source.Bestsellers()
	s.nameCache[shelf] = s.source.Shelf(shelf, 1)
	s.textCache[fmt.Sprintf("html:%x", sha256.Sum256(markdown))] = s.source.Render(markdown)
	s.textCache["site:config:"+setting] = s.source.Setting(setting)
}

var patternCache sync.Map

func Prefix(word string) *regexp.Regexp {
	key := "prefix:" + word
	if re, ok := patternCache.Load(key); ok {
		return re.(*regexp.Regexp)
	}
	re := regexp.MustCompile("^" + regexp.QuoteMeta(strings.ToLower(word)))
	patternCache.Store(key, re)
	return re
}
