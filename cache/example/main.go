//go:build unix

// Command example is a content service for many tenants, on tables with no
// version column. It starts PostgreSQL and Redis on loopback, runs two
// instances on them, prints what readers get, and removes the servers.
package main

import (
	"context"
	_ "embed"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/cachevet/cachevet/cache/internal/servers"
	"github.com/cachevet/cachevet/cache/rediscache"
	"github.com/cachevet/cachevet/cache/sqlsource"
)

//go:embed schema.sql
var schema string

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	redisServer, err := servers.StartRedis()
	if err != nil {
		return err
	}
	defer redisServer.Stop()
	postgres, err := servers.StartPostgres()
	if err != nil {
		return err
	}
	defer postgres.Stop()

	// Writers have a pool of their own, so their transactions cannot starve the caches.
	writers, err := pgxpool.New(ctx, postgres.URL)
	if err != nil {
		return err
	}
	defer writers.Close()
	readers, err := pgxpool.New(ctx, postgres.URL+"&pool_max_conns=6")
	if err != nil {
		return err
	}
	defer readers.Close()
	client := redis.NewClient(&redis.Options{Addr: redisServer.Addr(), ContextTimeoutEnabled: true})
	defer client.Close()
	store, err := rediscache.New(client, rediscache.Options{Prefix: "content-example"})
	if err != nil {
		return err
	}
	spans := tracetest.NewSpanRecorder() // A real service would export them.
	tracer := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)).Tracer("content")

	a, aErr := newService(sqlsource.Pgx(readers), store, traceCalls(tracer))
	b, bErr := newService(sqlsource.Pgx(readers), store, traceCalls(tracer))
	if err := errors.Join(aErr, bErr); err != nil {
		return err
	}
	defer a.close()
	defer b.close()
	s := story{ctx: ctx, out: out, db: writers, tracer: tracer}
	s.exec(schema)
	s.tell(a, b, redisServer.Kill)
	s.showSpans(spans.Ended())
	return s.err
}
