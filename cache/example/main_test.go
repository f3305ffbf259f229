//go:build unix

package main

import (
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cache/internal/servers"
)

const want = `A creates the article and publishes its event.
  A reads as public: "First" (miss)
  B reads as public: "First" (shared hit)
  B reads as public: "First" (hit)
A renames it. The event waits in the outbox.
  B reads as public: "Second" (rebuilt)
A renames it again and relays the outbox.
  B has evicted its entry without a read
  B reads as public: "Third" (miss)
Redis dies, and A makes the article private. No event is sent.
  B reads as public: refused
  B reads as editor: "Fourth" (miss)
`

func TestStory(t *testing.T) {
	var out strings.Builder
	servers.Require(t, run(t.Context(), &out))
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}
