//go:build unix

package main

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/cachevet/cachevet/cache"
)

// traceCalls gives each shared call an OpenTelemetry span that links to those
// of its readers. A traced database driver's spans become its children.
func traceCalls(tracer trace.Tracer) cache.Tracer {
	return func(ctx context.Context, call cache.Call) (context.Context, func(cache.CallEnd)) {
		ctx, span := tracer.Start(ctx, call.Cache+" "+string(call.Operation), trace.WithAttributes(
			attribute.Int("cache.ids", call.IDs), attribute.Float64("cache.queued", call.Queued.Seconds())))
		link := func(readers []context.Context) {
			for _, reader := range readers {
				span.AddLink(trace.LinkFromContext(reader))
			}
		}
		link(call.Readers)
		return ctx, func(end cache.CallEnd) {
			if link(end.Late); end.Err != nil {
				span.SetStatus(codes.Error, end.Err.Error())
			}
			span.End()
		}
	}
}
