package catalog

import (
	"slices"

	"github.com/cachevet/cachevet/analyzer/internal/model"
)

// The verbs of a store that no table lists.
var storeVerbs = []struct {
	action model.Action
	verbs  WordSet
}{
	{model.Get, words("get load fetch read lookup peek take remember retrieve exists has contains do")},
	{model.Set, words("set put add store save write insert")},
	{model.Evict, words("delete del remove evict invalidate forget unset")},
	{model.Flush, words("clear flush purge reset")},
	{model.Count, words("incr increase increment decr decrease decrement")},
}

// qualifiers follow a verb without saying what is cached: GetString, SetWithTTL, GetOrLoad.
var qualifiers = words(`string int float bool bytes byte json object obj item items value values entry data raw key keys by
	cache cached from to in with without ttl expire expiration expiry timeout ex nx default ctx context or and if not
	present absent multi many batch all any create compute func fn chan once`)

// Verb is what the name of a store's method tells.
type Verb struct {
	Action model.Action
	Flags  model.Flags
	// Stores is set for a Get such as LoadOrStore.
	Stores bool
	// Noun is what a typed method, such as GetUser, is for. It is empty for a general-purpose one.
	Noun []string
}

// StoreVerb reads a method's name. Its Action is zero if the name is not that of a store's method.
func StoreVerb(words []string) Verb {
	if len(words) == 2 && actionOf(words) == 0 && (words[1] == "get" || words[1] == "set" || words[1] == "del") {
		words = words[1:] // after the name of a back end, as in RedisGet
	}
	verb := Verb{Action: actionOf(words)}
	if verb.Action == 0 {
		return verb
	}
	for i, word := range words[1:] {
		action := actionOf(words[i+1:])
		switch {
		case word == "nx", word == "absent":
			verb.Flags |= model.IfAbsent
		case word == "all" && verb.Action == model.Evict:
			verb.Action = model.Flush
		case action == model.Evict && verb.Action == model.Get:
			verb.Flags |= model.Consumes
		case action == model.Set && verb.Action == model.Get:
			verb.Stores = true
		case action == 0 && !qualifiers[word]:
			verb.Noun = append(verb.Noun, word)
		}
	}
	if verb.Action != model.Set || slices.Contains(words, "get") {
		verb.Flags &^= model.IfAbsent
	}
	return verb
}

func actionOf(words []string) model.Action {
	for _, row := range storeVerbs {
		if row.verbs.Starts(words) {
			return row.action
		}
	}
	return 0
}

// RemoteWords name a store whose entries leave the process.
var RemoteWords = words("redis valkey memcache memcached rdb")

// OptionWords name the arguments of a store call that are neither key nor value.
var OptionWords = words("opt opts option options seconds")

// FlightWords name the type of a home-made singleflight.
var FlightWords = words("singleflight flight")

// mirrors are fed by a watch and never by a reader, whatever they are called.
var mirrors = words("k8s.io/client-go/tools/cache sigs.k8s.io/controller-runtime/pkg/cache sigs.k8s.io/controller-runtime/pkg/client")

// IsMirror reports whether the package's caches are informer mirrors.
func IsMirror(path string) bool { return mirrors[path] }
