//go:build unix

package integration

import (
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// sharedCopy returns the value as a second instance reads it from Redis.
func sharedCopy[V any](t *testing.T, value V, o cache.Options[fixture.Scope, string, fixture.Article, V]) V {
	t.Helper()
	src := &fixture.Source[string]{}
	src.Put("a", 1)
	o.Name, o.Source, o.Store, o.StoreTimeout, o.MaxBytes = "value", src, startRedis(t), patience, 10_000
	o.Project = func(fixture.Article, fixture.Scope) V { return value }
	var got cache.Result[V]
	for _, outcome := range []cache.Outcome{cache.Miss, cache.SharedHit} {
		c, err := cache.New(o)
		must(t, err)
		defer c.Close()
		got, err = c.Get(t.Context(), fixture.Public, "a")
		if s := c.Stats(); got.Outcome != outcome || s.UnsharedValues > 0 || c.Len() != 1 {
			t.Fatalf("got %v, %v and %+v; want %v", got.Outcome, err, s, outcome)
		}
		for s := c.Stats(); outcome == cache.Miss && s.StoreWrites+s.StoreErrors == 0; s = c.Stats() {
			time.Sleep(time.Millisecond)
		}
	}
	return got.Value
}

type protoCodec struct{}

func (protoCodec) Name() string { return "protobuf" }

func (protoCodec) Encode(message *structpb.Struct) ([]byte, error) { return proto.Marshal(message) }

func (protoCodec) Decode(data []byte) (*structpb.Struct, error) {
	message := &structpb.Struct{}
	return message, proto.Unmarshal(data, message)
}

func TestProtobufMessage(t *testing.T) {
	t.Parallel()
	message, err := structpb.NewStruct(map[string]any{"title": "a", "tags": []any{"go", 1}})
	must(t, err)
	got := sharedCopy(t, message, cache.Options[fixture.Scope, string, fixture.Article, *structpb.Struct]{
		Clone: proto.CloneOf[*structpb.Struct], Codec: protoCodec{},
		Equal: func(a, b *structpb.Struct) bool { return proto.Equal(a, b) },
	})
	if !proto.Equal(got, message) {
		t.Errorf("got %v", got)
	}
}

func TestDecimal(t *testing.T) {
	t.Parallel()
	type price struct{ Amount decimal.Decimal }
	got := sharedCopy(t, price{decimal.RequireFromString("19.50")}, cache.Options[fixture.Scope, string, fixture.Article, price]{
		Clone: func(p price) price { return p },
	})
	if got.Amount.String() != "19.5" {
		t.Errorf("got %v", got)
	}
}

func TestAny(t *testing.T) {
	t.Parallel()
	if got := sharedCopy(t, any("text"), cache.Options[fixture.Scope, string, fixture.Article, any]{Clone: func(v any) any { return v }}); got != "text" {
		t.Errorf("got %v", got)
	}
}
