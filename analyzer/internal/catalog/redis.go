package catalog

import (
	"slices"
	"strings"
)

// redisCommands serve every Redis client; each row's arguments start at the key.
var redisCommands = []row{
	{Get, Ordinary, "Get MGet HGetAll HVals HKeys SMembers LRange ZRange ZRevRange JSONGet", "key"},
	{Get, Ordinary, "HGet HMGet", "key subkey"},
	{Get, Presence, "Exists", "key"},
	{Get, Presence, "HExists SIsMember", "key subkey"},
	{Get, Renews, "GetEx", "key"},
	{Get, Consumes, "GetDel", "key"},
	{Set, Ordinary, "Set SetEx SetEX SetXX GetSet SAdd", "key value"},
	{Set, Ordinary, "SetArgs", "key value lifetime=TTL"},
	{Set, Ordinary, "HSet HMSet", "key fields"},
	{Set, Ordinary, "JSONSet", "key subkey value"},
	{Set, IfAbsent, "SetNX", "key value"},
	{Set, IfAbsent, "HSetNX", "key subkey value"},
	{Set, Ordinary, "MSet", "pairs"},
	{Set, IfAbsent, "MSetNX", "pairs"},
	{Evict, Ordinary, "Del Unlink", "key"},
	{Evict, Ordinary, "HDel SRem JSONDel", "key subkey"},
	{Flush, Ordinary, "FlushDB FlushDBAsync FlushAll FlushAllAsync", ""},
	{Touch, Counts, "Incr IncrBy IncrByFloat Decr DecrBy HIncrBy HIncrByFloat ZIncrBy PFAdd", "key"},
	{Touch, Ordinary, "Eval EvalSha", "_ key"},
	{Expire, Ordinary, "Expire PExpire ExpireNX ExpireXX ExpireGT ExpireLT ExpireAt PExpireAt", "key"},
	{Match, Ordinary, "Keys", "key"},
	{Match, Ordinary, "Scan", "_ key"},
	{Publish, Ordinary, "Publish XAdd", ""},
	{Inspect, Ordinary, "TTL PTTL Type HLen LLen SCard ZCard ZCount ZScore Info Subscribe PSubscribe", ""},
}

// wireCommands are those whose arguments on the wire are not in the order of go-redis's.
var wireCommands = []row{{Set, Ordinary, "SetEx", "key seconds value"}, {Set, Ordinary, "PSetEx", "key _ value"}}

// rueidisHelpers are the functions that rueidis and its fork valkey-go have for several keys at once.
var rueidisHelpers = []row{
	{Get, Ordinary, "MGet JsonMGet", "store key"},
	{Get, Ordinary, "MGetCache JsonMGetCache", "store _ key"},
	{Set, Ordinary, "MSet", "store pairs"},
	{Set, IfAbsent, "MSetNX", "store pairs"},
	{Evict, Ordinary, "MDel MUnlink", "store key"},
}

var (
	goRedis = &Library{Name: "go-redis", Remote: true, Sharing: Copies, Codec: "binary"}
	// These take a lifetime as a word among the arguments, which is not followed.
	rueidis = &Library{Name: "rueidis", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown}
	valkey  = &Library{Name: "valkey-go", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown}
	redigo  = &Library{Name: "redigo", Remote: true, Sharing: Copies, Expiry: ExpiryUnknown}
)

const (
	goRedisPackages = "github.com/redis/go-redis github.com/go-redis/redis gopkg.in/redis"
	goRedisClients  = "cmdable Client ClusterClient Ring UniversalClient Conn Tx Pipeline Pipeliner AutoPipeliner MultiDBClient"
	redigoPackages  = "github.com/gomodule/redigo/redis github.com/garyburd/redigo/redis"
	rueidisClients  = "Client CoreClient CommandClient DedicatedClient"
)

var redisClients = []client{
	{goRedis, goRedisPackages, goRedisClients + " Cmdable StringCmdable GenericCmdable HashCmdable SetCmdable SortedSetCmdable " +
		"ListCmdable PubSubCmdable JSONCmdable HyperLogLogCmdable ScriptingFunctionsCmdable StreamCmdable", redisCommands},
	{goRedis, goRedisPackages, goRedisClients, []row{{Get, Ordinary, "Do", "command"}}},
	{goRedis, goRedisPackages, "Script", []row{{Touch, Ordinary, "Run Eval EvalSha", "store key"}}},
	{rueidis, "github.com/redis/rueidis", rueidisClients, []row{{Get, Ordinary, "Do DoCache DoMulti DoMultiCache", "built"}}},
	{rueidis, "github.com/redis/rueidis", "-", rueidisHelpers},
	{valkey, "github.com/valkey-io/valkey-go", rueidisClients, []row{{Get, Ordinary, "Do DoCache DoMulti DoMultiCache", "built"}}},
	{valkey, "github.com/valkey-io/valkey-go", "-", rueidisHelpers},
	{redigo, redigoPackages, "Conn ConnWithContext ConnWithTimeout", []row{
		{Get, Ordinary, "Do Send DoContext", "command"}, {Get, Ordinary, "DoWithTimeout", "_ command"},
	}},
	{redigo, redigoPackages, "-", []row{{Get, Ordinary, "DoContext", "store command"}, {Get, Ordinary, "DoWithTimeout", "store _ command"}}},
}

// IsCommandBuilder reports whether the package holds the builders of Built commands.
func IsCommandBuilder(path string) bool {
	library, ok := strings.CutSuffix(path, "/internal/cmds")
	return ok && IsLibrary(library)
}

// RedisCommand returns what a command, in any letter case, does; its arguments start at the key.
func RedisCommand(library *Library, command string) *StoreCall {
	command = strings.ReplaceAll(command, ".", "") // as in JSON.GET
	for _, r := range slices.Concat(wireCommands, redisCommands) {
		if slices.ContainsFunc(strings.Fields(r.methods), func(method string) bool { return strings.EqualFold(method, command) }) {
			return r.call(library, command)
		}
	}
	return Unlisted(library)
}

// Unlisted is what a call on a known store does for all that the table tells: anything, to the key that it names.
func Unlisted(library *Library) *StoreCall {
	return &StoreCall{Library: library, Action: Touch, Arguments: []Argument{{Role: Key}}}
}
