package cache

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"regexp"
	"time"

	"github.com/cachevet/cachevet/cache/internal/shape"
)

// Options configures a cache. Name, Source and Project are required; any other
// field left zero takes its default.
//
// The scope S and the id K are strings, integers, booleans, byte arrays, or
// structs of exported fields of those. Where tenants share ids, K holds the
// tenant too. R is the source's record, and V the value that readers get.
type Options[S, K comparable, R, V any] struct {
	// Name starts every key, as in "article:public:guide-42".
	Name string
	// Source owns the records.
	Source Source[S, K, R]
	// Project copies what a scope may see of a record. It must depend on its
	// arguments alone, and must not change the record.
	Project func(record R, scope S) V

	// Share maps a reader's scope to the scope of the entry that they get, such
	// as a user to their role, so that many readers use one entry and one load.
	// Project is given the second. Visibility is decided for the first, on every
	// read, so Share rules out StaleWindow and StaleIfDown.
	Share func(reader S) S

	// Clone copies a value for each reader. It admits the types that the cache
	// cannot copy itself, such as protobuf messages, decimals and interfaces.
	Clone func(V) V
	// Size returns the bytes that a value holds, for MaxBytes. The default counts
	// all but what unexported fields point to.
	Size func(V) int

	// StaleWindow lets a read skip its check if the entry was checked less than
	// this long ago. A reader may then get a version, or a record since made
	// private, that old. By default every read is checked.
	StaleWindow time.Duration
	// StaleIfDown lets a read whose check fails have the entry, with the outcome
	// [Stale], if it was checked less than this long ago. By default it fails.
	StaleIfDown time.Duration
	// TTL bounds an entry's life in each tier. The default is an hour.
	TTL time.Duration
	// MaxEntries bounds the entries in this process. The default is 100,000.
	MaxEntries int
	// MaxBytes bounds the memory that they take. By default there is no such bound.
	MaxBytes int64

	// SourceTimeout bounds a read's wait for a Check, and for a Load. The default
	// is 5 seconds.
	SourceTimeout time.Duration
	// MaxChecks bounds the calls of Check in flight, in each partition. The default is 2.
	MaxChecks int
	// MaxLoads bounds the calls of Load in flight, in each partition. The default is 4.
	MaxLoads int
	// Partition names the part of the source that holds an id, such as its
	// tenant's database. No call mixes partitions, and each has its own queue, so
	// one that hangs stalls only its own readers.
	Partition func(id K) string

	// Store is a tier and an event channel that instances share.
	Store Store
	// Revision is part of each key in the Store, and of each ETag. By default it
	// differs for each build of the program. Set it to share entries across
	// deploys, and then change it whenever the values would change.
	Revision string
	// Codec encodes values for the Store. The default is JSON.
	Codec Codec[V]
	// Equal tells whether a value has come through the Codec unchanged. The
	// default compares every field.
	Equal func(a, b V) bool
	// StoreTimeout bounds a wait for the Store. The default is 100 milliseconds.
	StoreTimeout time.Duration
	// MaxValueBytes keeps larger encoded values out of the Store. The default
	// is 1 MiB.
	MaxValueBytes int

	// Trace is told of each call that readers share.
	Trace Tracer
	// Logger gets the faults that no caller is told of. The default is
	// [slog.Default].
	Logger *slog.Logger
}

const (
	defaultTTL = time.Hour
	// longest keeps sums of durations far from overflow.
	longest = 100 * 365 * 24 * time.Hour
	// mostCalls bounds MaxChecks and MaxLoads, which are allocated up front.
	mostCalls = 4096
)

var wordPattern = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)

// validate returns every fault in the options, each under its field's name.
func (o *Options[S, K, R, V]) validate() error {
	var faults []error
	require := func(ok bool, field, rule string) {
		if !ok {
			faults = append(faults, fmt.Errorf("cache.Options.%s %s", field, rule))
		}
	}
	const word = "must be 1 to 64 letters, digits, dots, dashes or underscores"
	require(wordPattern.MatchString(o.Name), "Name", word)
	faults = append(faults, validateSource(o.Source))
	require(o.Project != nil, "Project", "is required")

	const duration = "must be zero, or from a millisecond to 100 years"
	sane := func(d time.Duration) bool { return d == 0 || time.Millisecond <= d && d <= longest }
	require(sane(o.StaleWindow), "StaleWindow", duration)
	require(sane(o.StaleIfDown), "StaleIfDown", duration)
	require(sane(o.TTL), "TTL", duration)
	require(sane(o.SourceTimeout), "SourceTimeout", duration)
	require(sane(o.StoreTimeout), "StoreTimeout", duration)
	require(o.TTL < 0 || o.StaleWindow <= cmp.Or(o.TTL, defaultTTL), "StaleWindow", "must not exceed the TTL")
	require(o.TTL < 0 || o.StaleIfDown <= cmp.Or(o.TTL, defaultTTL), "StaleIfDown", "must not exceed the TTL")
	require(o.Share == nil || o.StaleWindow == 0 && o.StaleIfDown == 0, "Share",
		"rules out StaleWindow and StaleIfDown, which would serve a reader on another's permission")

	calls := fmt.Sprintf("must be from 0 to %d", mostCalls)
	require(0 <= o.MaxChecks && o.MaxChecks <= mostCalls, "MaxChecks", calls)
	require(0 <= o.MaxLoads && o.MaxLoads <= mostCalls, "MaxLoads", calls)
	require(o.MaxEntries >= 0, "MaxEntries", "must not be negative")
	require(o.MaxBytes >= 0, "MaxBytes", "must not be negative")
	require(o.MaxValueBytes >= 0, "MaxValueBytes", "must not be negative")

	require(o.Store == nil || !isNil(o.Store), "Store", "is a nil pointer")
	require(o.Codec == nil || !isNil(o.Codec), "Codec", "is a nil pointer")
	require(o.Revision == "" || wordPattern.MatchString(o.Revision), "Revision", word)

	checkValue := shape.Check
	if o.Clone != nil {
		checkValue = shape.CheckTags
	}
	faults = append(faults, shape.CheckTags(reflect.TypeFor[S]()), shape.CheckTags(reflect.TypeFor[K]()), checkValue(reflect.TypeFor[V]()))
	return errors.Join(faults...)
}

func validateSource[S, K comparable, R any](source Source[S, K, R]) error {
	if isNil(source) {
		return errors.New("cache.Options.Source is required")
	}
	if v, ok := source.(interface{ Validate() error }); ok {
		return v.Validate()
	}
	return nil
}

// types returns the types that reach a key or an entry.
func (*Options[S, K, R, V]) types() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[S](), reflect.TypeFor[K](), reflect.TypeFor[V]()}
}

func isNil[T any](value T) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

func (o *Options[S, K, R, V]) setDefaults() {
	o.TTL = cmp.Or(o.TTL, defaultTTL)
	o.MaxEntries = cmp.Or(o.MaxEntries, 100_000)
	o.SourceTimeout = cmp.Or(o.SourceTimeout, 5*time.Second)
	o.MaxChecks = cmp.Or(o.MaxChecks, 2)
	o.MaxLoads = cmp.Or(o.MaxLoads, 4)
	o.StoreTimeout = cmp.Or(o.StoreTimeout, 100*time.Millisecond)
	o.MaxValueBytes = cmp.Or(o.MaxValueBytes, 1<<20)
	o.Logger = cmp.Or(o.Logger, slog.Default())
	if o.Codec == nil {
		o.Codec = jsonCodec[V]{}
	}
}
