package lists

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"example.com/rules/internal/mem"
)

type Search interface {
	ByTerms(terms []string) int
	ByIDs(ids []int) int
}

var hitCache mem.Cache[string, int]

func Joined(s Search, terms []string) {
	hitCache.Set("joined:public:"+strings.Join(terms, ","), s.ByTerms(terms)) // want `keycollision: .*terms`
}

func Escaped(s Search, terms []string) {
	escaped := make([]string, len(terms))
	for i, term := range terms {
		escaped[i] = url.QueryEscape(term)
	}
	hitCache.Set("escaped:public:"+strings.Join(escaped, ","), s.ByTerms(terms))
	hitCache.Set(fmt.Sprintf("quoted:public:%q", terms), s.ByTerms(terms))
}

func Numbers(s Search, ids []int) {
	var parts []string
	for _, id := range ids {
		parts = append(parts, strconv.Itoa(id))
	}
	hitCache.Set("ids:public:"+strings.Join(parts, ","), s.ByIDs(ids))
}
