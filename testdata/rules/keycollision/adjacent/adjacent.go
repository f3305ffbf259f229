package adjacent

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
)

type Planner interface{ Plan(parts ...any) string }

var planCache sync.Map

func Faulty(p Planner, from, to string, aisle, bay int) {
	planCache.Store("a:public:"+from+to, p.Plan(from, to))                        // want `keycollision: .*from.*to`
	planCache.Store(fmt.Sprintf("b:public:%d%d", aisle, bay), p.Plan(aisle, bay)) // want `keycollision: .*aisle.*bay`

	h := sha256.New()
	io.WriteString(h, from)
	io.WriteString(h, to)
	planCache.Store("c:public:"+hex.EncodeToString(h.Sum(nil)), p.Plan(from, to)) // want `keycollision: .*from.*to`
}

func Correct(p Planner, from, to string, aisle, bay uint16, id [16]byte, open bool) {
	planCache.Store("d:public:"+from+"|"+to, p.Plan(from, to))
	planCache.Store(fmt.Sprintf("e:public:%q%q", from, to), p.Plan(from, to))
	planCache.Store(fmt.Sprintf("f:public:%d:%s%s", len(from), from, to), p.Plan(from, to))
	planCache.Store(fmt.Sprintf("g:public:%04x%04x", aisle, bay), p.Plan(aisle, bay))
	planCache.Store("h:public:"+hex.EncodeToString(id[:])+to, p.Plan(id, to))
	planCache.Store("i:public:"+strconv.FormatBool(open)+to, p.Plan(open, to))

	h := sha256.New()
	h.Write([]byte(from))
	h.Write([]byte{0})
	h.Write([]byte(to))
	planCache.Store("j:public:"+hex.EncodeToString(h.Sum(nil)), p.Plan(from, to))
}

var upperCache = map[string]string{}

func FromTheKeyAlone(dir, name string) string {
	key := dir + name
	if _, ok := upperCache[key]; !ok {
		upperCache[key] = strings.ToUpper(key)
	}
	return upperCache[key]
}
