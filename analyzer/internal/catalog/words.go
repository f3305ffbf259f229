// Package catalog holds what the analyzer knows without reading it: cache libraries, the standard
// library, database clients, and what words in names mean.
package catalog

import (
	"slices"
	"strings"
	"unicode"
)

// A WordSet is a set of lower-case words. A phrase is written without its spaces, as in "apikey".
type WordSet map[string]bool

func words(list string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// In reports whether one of the words, or two that follow each other, is in the set.
func (s WordSet) In(words []string) bool { return s.First(words) != "" }

// First returns the first word or phrase that is in the set, or "".
func (s WordSet) First(words []string) string {
	for i, word := range words {
		if s[word] {
			return word
		}
		if i > 0 && s[words[i-1]+word] {
			return words[i-1] + word
		}
	}
	return ""
}

// Ends reports whether the last word or phrase is in the set. That is what a name is a name of.
func (s WordSet) Ends(words []string) bool {
	return s.In(words[max(0, len(words)-1):]) || s.endsInPhrase(words)
}

func (s WordSet) endsInPhrase(words []string) bool {
	n := len(words)
	return n > 1 && s[words[n-2]+words[n-1]]
}

// Starts reports whether the first word is in the set.
func (s WordSet) Starts(words []string) bool { return len(words) > 0 && s[words[0]] }

// All reports whether every word is in the set.
func (s WordSet) All(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !s[word] })
}

// Split returns the lower-case words of an identifier or a literal: "userIDs:v2" is user, ids, v.
func Split(text string) []string {
	var split []string
	runes := []rune(text)
	start := 0
	cut := func(end int) {
		if end > start {
			split = append(split, strings.ToLower(string(runes[start:end])))
		}
		start = end
	}
	for i, r := range runes {
		switch {
		case !unicode.IsLetter(r):
			cut(i)
			start++
		case i > start && unicode.IsUpper(r) && (unicode.IsLower(runes[i-1]) || startsWord(runes[i:])):
			cut(i)
		}
	}
	cut(len(runes))
	return split
}

// startsWord tells the S of "HTTPServer" from the D of "IDs".
func startsWord(rest []rune) bool {
	if len(rest) < 2 || !unicode.IsLower(rest[1]) {
		return false
	}
	return rest[1] != 's' || len(rest) > 2 && unicode.IsLower(rest[2])
}

// Words that tell what a store or its entries are.
var (
	CacheWords = words("cache caches cached cacher caching lru lfu memoize memoized memoizer memoise memoised memoization")
	// MemoWords name a cache only at the end of a map's name: a memo can be an entity too.
	MemoWords = words("memo")
	// StateWords name entries for which the store is the system of record.
	StateWords = words(`session sessions token tokens code codes captcha state nonce otp ticket challenge login logins
		lock locks lease limit limiter attempts attempt progress status job task blacklist denylist blocklist revoked`)
	// ReplayWords name the key under which a client asks for the same answer again.
	ReplayWords = words("idempotency idempotent")
	// ConfigurationWords name data that is the same for every reader.
	ConfigurationWords = words("config configs configuration setting settings site siteinfo system sys feature flags option options")
	// MaintenanceWords name functions that have a reason to drop everything.
	MaintenanceWords = words("migrate migration migrations shutdown close stop resize reset reload restore import init all clear flush purge")
)

// Words that tell who may read an entry.
var (
	PublicScopes     = words("public anon anonymous guest global shared everyone")
	PrivilegedScopes = words("admin admins editor editors staff moderator internal private owner author backoffice")
	readerScopes     = words(`scope scopes scoped tenant tenants org orgs organization organisation user users username uid role
		roles locale lang language account workspace team member customer viewer reader audience principal subject
		namespace ns realm project company group client session`)
)

// Words that tell what a field or variable holds.
var (
	versionWords      = words("version revision generation etag")
	shortVersionWords = words("rev ver")
	versionPrefixes   = words("source src resource row record entity data doc document content lock object observed current cached")
	// softwareWords make a Version that of a program or a format.
	softwareWords = words(`api app build schema format protocol client server plugin package module release binary
		sdk agent chart header manifest config tool dependency certificate`)
	modTimeWords    = words("modtime mtime lastmodified modifiedtime")
	updatedWords    = words("updated updatetime modified changed lastupdate")
	checksumWords   = words("hash digest sha checksum fingerprint commit sum")
	visibilityWords = words("visibility visible private public published unpublished hidden draft unlisted")
	editorialBy     = words("editor editorial internal admin staff moderator moderation reviewer private")
	editorialWhat   = words("note notes comment comments remark remarks memo")
	credentialWords = words(`password passwd passphrase passwordhash secret token apikey privatekey secretkey
		cookie authorization credential credentials`)
	// harmlessTokens are tokens that grant nothing, and flags about credentials.
	harmlessTokens = words(`page next continuation pagination cursor sync resume cancel idempotency consistency
		has is need needs require requires use enable allow hashed masked encrypted`)
	identityWords   = words("id ids uid cid oid pid sid uuid guid key identity identifier slug name")
	contentWords    = words("content contents body data bytes text raw src source blob payload")
	keyWords        = words("key keys k prefix")
	incidentalWords = words(`ttl timeout deadline expiration expiry expire expires expiresat now maxage trace traceid span
		requestid debug verbose retry retries logger log refresh force nocache skipcache usecache bypass consistency
		cost insecure tls proxy attempts concurrency parallelism workers`)
	// ConcealingWords name functions whose result does not give their argument away.
	ConcealingWords = words("hash digest sum encrypt seal mask redact sanitize sanitise scrub fingerprint sign bcrypt hmac")
	// CopyWords name methods whose result is not shared with their receiver.
	CopyWords = words("clone copy deep new dup duplicate snapshot to as")
	// CredentialStoreWords name a cache whose very purpose is to hold credentials.
	CredentialStoreWords = words("token tokens credential credentials cred creds secret secrets session sessions auth oauth grant apikey")
	// TokenListWords name lists whose elements come from a fixed alphabet without separators.
	TokenListWords = words("ids uuids")
	// FillerWords say how a loader loads, and not what.
	FillerWords = words("by from with for db batch many multi all one context ctx row rows")
	// RenamableWords name what a record is looked up by, and that can change.
	RenamableWords = words("name username slug email alias handle")
	// AddressWords name an entity as an id does.
	AddressWords = words("url uri address addr server host path email")
	// PathWords name text that starts with a separator of its own.
	PathWords = words("path uri url query ext suffix")
)

// Words that tell what a type is for.
var (
	HandleWords = words(`store storage repo repository client logger db database service svc cache conn connection tx
		manager engine pool driver dao provider backend server handler registry clock writer source queries api`)
	ServiceWords = words("store repo repository service svc server handler manager engine controller logger cache")
	LiveWords    = words("client clientset conn connection db pool mutex limiter driver socket transport listener watcher logger breaker")
	RequestWords = words(`request req options option opts opt params parameters query input args filter filters criteria
		config find search spec cond condition form payload`)
	// DeploymentWords name what is set once for a process.
	DeploymentWords = words("config configuration conf cfg settings env profile app application deps runtime context ctx")
	EventWords      = words("event changed updated change message msg notification")
	ViewWords       = words("view dto card response resp public profile summary preview")
)

// Verbs, by the first word of a method's name.
var (
	ReadVerbs     = words("get load fetch find read lookup peek query scan select decode unmarshal bind parse first take last count list")
	CreateVerbs   = words("create insert add")
	UpdateVerbs   = words("update updates save upsert delete remove patch modify rename replace edit put")
	AnnounceVerbs = words("publish notify enqueue emit broadcast dispatch invalidate evict schedule")
	// TransactionWords name functions that run their callback in a transaction.
	TransactionWords = words("transaction transact tx txn beginfunc atomic")
	// LaterWords name functions that run their callback after the work in hand.
	LaterWords = words("after oncommit postcommit later async enqueue defer")
	// RegistrationWords name functions that keep their callback for other calls.
	RegistrationWords = words("new handle register route use with subscribe on add")
	// LogWords name packages and types whose calls only report.
	LogWords = words("log logger logging slog logrus zap zerolog logx klog glog logr metrics prometheus trace tracing otel")
	// StandInWords name test doubles.
	StandInWords = words("mock mocks mocked fake fakes stub noop nop dummy testutil testutils")
)
