package catalog

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/ir"
)

// A client lists the calls of some of a library's types.
type client struct {
	library *Library
	// packages are import paths without a major version.
	packages string
	// types are the receivers that are stores; "-" stands for the package's functions.
	types string
	rows  []row
}

type row struct {
	action  Action
	variant Variant
	methods string
	// arguments leave out any context, so that one row serves the versions with and without.
	arguments string
}

func (r row) call(library *Library, method string) *StoreCall {
	call := &StoreCall{Library: library, Action: r.action, Variant: r.variant, Codec: library.Codec, Arguments: parseArguments(r.arguments)}
	if method == "JSONSet" {
		call.Codec = "json"
	}
	return call
}

func forEachNumber(method string) string {
	const types = " Float Float32 Float64 Int Int8 Int16 Int32 Int64 Uint Uint8 Uint16 Uint32 Uint64 Uintptr"
	return " " + method + strings.ReplaceAll(types, " ", " "+method)
}

// withCtx adds the twin that go-zero has of each method.
func withCtx(rows ...row) []row {
	for i, r := range rows {
		rows[i].methods += " " + strings.Join(strings.Fields(r.methods), "Ctx ") + "Ctx"
	}
	return rows
}

var lruRows = []row{
	{Get, Ordinary, "Get Peek", "key"},
	{Get, Presence, "Contains", "key"},
	{Set, Ordinary, "Add", "key value"},
	{Set, IfAbsent, "ContainsOrAdd PeekOrAdd", "key value"},
	{Evict, Ordinary, "Remove", "key"},
	{Flush, Ordinary, "Purge", ""},
}

var (
	ccache  = &Library{Name: "ccache"}
	gocache = &Library{Name: "gocache", Sharing: SharingUnknown, Expiry: ExpiryUnknown}
	goFrame = &Library{Name: "gcache (GoFrame)", Sharing: SharingUnknown}
	jet     = &Library{Name: "jetcache-go", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown, Codec: "msgpack"}
	otter   = &Library{Name: "otter", Expiry: ExpiryUnknown}
	theine  = &Library{Name: "theine"}
	sturdyc = &Library{Name: "sturdyc", Expiry: ByConstructor}
	goZero  = &Library{Name: "go-zero", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown, Codec: "json"}
)

const (
	lruPackage      = "github.com/hashicorp/golang-lru"
	sturdycPackages = "github.com/viccon/sturdyc github.com/creativecreature/sturdyc"
	gocachePackages = "github.com/eko/gocache/lib/cache github.com/eko/gocache/cache"
	goZeroStores    = "github.com/zeromicro/go-zero/core/stores/"
)

var clients = slices.Concat(redisClients, []client{
	{&Library{Name: "go-redis/cache", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown, Codec: "msgpack"}, "github.com/go-redis/cache", "Cache", []row{
		{Get, Ordinary, "Get GetSkippingLocalCache", "key into"},
		{Get, Presence, "Exists", "key"},
		{Get, Ordinary, "Once", "key=Key,into=Value,loader=Do,lifetime=TTL"},
		{Set, Ordinary, "Set", "key=Key,value=Value,loader=Do,lifetime=TTL"},
		{Evict, Ordinary, "Delete DeleteFromLocalCache", "key"},
	}},
	{&Library{Name: "gomemcache", Remote: true, Sharing: Copies}, "github.com/bradfitz/gomemcache/memcache", "Client", []row{
		{Get, Ordinary, "Get GetMulti", "key"},
		{Get, Renews, "GetAndTouch", "key"},
		{Set, Ordinary, "Set Replace CompareAndSwap", "key=Key,value=Value,seconds=Expiration"},
		{Set, IfAbsent, "Add", "key=Key,value=Value,seconds=Expiration"},
		{Evict, Ordinary, "Delete", "key"},
		{Flush, Ordinary, "DeleteAll FlushAll", ""},
		{Touch, Counts, "Increment Decrement", "key"},
	}},
	{&Library{Name: "golang-lru"}, lruPackage + " " + lruPackage + "/simplelru " + lruPackage + "/arc", "Cache LRU LRUCache TwoQueueCache ARCCache", lruRows},
	{&Library{Name: "golang-lru", Expiry: ByConstructor}, lruPackage + "/expirable", "LRU", slices.Delete(slices.Clone(lruRows), 3, 4)},
	{&Library{Name: "go-cache", Expiry: ByConstructor}, "github.com/patrickmn/go-cache", "cache Cache", []row{
		{Get, Ordinary, "Get GetWithExpiration", "key"},
		{Set, Ordinary, "Set SetDefault Replace", "key value"},
		{Set, IfAbsent, "Add", "key value"},
		{Evict, Ordinary, "Delete", "key"},
		{Flush, Ordinary, "Flush", ""},
		{Touch, Counts, forEachNumber("Increment") + forEachNumber("Decrement"), "key"},
	}},
	{&Library{Name: "ristretto"}, "github.com/dgraph-io/ristretto", "Cache", []row{
		{Get, Ordinary, "Get", "key"},
		{Set, Ordinary, "Set SetWithTTL", "key value"},
		{Evict, Ordinary, "Del", "key"},
		{Flush, Ordinary, "Clear", ""},
		{Inspect, Ordinary, "GetTTL", ""},
	}},
	{otter, "github.com/maypok86/otter", "Cache", []row{
		{Get, Ordinary, "GetIfPresent GetEntry GetEntryQuietly", "key"},
		{Get, Ordinary, "Get BulkGet ComputeIfAbsent", "key loader"},
		{Set, Ordinary, "Set", "key value"},
		{Set, Ordinary, "Refresh BulkRefresh", "key loader"},
		{Set, IfAbsent, "SetIfAbsent", "key value"},
		{Touch, Ordinary, "Compute ComputeIfPresent", "key"},
		{Evict, Ordinary, "Invalidate", "key"},
		{Flush, Ordinary, "InvalidateAll", ""},
	}},
	{otter, "github.com/maypok86/otter", "baseCache CacheWithVariableTTL", []row{
		{Get, Ordinary, "Get", "key"},
		{Get, Presence, "Has", "key"},
		{Set, Ordinary, "Set", "key value"},
		{Set, IfAbsent, "SetIfAbsent", "key value"},
		{Evict, Ordinary, "Delete", "key"},
		{Flush, Ordinary, "Clear DeleteByFunc", ""},
	}},
	{theine, "github.com/Yiling-J/theine-go", "Cache HybridCache", []row{
		{Get, Ordinary, "Get", "key"}, {Set, Ordinary, "Set SetWithTTL", "key value"}, {Evict, Ordinary, "Delete", "key"},
	}},
	{theine, "github.com/Yiling-J/theine-go", "LoadingCache HybridLoadingCache", []row{
		{Get, Loads, "Get", "key"}, {Set, Ordinary, "Set SetWithTTL", "key value"}, {Evict, Ordinary, "Delete", "key"},
	}},
	{&Library{Name: "ttlcache", Expiry: ExpiryUnknown}, "github.com/jellydator/ttlcache github.com/ReneKroon/ttlcache", "Cache", []row{
		{Get, Ordinary, "Get", "key"},
		{Get, Presence, "Has", "key"},
		{Get, Consumes, "GetAndDelete", "key"},
		{Get, Ordinary, "GetOrSet", "key value"},
		{Get, Ordinary, "GetOrSetFunc", "key loader"},
		{Set, Ordinary, "Set SetWithTTL", "key value"},
		{Evict, Ordinary, "Delete Remove", "key"},
		{Flush, Ordinary, "DeleteAll Purge", ""},
	}},
	{&Library{Name: "bigcache", Sharing: Copies, Expiry: ByConstructor}, "github.com/allegro/bigcache", "BigCache", []row{
		{Get, Ordinary, "Get GetWithInfo", "key"}, {Set, Ordinary, "Set", "key value"}, {Evict, Ordinary, "Delete", "key"}, {Flush, Ordinary, "Reset", ""},
	}},
	{&Library{Name: "freecache", Sharing: Copies}, "github.com/coocood/freecache", "Cache", []row{
		{Get, Ordinary, "Get GetInt MultiGet Peek GetWithExpiration GetIntWithExpiration PeekWithExpiration GetWithBuf GetWithExpirationAndBuf", "key"},
		{Get, Ordinary, "GetOrSet", "key value seconds"},
		{Set, Ordinary, "Set SetInt SetAndGet", "key value seconds"},
		{Evict, Ordinary, "Del DelInt", "key"},
		{Flush, Ordinary, "Clear", ""},
	}},
	{&Library{Name: "fastcache", Sharing: Copies}, "github.com/VictoriaMetrics/fastcache", "Cache", []row{
		{Get, Ordinary, "Get HasGet GetBig", "_ key"},
		{Get, Presence, "Has", "key"},
		{Set, Ordinary, "Set SetBig", "key value"},
		{Evict, Ordinary, "Del", "key"},
		{Flush, Ordinary, "Reset", ""},
	}},
	{&Library{Name: "groupcache", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown}, "github.com/golang/groupcache github.com/mailgun/groupcache", "Group", []row{
		{Get, Loads, "Get", "key into"}, {Set, Ordinary, "Set", "key value"}, {Evict, Ordinary, "Remove", "key"},
	}},
	{&Library{Name: "groupcache/lru"}, "github.com/golang/groupcache/lru k8s.io/utils/lru", "Cache", []row{
		{Get, Ordinary, "Get", "key"}, {Set, Ordinary, "Add", "key value"}, {Evict, Ordinary, "Remove", "key"}, {Flush, Ordinary, "Clear", ""},
	}},
	{sturdyc, sturdycPackages, "Client", []row{
		{Get, Ordinary, "Get GetMany", "key"},
		{Get, Ordinary, "GetOrFetch", "key loader"},
		{Set, Ordinary, "Passthrough", "key loader"},
		{Set, Ordinary, "Set", "key value"},
		{Set, Ordinary, "SetMany", "pairs"},
		{Evict, Ordinary, "Delete", "key"},
	}},
	{sturdyc, sturdycPackages, "-", []row{{Get, Ordinary, "GetOrFetch", "store key loader"}, {Set, Ordinary, "Passthrough", "store key loader"}}},
	{ccache, "github.com/karlseguin/ccache", "Cache control", []row{
		{Get, Ordinary, "Get GetWithoutPromote TrackingGet", "key"},
		{Get, Ordinary, "Fetch", "key _ loader"},
		{Get, Ordinary, "Setnx2", "key loader"},
		{Set, Ordinary, "Set TrackingSet Replace", "key value"},
		{Set, IfAbsent, "Setnx", "key value"},
		{Expire, Ordinary, "Extend", "key"},
		{Evict, Ordinary, "Delete", "key"},
		{Flush, Ordinary, "Clear DeletePrefix DeleteFunc", ""},
	}},
	{ccache, "github.com/karlseguin/ccache", "LayeredCache", []row{
		{Get, Ordinary, "Get GetWithoutPromote TrackingGet", "key subkey"},
		{Get, Ordinary, "Fetch", "key subkey _ loader"},
		{Set, Ordinary, "Set TrackingSet Replace", "key subkey value"},
		{Evict, Ordinary, "Delete", "key subkey"},
		{Evict, Ordinary, "DeleteAll DeletePrefix DeleteFunc", "key"},
	}},
	{gocache, gocachePackages, "Cache CacheInterface SetterCacheInterface ChainCache MetricCache", []row{
		{Get, Ordinary, "Get GetWithTTL", "key"}, {Set, Ordinary, "Set", "key value"}, {Evict, Ordinary, "Delete", "key"}, {Flush, Ordinary, "Clear Invalidate", ""},
	}},
	{gocache, gocachePackages, "LoadableCache", []row{
		{Get, Loads, "Get", "key"}, {Set, Ordinary, "Set", "key value"}, {Evict, Ordinary, "Delete", "key"}, {Flush, Ordinary, "Clear Invalidate", ""},
	}},
	{&Library{Name: "gocache", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown, Codec: "msgpack"}, "github.com/eko/gocache/lib/marshaler github.com/eko/gocache/marshaler", "Marshaler", []row{
		{Get, Ordinary, "Get", "key into"}, {Set, Ordinary, "Set", "key value"}, {Evict, Ordinary, "Delete", "key"}, {Flush, Ordinary, "Clear Invalidate", ""},
	}},
	{goFrame, "github.com/gogf/gf/os/gcache", "- Cache Adapter AdapterMemory AdapterRedis", []row{
		{Get, Ordinary, "Get MustGet", "key"},
		{Get, Presence, "Contains MustContains", "key"},
		{Get, Ordinary, "GetOrSet MustGetOrSet", "key value"},
		{Get, Ordinary, "GetOrSetFunc GetOrSetFuncLock MustGetOrSetFunc MustGetOrSetFuncLock", "key loader"},
		{Set, Ordinary, "Set Update", "key value"},
		{Set, IfAbsent, "SetIfNotExist", "key value"},
		{Set, IfAbsent, "SetIfNotExistFunc SetIfNotExistFuncLock", "key loader"},
		{Set, Ordinary, "SetMap", "pairs"},
		{Expire, Ordinary, "UpdateExpire", "key"},
		{Evict, Ordinary, "Remove Removes", "key"},
		{Flush, Ordinary, "Clear", ""},
		{Inspect, Ordinary, "GetExpire MustGetExpire", ""},
	}},
	{goFrame, "github.com/gogf/gf/container/gvar", "", nil}, // it wraps each hit
	{&Library{Name: "rockscache", Remote: true, Sharing: Copies}, "github.com/dtm-labs/rockscache", "Client", []row{
		{Get, Ordinary, "Fetch Fetch2 FetchBatch FetchBatch2", "key _ loader"},
		{Get, Ordinary, "RawGet", "key"},
		{Set, Ordinary, "RawSet", "key value"},
		{Evict, Ordinary, "TagAsDeleted TagAsDeleted2 TagAsDeletedBatch TagAsDeletedBatch2", "key"},
	}},
	{jet, "github.com/mgtv-tech/jetcache-go", "Cache", []row{
		{Get, Ordinary, "Get GetSkippingLocal", "key into"},
		{Get, Presence, "Exists", "key"},
		{Get, Ordinary, "Once", "key into=Value,loader=Do,lifetime=TTL"},
		{Set, Ordinary, "Set", "key value=Value,loader=Do,lifetime=TTL"},
		{Evict, Ordinary, "Delete DeleteFromLocalCache", "key"},
	}},
	{jet, "github.com/mgtv-tech/jetcache-go", "T", []row{
		{Get, Ordinary, "Get MGet MGetWithErr", "key subkey loader"},
		{Get, Presence, "Exists", "key subkey"},
		{Set, Ordinary, "Set", "key subkey value"},
		{Evict, Ordinary, "Delete", "key subkey"},
	}},
	{goZero, goZeroStores + "sqlc", "CachedConn", withCtx(
		row{Get, Ordinary, "GetCache", "key into"},
		row{Get, Ordinary, "QueryRow", "into key filler"},
		row{Get, Ordinary, "QueryRowIndex", "_ key _ loader"}, // its entry holds only the row's primary key
		row{Set, Ordinary, "SetCache SetCacheWithExpire", "key value"},
		row{Evict, Ordinary, "DelCache", "key"},
		row{Evict, Ordinary, "Exec", "writer key"},
	)},
	{goZero, goZeroStores + "cache", "Cache", withCtx(
		row{Get, Ordinary, "Get", "key into"},
		row{Get, Ordinary, "Take TakeWithExpire", "into key filler"},
		row{Set, Ordinary, "Set SetWithExpire", "key value"},
		row{Evict, Ordinary, "Del", "key"},
	)},
	{&Library{Name: "go-zero", Remote: true, Sharing: Copies}, goZeroStores + "redis", "Redis", withCtx(
		row{Get, Ordinary, "Get Mget Hgetall Hkeys Hvals Smembers Lrange Zrange Zrevrange", "key"},
		row{Get, Ordinary, "Hget Hmget", "key subkey"},
		row{Get, Presence, "Exists", "key"},
		row{Get, Presence, "Hexists Sismember", "key subkey"},
		row{Get, Renews, "GetEx", "key seconds"},
		row{Get, Consumes, "GetDel", "key"},
		row{Set, Ordinary, "Set GetSet Sadd", "key value"},
		row{Set, Ordinary, "Setex", "key value seconds"},
		row{Set, Ordinary, "Hset", "key subkey value"},
		row{Set, Ordinary, "Hmset", "key fields"},
		row{Set, Ordinary, "Mset", "pairs"},
		row{Set, IfAbsent, "Setnx", "key value"},
		row{Set, IfAbsent, "SetnxEx", "key value seconds"},
		row{Set, IfAbsent, "Hsetnx", "key subkey value"},
		row{Evict, Ordinary, "Del Unlink", "key"},
		row{Evict, Ordinary, "Hdel Srem", "key subkey"},
		row{Touch, Counts, "Incr Incrby IncrbyFloat Decr Decrby Hincrby HincrbyFloat Zincrby Pfadd", "key"},
		row{Touch, Ordinary, "Eval EvalSha ScriptRun", "_ key"},
		row{Expire, Ordinary, "Expire", "key seconds"},
		row{Expire, Ordinary, "Expireat", "key"},
		row{Match, Ordinary, "Keys", "key"},
		row{Match, Ordinary, "Scan", "_ key"},
		row{Publish, Ordinary, "Publish", ""},
		row{Inspect, Ordinary, "Ttl Hlen Llen Scard Zcard ScriptLoad", ""},
	)},
	{&Library{Name: "go-zero", Expiry: ByConstructor}, "github.com/zeromicro/go-zero/core/collection", "Cache", []row{
		{Get, Ordinary, "Get", "key"},
		{Get, Ordinary, "Take", "key loader"},
		{Set, Ordinary, "Set SetWithExpire", "key value"},
		{Evict, Ordinary, "Del", "key"},
	}},
	{&Library{Name: "go-structr", Sharing: Copies, Indexed: true}, "codeberg.org/gruf/go-structr", "Cache", []row{
		{Get, Ordinary, "GetOne Get", "subkey key"},
		{Get, Ordinary, "LoadOne Load", "subkey key loader"},
		{Set, Ordinary, "Put", "values"},
		{Set, Ordinary, "Store", "value writer"},
		{Evict, Ordinary, "Invalidate", "subkey key"},
		{Flush, Ordinary, "Clear", ""},
		{Inspect, Ordinary, "Index", ""},
	}},
	{&Library{Name: "singleflight", Flight: true}, "golang.org/x/sync/singleflight github.com/golang/groupcache/singleflight", "Group", []row{
		{Get, Ordinary, "Do DoChan", "key loader"}, {Inspect, Ordinary, "Forget", ""},
	}},
	{&Library{Name: "sync.Map", General: true}, "sync", "Map", []row{
		{Get, Ordinary, "Load", "key"},
		{Get, Consumes, "LoadAndDelete", "key"},
		{Get, Ordinary, "LoadOrStore", "key value"},
		{Set, Ordinary, "Store Swap", "key value"},
		{Evict, Ordinary, "Delete CompareAndDelete", "key"},
		{Flush, Ordinary, "Clear", ""},
	}},
})

// RuntimePackage is the import path of cachevet's own cache.
const RuntimePackage = "github.com/cachevet/cachevet/cache"

// Runtime is that cache. Only its projections are judged, since it keeps the rest of the contract itself.
var Runtime = &Library{Name: "cachevet", Sharing: Copies, Expiry: ExpiryUnknown}

// A name is that of a function, or of a method of a type. A whole type has no method.
type name struct{ pkg, owner, method string }

var storeCalls, storeTypes, storePackages = indexClients()

func indexClients() (map[name]*StoreCall, map[name]*Library, map[string]bool) {
	calls, types, packages := map[name]*StoreCall{}, map[name]*Library{}, map[string]bool{}
	for _, c := range clients {
		for path := range strings.FieldsSeq(c.packages) {
			packages[path] = path != "sync"
			for owner := range strings.FieldsSeq(c.types) {
				if owner = strings.TrimPrefix(owner, "-"); owner != "" {
					types[name{pkg: path, owner: owner}] = c.library
				}
				for _, r := range c.rows {
					for method := range strings.FieldsSeq(r.methods) {
						calls[name{path, owner, method}] = r.call(c.library, method)
					}
				}
			}
		}
	}
	return calls, types, packages
}

// LibraryCall returns what a call does to a catalogued store, or nil.
func LibraryCall(callee *ir.Symbol) *StoreCall {
	if call := storeCalls[name{callee.Pkg, callee.Owner, callee.Name}]; call != nil {
		return call
	}
	if IsDatabase(callee.Pkg) { // go-zero's CachedConn also runs statements past its cache
		return nil
	}
	library := storeTypes[name{pkg: callee.Pkg, owner: callee.Owner}]
	params := slices.DeleteFunc(slices.Clone(callee.Type.Params), (*ir.Type).IsContext)
	if library != nil && len(params) > 0 && (params[0].IsText() || params[0].IsAny() || params[0].Element().IsText()) {
		return Unlisted(library)
	}
	return nil
}

// IsLibrary reports whether the package is a catalogued cache library.
func IsLibrary(path string) bool { return storePackages[path] }

// IsStoreType reports whether values of the type are catalogued stores.
func IsStoreType(t *ir.Type) bool {
	t = t.Pointee()
	return t.Pkg != "" && storeTypes[name{pkg: ir.Unversioned(t.Pkg), owner: t.Name}] != nil
}

func set(list string) map[string]bool {
	members := map[string]bool{}
	for member := range strings.FieldsSeq(list) {
		members[member] = true
	}
	return members
}

var (
	// ArgumentWrappers are libraries' functions that return their argument in the form that a store call takes.
	ArgumentWrappers = set("BinaryString CT StringSink ByteViewSink ProtoSink AllocatingByteSliceSink TruncatingByteSliceSink MakeKey MakeKeys")
	// ReplyDetails are the methods of a reply or an item that tell about the entry, and do not give its value.
	ReplyDetails = set("Key TTL Cost ExpiresAt Expires Expired RefreshableAt Version IsExpired HasExpired IsCacheHit CacheTTL CachePTTL CachePXAT Name FullName Args Next")
)
