package catalog

import (
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

type library struct {
	name string
	// packages are import paths without a major version.
	packages string
	// types are the receivers that are stores; "-" stands for the package's functions.
	types string
	flags model.Flags
	codec string
	rows  []row
}

type row struct {
	action    model.Action
	flags     model.Flags
	methods   string
	arguments string
}

const (
	get, set, evict, flush = model.Get, model.Set, model.Evict, model.Flush
	count, queue           = model.Count, model.Queue
	remote                 = model.Remote | model.Serialises
	ifAbsent, consumes     = model.IfAbsent, model.Consumes
)

// redisCommands serve every Redis client; each row's arguments start at the key.
var redisCommands = []row{
	{get, 0, "Get GetEx HGetAll HMGet HVals SMembers SIsMember JSONGet", "key"},
	{get, 0, "MGet Exists", "keys"},
	{get, 0, "HGet HExists", "key subkey"},
	{get, consumes, "GetDel", "key"},
	{set, 0, "Set SetEx SetEX SetXX SetArgs GetSet", "key value"},
	{set, 0, "HSet HMSet", "key fields"},
	{set, 0, "SAdd", "key members"},
	{set, 0, "JSONSet", "key _ value"},
	{set, ifAbsent, "SetNX", "key value"},
	{set, ifAbsent, "HSetNX", "key subkey value"},
	{set, 0, "MSet", "pairs"},
	{set, ifAbsent, "MSetNX", "pairs"},
	{evict, 0, "Del Unlink", "keys"},
	{evict, 0, "HDel SRem JSONDel", "key"},
	{flush, 0, "FlushDB FlushDBAsync FlushAll FlushAllAsync", ""},
	{count, 0, "Incr IncrBy IncrByFloat Decr DecrBy HIncrBy HIncrByFloat ZIncrBy PFAdd", "key"},
	{queue, 0, "LPush RPush LPop RPop Publish", "key"},
}

// wireCommands are those whose arguments on the wire are not in the order of go-redis's.
var wireCommands = []row{{set, 0, "SetEx PSetEx", "key _ value"}}

// rueidisHelpers are the functions that rueidis and its fork valkey-go have for several keys at once.
var rueidisHelpers = []row{
	{get, 0, "MGet JsonMGet", "store _ key"},
	{get, 0, "MGetCache JsonMGetCache", "store _ _ key"},
	{set, 0, "MSet", "store _ pairs"},
	{set, ifAbsent, "MSetNX", "store _ pairs"},
	{evict, 0, "MDel MUnlink", "store _ key"},
}

func afterContext(rows []row) []row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].arguments = "_ " + rows[i].arguments
	}
	return rows
}

func forEachNumber(method string) string {
	const types = " Float Float32 Float64 Int Int8 Int16 Int32 Int64 Uint Uint8 Uint16 Uint32 Uint64 Uintptr"
	return " " + method + strings.ReplaceAll(types, " ", " "+method)
}

var libraries = []library{
	{
		name: "go-redis", packages: "github.com/redis/go-redis github.com/go-redis/redis", flags: remote,
		types: "cmdable Cmdable StringCmdable GenericCmdable HashCmdable SetCmdable SortedSetCmdable ListCmdable PubSubCmdable JSONCmdable HyperLogLogCmdable",
		rows:  afterContext(redisCommands),
	},
	{
		name: "go-redis", packages: "github.com/redis/go-redis github.com/go-redis/redis", flags: remote,
		types: "cmdable Client ClusterClient Ring UniversalClient Pipeline Pipeliner AutoPipeliner MultiDBClient",
		rows:  []row{{get, 0, "Do", "_ command"}},
	},
	{
		name: "go-redis/cache", packages: "github.com/go-redis/cache", types: "Cache", flags: remote, codec: "msgpack",
		rows: []row{
			{get, 0, "Get GetSkippingLocalCache", "_ key into"},
			{get, 0, "Exists", "_ key"},
			{get, 0, "Once", "key=Key,into=Value,loader=Do"},
			{set, 0, "Set", "key=Key,value=Value"},
			{evict, 0, "Delete", "_ key"},
			{evict, 0, "DeleteFromLocalCache", "key"},
		},
	},
	{
		name: "rueidis", packages: "github.com/redis/rueidis", types: "Client CoreClient CommandClient DedicatedClient", flags: remote,
		rows: []row{{get, 0, "Do DoCache DoMulti DoMultiCache", "_ built"}},
	},
	{name: "rueidis", packages: "github.com/redis/rueidis", types: "-", flags: remote, rows: rueidisHelpers},
	{
		name: "valkey-go", packages: "github.com/valkey-io/valkey-go", types: "Client CoreClient CommandClient DedicatedClient", flags: remote,
		rows: []row{{get, 0, "Do DoCache DoMulti DoMultiCache", "_ built"}},
	},
	{name: "valkey-go", packages: "github.com/valkey-io/valkey-go", types: "-", flags: remote, rows: rueidisHelpers},
	{
		name: "redigo", packages: "github.com/gomodule/redigo/redis github.com/garyburd/redigo/redis", flags: remote,
		types: "Conn ConnWithContext ConnWithTimeout",
		rows:  []row{{get, 0, "Do Send", "command"}, {get, 0, "DoContext DoWithTimeout", "_ command"}},
	},
	{
		name: "redigo", packages: "github.com/gomodule/redigo/redis github.com/garyburd/redigo/redis", types: "-", flags: remote,
		rows: []row{{get, 0, "DoContext DoWithTimeout", "store _ command"}},
	},
	{
		name: "gomemcache", packages: "github.com/bradfitz/gomemcache/memcache", types: "Client", flags: remote,
		rows: []row{
			{get, 0, "Get GetAndTouch GetMulti", "key"},
			{set, 0, "Set Replace CompareAndSwap", "key=Key,value=Value"},
			{set, ifAbsent, "Add", "key=Key,value=Value"},
			{evict, 0, "Delete", "key"},
			{flush, 0, "DeleteAll FlushAll", ""},
			{count, 0, "Increment Decrement", "key"},
		},
	},
	{
		name:     "golang-lru",
		packages: "github.com/hashicorp/golang-lru github.com/hashicorp/golang-lru/expirable github.com/hashicorp/golang-lru/simplelru github.com/hashicorp/golang-lru/arc",
		types:    "Cache LRU LRUCache TwoQueueCache ARCCache",
		rows: []row{
			{get, 0, "Get Peek Contains", "key"},
			{set, 0, "Add", "key value"},
			{set, ifAbsent, "ContainsOrAdd PeekOrAdd", "key value"},
			{evict, 0, "Remove", "key"},
			{flush, 0, "Purge", ""},
		},
	},
	{
		name: "go-cache", packages: "github.com/patrickmn/go-cache", types: "cache Cache",
		rows: []row{
			{get, 0, "Get GetWithExpiration", "key"},
			{set, 0, "Set SetDefault Replace", "key value"},
			{set, ifAbsent, "Add", "key value"},
			{evict, 0, "Delete", "key"},
			{flush, 0, "Flush", ""},
			{count, 0, forEachNumber("Increment") + forEachNumber("Decrement"), "key"},
		},
	},
	{
		name: "ristretto", packages: "github.com/dgraph-io/ristretto", types: "Cache",
		rows: []row{{get, 0, "Get", "key"}, {set, 0, "Set SetWithTTL", "key value"}, {evict, 0, "Del", "key"}, {flush, 0, "Clear", ""}},
	},
	{
		name: "otter", packages: "github.com/maypok86/otter", types: "Cache",
		rows: []row{
			{get, 0, "GetIfPresent GetEntry GetEntryQuietly", "key"},
			{get, 0, "Get BulkGet", "_ key loader"},
			{get, 0, "ComputeIfAbsent", "key loader"},
			{set, 0, "Set", "key value"},
			{set, ifAbsent, "SetIfAbsent", "key value"},
			{evict, 0, "Invalidate", "key"},
			{flush, 0, "InvalidateAll", ""},
		},
	},
	{
		name: "otter", packages: "github.com/maypok86/otter", types: "baseCache CacheWithVariableTTL",
		rows: []row{{get, 0, "Get Has", "key"}, {set, 0, "Set", "key value"}, {evict, 0, "Delete", "key"}, {flush, 0, "Clear", ""}},
	},
	{
		name: "theine", packages: "github.com/Yiling-J/theine-go", types: "Cache HybridCache",
		rows: []row{{get, 0, "Get", "key"}, {set, 0, "Set SetWithTTL", "key value"}, {evict, 0, "Delete", "key"}},
	},
	{
		name: "theine", packages: "github.com/Yiling-J/theine-go", types: "LoadingCache HybridLoadingCache",
		rows: []row{{get, model.Loads, "Get", "_ key"}, {set, 0, "Set SetWithTTL", "key value"}, {evict, 0, "Delete", "key"}},
	},
	{
		name: "ttlcache", packages: "github.com/jellydator/ttlcache", types: "Cache",
		rows: []row{
			{get, 0, "Get Has", "key"},
			{get, consumes, "GetAndDelete", "key"},
			{get, 0, "GetOrSet", "key value"},
			{get, 0, "GetOrSetFunc", "key loader"},
			{set, 0, "Set SetWithTTL", "key value"},
			{evict, 0, "Delete Remove", "key"},
			{flush, 0, "DeleteAll Purge", ""},
		},
	},
	{
		name: "bigcache", packages: "github.com/allegro/bigcache", types: "BigCache", flags: model.Serialises,
		rows: []row{{get, 0, "Get GetWithInfo", "key"}, {set, 0, "Set", "key value"}, {evict, 0, "Delete", "key"}, {flush, 0, "Reset", ""}},
	},
	{
		name: "freecache", packages: "github.com/coocood/freecache", types: "Cache", flags: model.Serialises,
		rows: []row{
			{get, 0, "Get GetInt MultiGet Peek GetWithExpiration GetIntWithExpiration PeekWithExpiration GetWithBuf GetWithExpirationAndBuf", "key"},
			{get, 0, "GetOrSet", "key value"},
			{set, 0, "Set SetInt SetAndGet", "key value"},
			{evict, 0, "Del DelInt", "key"},
			{flush, 0, "Clear", ""},
		},
	},
	{
		name: "fastcache", packages: "github.com/VictoriaMetrics/fastcache", types: "Cache", flags: model.Serialises,
		rows: []row{
			{get, 0, "Get HasGet GetBig", "_ key"},
			{get, 0, "Has", "key"},
			{set, 0, "Set SetBig", "key value"},
			{evict, 0, "Del", "key"},
			{flush, 0, "Reset", ""},
		},
	},
	{
		name: "groupcache", packages: "github.com/golang/groupcache github.com/mailgun/groupcache", types: "Group", flags: remote,
		rows: []row{{get, model.Loads, "Get", "_ key into"}, {set, 0, "Set", "_ key value"}, {evict, 0, "Remove", "_ key"}},
	},
	{
		name: "groupcache/lru", packages: "github.com/golang/groupcache/lru k8s.io/utils/lru", types: "Cache",
		rows: []row{{get, 0, "Get", "key"}, {set, 0, "Add", "key value"}, {evict, 0, "Remove", "key"}, {flush, 0, "Clear", ""}},
	},
	{
		name: "sturdyc", packages: "github.com/viccon/sturdyc github.com/creativecreature/sturdyc", types: "Client",
		rows: []row{
			{get, 0, "Get GetMany", "key"},
			{get, 0, "GetOrFetch Passthrough", "_ key loader"},
			{set, 0, "Set", "key value"},
			{set, 0, "SetMany", "pairs"},
			{evict, 0, "Delete", "key"},
		},
	},
	{
		name: "sturdyc", packages: "github.com/viccon/sturdyc github.com/creativecreature/sturdyc", types: "-",
		rows: []row{{get, 0, "GetOrFetch Passthrough", "_ store key loader"}},
	},
	{
		name: "singleflight", packages: "golang.org/x/sync/singleflight github.com/golang/groupcache/singleflight", types: "Group",
		flags: model.Flight, rows: []row{{get, 0, "Do DoChan", "key loader"}},
	},
	{
		name: "sync.Map", packages: "sync", types: "Map", flags: model.Unnamed,
		rows: []row{
			{get, 0, "Load", "key"},
			{get, consumes, "LoadAndDelete", "key"},
			{get, 0, "LoadOrStore", "key value"},
			{set, 0, "Store Swap", "key value"},
			{evict, 0, "Delete CompareAndDelete", "key"},
			{flush, 0, "Clear", ""},
		},
	},
}

// The names of what libraries offer around their store calls.
var (
	// ArgumentWrappers return their first argument in the form that a store call takes.
	ArgumentWrappers = words("BinaryString CT StringSink ByteViewSink ProtoSink AllocatingByteSliceSink TruncatingByteSliceSink")
	// ReplyDetails are the methods of a reply or an item that tell about the entry, and do not give its value.
	ReplyDetails = words("Key TTL Cost ExpiresAt RefreshableAt Version IsExpired HasExpired IsCacheHit CacheTTL CachePTTL CachePXAT Name FullName Args")
)

// IsLibraryName reports whether an operation's Library is one of the table's, and no guess from a shape.
func IsLibraryName(name string) bool {
	return slices.ContainsFunc(libraries, func(lib library) bool { return lib.name == name })
}

// RuntimePackage is the import path of cachevet's own cache.
const RuntimePackage = "github.com/cachevet/cachevet/cache"

var storeCalls, storePackages = indexLibraries()

func indexLibraries() (map[Callee]*StoreCall, map[string]bool) {
	calls, packages := map[Callee]*StoreCall{}, map[string]bool{}
	for _, lib := range libraries {
		for _, r := range lib.rows {
			call := &StoreCall{Library: lib.name, Action: r.action, Flags: lib.flags | r.flags, Codec: lib.codec, Arguments: parseArguments(r.arguments)}
			for path := range strings.FieldsSeq(lib.packages) {
				packages[path] = path != "sync"
				for receiver := range strings.FieldsSeq(lib.types) {
					for method := range strings.FieldsSeq(r.methods) {
						calls[Callee{path, strings.TrimPrefix(receiver, "-"), method}] = call
					}
				}
			}
		}
	}
	return calls, packages
}

// LibraryCall returns what a call does to a catalogued store, or nil.
func LibraryCall(callee Callee) *StoreCall { return storeCalls[callee] }

// IsLibrary reports whether the package is a catalogued cache library.
func IsLibrary(path string) bool { return storePackages[path] }

// IsCommandBuilder reports whether the package holds the builders of Built commands.
func IsCommandBuilder(path string) bool {
	library, ok := strings.CutSuffix(path, "/internal/cmds")
	return ok && IsLibrary(library)
}

// RedisCommand returns what a command, in any letter case, does; its arguments start at the key.
func RedisCommand(client *StoreCall, command string) *StoreCall {
	command = strings.ReplaceAll(command, ".", "") // as in JSON.GET
	for _, r := range slices.Concat(wireCommands, redisCommands) {
		if slices.ContainsFunc(strings.Fields(r.methods), func(method string) bool { return strings.EqualFold(method, command) }) {
			return &StoreCall{Library: client.Library, Action: r.action, Flags: client.Flags | r.flags, Arguments: parseArguments(r.arguments)}
		}
	}
	return nil
}
