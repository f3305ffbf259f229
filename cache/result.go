package cache

import (
	"errors"
	"strconv"

	"github.com/cachevet/cachevet/cache/internal/batch"
)

// Errors that reads return. Match them with [errors.Is].
var (
	// ErrNotFound means that the source has no such record.
	ErrNotFound = errors.New("cache: record not found")
	// ErrRefused means that the record is not visible to the scope.
	ErrRefused = errors.New("cache: record not visible to this scope")
	// ErrNoScope means that the scope was its type's zero value.
	ErrNoScope = errors.New("cache: the scope is the zero value; name the reader's scope")
	// ErrInvalidKey means that a scope or id is too long or is not text.
	ErrInvalidKey = errors.New("cache: invalid key")
	// ErrSourceBehind means that the source has only an older version than the
	// reader asked for, or than it gave before.
	ErrSourceBehind = errors.New("cache: the source is behind")
	// ErrBadSource means that the source's answer breaks the rules of [Source].
	ErrBadSource = errors.New("cache: the source broke its contract")
	// ErrOverloaded means that the read was shed at once, because the source
	// has more work queued than it could do in the reader's time.
	ErrOverloaded = batch.ErrOverloaded
	// ErrClosed means that the cache was closed.
	ErrClosed = errors.New("cache: closed")
)

// An Outcome is what happened in a read.
type Outcome uint8

// The outcomes. Stale and the four from Hit to Rebuilt come with a value and no error.
const (
	Failed    Outcome = iota // the error says why
	Hit                      // the entry in this process was good
	SharedHit                // the shared store had the current version or stamp
	Miss                     // nothing was cached, and the record was loaded
	Rebuilt                  // the entry was stale, and the record was loaded again
	Refused                  // the error is ErrRefused
	NotFound                 // the error is ErrNotFound
	Stale                    // the source failed, and Options.StaleIfDown let an unchecked entry be served
)

func (o Outcome) String() string {
	names := [...]string{"failed", "hit", "shared hit", "miss", "rebuilt", "refused", "not found", "stale"}
	if int(o) >= len(names) {
		return "outcome " + strconv.Itoa(int(o))
	}
	return names[o]
}

// A Result is the answer to a read. Value is the caller's own copy. If the read
// returned an error, only Outcome is set.
type Result[V any] struct {
	Value V
	// Version is zero if the source gives stamps.
	Version uint64
	Outcome Outcome

	tag uint64
}

// An Item is the answer for one id of [Cache.GetMany].
type Item[K comparable, V any] struct {
	ID K
	Result[V]
	// Err is the error that Get would have returned.
	Err error
}
