package cache

import (
	"context"
	"time"
)

// A Store is a tier and an event channel that instances share. The cache
// batches its calls, bounds its waits and checks every entry against the
// source, so a store may lose, delay or repeat anything. A call carries at most
// 1,000 elements, or 2,001 for Get.
type Store interface {
	// Get returns an entry for each key, in order; the zero entry if it has none.
	Get(ctx context.Context, keys []StoreKey) ([]StoreEntry, error)
	// Put stores each entry for ttl, unless its key holds a newer version. A
	// tombstone does not replace its own version either.
	Put(ctx context.Context, writes []StoreWrite, ttl time.Duration) error
	// Publish sends events to every subscriber of the named cache.
	Publish(ctx context.Context, name string, events []StoreEvent) error
	// Subscribe passes on the named cache's events until ctx ends, recovering
	// from failures by itself.
	Subscribe(ctx context.Context, name string, to Subscriber)
}

// A StoreKey names an entry in a Store. One with no Scope holds what the cache
// knows of an id or of itself; a store treats it like any other.
type StoreKey struct {
	Key
	// Revision is Options.Revision, a dash, and a fingerprint of the cache's
	// types and codec. After a Clear, a dash and a number follow.
	Revision string
}

// A StoreEntry is an encoded value, or a tombstone that keeps older ones out.
// The version of a stamped value is zero.
type StoreEntry struct {
	Version   uint64
	Value     string
	Tombstone bool
	// Corrupt is set by Get, alone, if the key holds something unreadable.
	Corrupt error
}

// A StoreWrite is an entry and its key.
type StoreWrite struct {
	Key   StoreKey
	Entry StoreEntry
}

// A StoreEvent is an Event whose id is spelled as in a [Key], or a Clear.
type StoreEvent struct {
	ID      string
	Version uint64
}

// A Subscriber is told what happens on a Store's event channel.
type Subscriber interface {
	// Attached says that events flow from now on, for the first time.
	Attached()
	// Receive delivers an event.
	Receive(event StoreEvent)
	// Gap says that events may have been lost, and flow again from now on.
	Gap(cause error)
	// Failed reports an error from which the store will try to recover.
	Failed(err error)
}
