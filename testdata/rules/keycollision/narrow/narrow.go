package narrow

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"sync"
)

type Engine interface{ Run(query string) string }

var resultCache sync.Map

func Narrow(e Engine, query string) {
	resultCache.Store(fmt.Sprint("crc:public:", crc32.ChecksumIEEE([]byte(query))), e.Run(query)) // want `keycollision: .*32`
	resultCache.Store("head:public:"+query[:min(len(query), 40)], e.Run(query))                   // want `keycollision: .*query`
	resultCache.Store(fmt.Sprintf("cut:public:%.20s", query), e.Run(query))                       // want `keycollision: .*query`
	sum := sha256.Sum256([]byte(query))
	resultCache.Store(fmt.Sprintf("short:public:%x", sum[:4]), e.Run(query)) // want `keycollision: .*short:public:`
}

func Wide(e Engine, query string) {
	h := fnv.New64a()
	h.Write([]byte(query))
	resultCache.Store(fmt.Sprint("fnv:public:", h.Sum64()), e.Run(query))
	sum := sha256.Sum256([]byte(query))
	resultCache.Store(fmt.Sprintf("half:public:%x", sum[:16]), e.Run(query))
}

var shardCache [16]sync.Map

func Sharded(e Engine, query string) {
	shardCache[crc32.ChecksumIEEE([]byte(query))%16].Store("result:public:"+query, e.Run(query))
}
