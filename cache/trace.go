package cache

import (
	"context"
	"time"

	"github.com/cachevet/cachevet/cache/internal/batch"
)

// An Operation is a kind of call that readers share.
type Operation string

// The operations.
const (
	Check    Operation = "check"     // Source.Check
	Load     Operation = "load"      // Source.Load
	StoreGet Operation = "store get" // Store.Get
)

// A Call is a call that the cache makes for its readers.
type Call struct {
	Cache     string // Options.Name
	Operation Operation
	Partition string
	// IDs is how many the call asks for.
	IDs int
	// Readers are the contexts of the reads that wait for the call. Link to
	// their spans; the call must not inherit from any of them.
	Readers []context.Context
	// Queued is how long the first of them has waited.
	Queued time.Duration
}

// A CallEnd is how a Call ended.
type CallEnd struct {
	// Late are the contexts of the reads that joined a load while it ran.
	Late []context.Context
	Took time.Duration
	// Err is the call's error, or that of the first id that failed alone.
	Err error
}

// A Tracer is told of each Call as it is sent. It returns the context for the
// call, which must descend from ctx, and a function for its end, or nil.
// Readers wait for both, so they should be quick.
type Tracer func(ctx context.Context, call Call) (context.Context, func(CallEnd))

// of returns a tracer for the calls of one queue.
func (t Tracer) of(kind Call) batch.Tracer {
	if t == nil {
		return nil
	}
	return func(ctx context.Context, ids int, readers []context.Context, queued time.Duration) (context.Context, func([]context.Context, error)) {
		call, began := kind, time.Now()
		call.IDs, call.Readers, call.Queued = ids, readers, queued
		ctx, end := t(ctx, call)
		return ctx, func(late []context.Context, err error) {
			if end != nil {
				end(CallEnd{late, time.Since(began), err})
			}
		}
	}
}
