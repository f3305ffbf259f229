package naming

import (
	"strings"

	"github.com/cachevet/cachevet/analyzer/internal/catalog"
	"github.com/cachevet/cachevet/analyzer/internal/sqltext"
)

// These stand in for a store whose code, or whose callers, are not in view.
var (
	cacheWords  = words("cache caches cached cacher gcache lru memoizer memoize redis valkey memcache memcached")
	remoteWords = words("redis valkey memcache memcached")
	storeVerbs  = map[catalog.Action]wordSet{
		catalog.Get:   words("get load fetch read lookup peek take remember exists has contains"),
		catalog.Set:   words("set put add store save write"),
		catalog.Evict: words("delete del remove evict invalidate forget"),
		catalog.Flush: words("clear flush purge reset"),
		catalog.Touch: words("incr increase increment decr decrease decrement"),
	}
	// qualifiers follow a store's verb without saying what is cached: GetString, SetWithTTL, GetOrLoad.
	qualifiers = words(`string int float bool bytes json object item items value values entry key keys by one cache cached
		from to in with without ttl expire expiration timeout ex nx default ctx context or and if not present absent multi
		many batch all create compute func`)
)

// NamesCache reports whether a name calls something a cache.
func NamesCache(name string) bool { return cacheWords.in(Split(name)) }

// NamesRemote reports whether a name is that of a store whose entries leave the process.
func NamesRemote(name string) bool { return remoteWords.in(Split(name)) }

// A Verb is what the name of a store's method tells.
type Verb struct {
	Action  catalog.Action
	Variant catalog.Variant
	// Noun is what a typed method, such as GetUser, is for. It is empty for a general-purpose one.
	Noun string
}

// StoreVerb reads a method's name. Its Action is zero if the name is not that of a store's method.
func StoreVerb(method string) Verb {
	split := Split(method)
	verb := Verb{Action: actionOf(split)}
	if verb.Action == 0 {
		return verb
	}
	for i, word := range split[1:] {
		switch action := actionOf(split[i+1:]); {
		case verb.Action == catalog.Set && (word == "nx" || word == "absent"):
			verb.Variant = catalog.IfAbsent
		case verb.Action == catalog.Evict && word == "all":
			verb.Action = catalog.Flush
		case verb.Action == catalog.Get && action == catalog.Evict:
			verb.Variant = catalog.Consumes
		case action == 0 && !qualifiers[word]:
			verb.Noun += word
		}
	}
	if verb.Action == catalog.Touch {
		verb.Variant = catalog.Counts
	}
	return verb
}

func actionOf(split []string) catalog.Action {
	for action, verbs := range storeVerbs {
		if verbs.starts(split) {
			return action
		}
	}
	return 0
}

// These stand in for a repository, a queue or a method whose code is not in view.
var (
	writeVerbs = map[sqltext.Verb]wordSet{
		sqltext.Insert: words("create insert add"),
		sqltext.Update: words("update save upsert patch modify rename replace edit put set exec"),
		sqltext.Delete: words("delete remove"),
	}
	announceVerbs    = words("publish notify enqueue emit broadcast dispatch produce send invalidate evict schedule")
	transactionWords = words("transaction tx txn atomically")
	copyWords        = words("clone copy new")
	concealingWords  = words("hash digest sum encrypt seal mask redact sign bcrypt generate")
)

// WriteVerb returns what a method of that name does to its source, if it writes.
func WriteVerb(method string) (sqltext.Verb, bool) {
	split := Split(method)
	for verb, set := range writeVerbs {
		if set.starts(split) {
			return verb, true
		}
	}
	return sqltext.Read, false
}

// Announces reports whether a method of that name tells others of a change.
func Announces(method string) bool { return announceVerbs.starts(Split(method)) }

// RunsTransaction reports whether a method of that name runs its callback in a transaction.
func RunsTransaction(method string) bool { return transactionWords.in(Split(method)) }

// Copies reports whether a method of that name returns something that its receiver does not share.
func Copies(method string) bool { return copyWords.in(Split(method)) }

// Conceals reports whether the result of a function of that name does not give its argument away.
func Conceals(function string) bool { return concealingWords.in(Split(function)) }

// These stand in for a schema, or for another service, that is not in view.
var (
	identityWords = words("id ids uid uuid guid")
	expiryWords   = words("expiry expires expiration expire notafter validuntil")
	// incidentalWords name what tunes or labels a call to another service, and does not change its answer.
	incidentalWords = words("timeout deadline trace traceid span requestid useragent retry retries debug consistency")
	// replayWords name the key under which a client asks for the same answer again.
	replayWords = words("idempotency idempotent")
)

// IsIdentity reports whether a field is what tells its record from all others.
func IsIdentity(field, owner string) bool {
	split := Split(field)
	return identityWords.ends(split) && strings.HasSuffix(strings.ToLower(owner), strings.Join(split[:len(split)-1], ""))
}

// IsIdentifier reports whether a name is that of ids, which have no separators in them.
func IsIdentifier(name string) bool { return identityWords.ends(Split(name)) }

// IsExpiry reports whether a field says when its record stops being valid.
func IsExpiry(field string) bool { return expiryWords.in(Split(field)) }

// IsIncidental reports whether an input of that name leaves another service's answer as it is.
func IsIncidental(name string) bool { return incidentalWords.in(Split(name)) }

// IsReplayKey reports whether a key is one under which the first answer must be repeated, whatever is asked.
func IsReplayKey(text string) bool { return replayWords.in(Split(text)) }
