//go:build unix

package main

import (
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cache/internal/servers"
)

const want = `Articles by id and by slug. Tenants do not see each other's.
  GET /acme/articles/1 as anonymous: 200 miss {"title":"Getting started","body":"Install it."}
  GET /acme/articles/1 as anonymous: 304 hit
  GET /globex/articles/1 as anonymous: 404 not found
  GET /acme/articles/3000000000 as anonymous: 404 not found
  GET /globex/slugs/start as anonymous: 200 miss {"title":"Welcome","body":"Sign in."}
Members share one entry, and each is authorised on every read.
  GET /acme/articles/2 as anonymous: 403 refused
  GET /acme/articles/2 as user-1: 200 miss {"title":"Tuning","body":"Measure first."}
  GET /acme/articles/2 as user-2: 200 hit {"title":"Tuning","body":"Measure first."}
  DELETE FROM members WHERE user_id = 'user-2'
  GET /acme/articles/2 as user-2: 403 refused
A card follows its author, and a page its rows.
  GET /acme/cards/1 as anonymous: 200 miss {"id":1,"title":"Getting started","author":"Docs team"}
  UPDATE authors SET name = 'Support'
  GET /acme/cards/1 as anonymous: 200 rebuilt {"id":1,"title":"Getting started","author":"Support"}
  GET /acme/cards as anonymous: 200 miss [{"id":3,"title":"Questions","author":"Support"},{"id":2,"title":"Tuning","author":"Support"}]
  GET /acme/cards?before=2 as anonymous: 200 miss [{"id":1,"title":"Getting started","author":"Support"}]
  DELETE FROM articles WHERE slug = 'faq'
  GET /acme/cards as anonymous: 200 rebuilt [{"id":2,"title":"Tuning","author":"Support"},{"id":1,"title":"Getting started","author":"Support"}]
Another instance finds the entry in Redis.
  GET /globex/slugs/start as anonymous: 200 shared hit {"title":"Welcome","body":"Sign in."}
Redis dies, and the slug passes to another article.
  DELETE FROM articles WHERE tenant = 'globex'
  INSERT INTO articles (tenant, slug, title, body, author_id) VALUES ('globex', 'start', 'Hello', 'All new.', 1)
  GET /globex/slugs/start as anonymous: 200 rebuilt {"title":"Hello","body":"All new."}
Each shared call has a span that links to its readers'.
  article check -> GET /{tenant}/articles/{id}
  article load -> GET /{tenant}/articles/{id}
`

func TestStory(t *testing.T) {
	var out strings.Builder
	servers.Require(t, run(t.Context(), &out))
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}
