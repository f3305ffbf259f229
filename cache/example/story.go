//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// A story prints its steps, and does nothing more after the first error.
type story struct {
	ctx    context.Context
	out    io.Writer
	db     *pgxpool.Pool
	tracer trace.Tracer
	err    error
}

func (s *story) tell(a, b *service, killRedis func()) {
	s.say("Articles by id and by slug. Tenants do not see each other's.")
	etag := s.get(a, "/acme/articles/1", "", "")
	s.get(a, "/acme/articles/1", "", etag)
	s.get(a, "/globex/articles/1", "", "")
	s.get(a, "/acme/articles/3000000000", "", "")
	s.get(a, "/globex/slugs/start", "", "")

	s.say("Members share one entry, and each is authorised on every read.")
	s.get(a, "/acme/articles/2", "", "")
	s.get(a, "/acme/articles/2", "user-1", "")
	s.get(a, "/acme/articles/2", "user-2", "")
	s.write(`DELETE FROM members WHERE user_id = 'user-2'`)
	s.get(a, "/acme/articles/2", "user-2", "")

	s.say("A card follows its author, and a page its rows.")
	s.get(a, "/acme/cards/1", "", "")
	s.write(`UPDATE authors SET name = 'Support'`)
	s.get(a, "/acme/cards/1", "", "")
	s.get(a, "/acme/cards", "", "")
	s.get(a, "/acme/cards?before=2", "", "")
	s.write(`DELETE FROM articles WHERE slug = 'faq'`)
	s.get(a, "/acme/cards", "", "")

	s.say("Another instance finds the entry in Redis.")
	for s.err == nil && a.bySlug.Stats().StoreWrites == 0 {
		time.Sleep(5 * time.Millisecond)
		s.err = s.ctx.Err()
	}
	s.get(b, "/globex/slugs/start", "", "")

	s.say("Redis dies, and the slug passes to another article.")
	killRedis()
	s.write(`DELETE FROM articles WHERE tenant = 'globex'`)
	s.write(`INSERT INTO articles (tenant, slug, title, body, author_id) VALUES ('globex', 'start', 'Hello', 'All new.', 1)`)
	s.get(b, "/globex/slugs/start", "", "")
}

func (s *story) say(line string) {
	if s.err == nil {
		_, s.err = fmt.Fprintln(s.out, line)
	}
}

func (s *story) exec(statement string) {
	if s.err == nil {
		_, s.err = s.db.Exec(s.ctx, statement)
	}
}

func (s *story) write(statement string) {
	s.say("  " + statement)
	s.exec(statement)
}

// get prints a response and returns its ETag.
func (s *story) get(instance *service, path, user, etag string) string {
	request, response := httptest.NewRequestWithContext(s.ctx, http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("User", user)
	request.Header.Set("If-None-Match", etag)
	instance.handler(s.tracer).ServeHTTP(response, request)
	line := fmt.Sprintf("GET %s as %s: %d %s %s", path, userOf(request), response.Code, response.Header().Get("Cache-Outcome"), response.Body)
	s.say("  " + strings.TrimSpace(line))
	return response.Header().Get("ETag")
}

// showSpans prints the source's calls for the first request.
func (s *story) showSpans(spans []sdktrace.ReadOnlySpan) {
	s.say("Each shared call has a span that links to its readers'.")
	for _, request := range spans {
		if !strings.HasPrefix(request.Name(), "GET") {
			continue
		}
		for _, call := range spans {
			for _, link := range call.Links() {
				if link.SpanContext.Equal(request.SpanContext()) && !strings.Contains(call.Name(), "store") {
					s.say("  " + call.Name() + " -> " + request.Name())
				}
			}
		}
		return
	}
}
