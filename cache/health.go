package cache

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

// storeRest is how long reads pass a failing store by before one tries it.
const storeRest = 500 * time.Millisecond

// health tracks whether the store answers.
type health struct {
	monitor *monitor
	clock   clock
	// retryAt is when to try a failing store again, or zero if it works.
	retryAt atomic.Int64
}

func (h *health) failing() bool { return h.retryAt.Load() != 0 }

// usable reports whether a read should ask the store.
func (h *health) usable() bool {
	at := h.retryAt.Load()
	if at == 0 {
		return true
	}
	// One reader pays for finding out whether the store is back.
	if now := h.clock.now(); int64(now) >= at && h.retryAt.CompareAndSwap(at, int64(now+storeRest)) {
		return true
	}
	h.monitor.add(storeSkips)
	return false
}

func (h *health) note(operation string, err error) {
	if err != nil && !errors.Is(err, ErrClosed) && !errors.Is(err, context.Canceled) {
		h.monitor.report(storeErrors, fmt.Errorf("%s: %w", operation, err))
	}
}

func (h *health) noteHealth(operation string, err error) {
	switch h.note(operation, err); {
	case err == nil:
		h.retryAt.Store(0)
	case !errors.Is(err, context.Canceled): // Then its readers left before it was sent.
		h.retryAt.Store(int64(h.clock.now() + storeRest))
	}
}
