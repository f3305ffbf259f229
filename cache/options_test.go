package cache_test

import (
	"encoding/json"
	"errors"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// expectRefusal fails unless err holds want, or is nil if want is empty.
func expectRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func tryNew[S, K comparable, R, V any](o cache.Options[S, K, R, V]) error {
	c, err := cache.New(o)
	if err == nil {
		c.Close()
	}
	return err
}

func TestNewNamesEachBadOption(t *testing.T) {
	for want, spoil := range map[string]func(*options){
		"":                                    func(*options) {},
		"Options.Name":                        func(o *options) { o.Name = "" },
		"Options.Name must":                   func(o *options) { o.Name = "a:b" },
		"Options.Source":                      func(o *options) { o.Source = nil },
		"Options.Source is":                   func(o *options) { o.Source = (*source)(nil) },
		"Options.Project":                     func(o *options) { o.Project = nil },
		"Options.StaleWindow":                 func(o *options) { o.StaleWindow = -time.Second },
		"Options.StaleWindow must not exceed": func(o *options) { o.StaleWindow = 2 * time.Hour },
		"Options.TTL":                         func(o *options) { o.TTL = 60 },
		"Options.TTL must":                    func(o *options) { o.TTL = 1<<63 - 1 },
		"Options.MaxEntries":                  func(o *options) { o.MaxEntries = -1 },
		"Options.SourceTimeout":               func(o *options) { o.SourceTimeout = -1 },
		"Options.MaxChecks":                   func(o *options) { o.MaxChecks = 1 << 30 },
		"Options.MaxLoads":                    func(o *options) { o.MaxLoads = -1 },
		"Options.Store":                       func(o *options) { o.Store = (*stubStore)(nil) },
		"Options.StaleIfDown":                 func(o *options) { o.StaleIfDown = 2 * time.Hour },
		"Options.MaxBytes":                    func(o *options) { o.MaxBytes = -1 },
		"Options.Share rules out": func(o *options) {
			o.Share, o.StaleWindow = func(fixture.Scope) fixture.Scope { return public }, time.Second
		},
		"Options.Revision must": func(o *options) { o.Revision = "{1}" },
		"Options.StoreTimeout":  func(o *options) { o.StoreTimeout = 5 },
		"Options.MaxValueBytes": func(o *options) { o.MaxValueBytes = -1 },
	} {
		o := fixture.Complete(&source{}, options{})
		spoil(&o)
		expectRefusal(t, tryNew(o), want)
	}
}

func projecting[V any](store cache.Store, project func() V) cache.Options[fixture.Scope, string, fixture.Article, V] {
	src := &source{}
	src.Put("a", 1)
	return cache.Options[fixture.Scope, string, fixture.Article, V]{
		Name: "view", Source: src, Store: store, Revision: "1", Logger: new(fixture.Log).Logger(),
		Project: func(fixture.Article, fixture.Scope) V { return project() },
	}
}

func tryValue[V any](store cache.Store) error {
	return tryNew(projecting(store, func() (zero V) { return zero }))
}

type tree struct {
	Name     string
	Children []*tree
}

func TestNewRefusesUnsafeValues(t *testing.T) {
	const forbidden = `.EditorNote is tagged cachevet:"forbidden"`
	expectRefusal(t, tryValue[fixture.Article](nil), "fixture.Article"+forbidden)
	expectRefusal(t, tryValue[struct{ fixture.Article }](nil), ".Article"+forbidden)
	expectRefusal(t, tryValue[struct{ All map[string][]*fixture.Article }](nil), ".All"+forbidden)
	expectRefusal(t, tryValue[struct {
		Note string `cachevet:"version, forbidden" json:"-"`
	}](nil), ".Note is tagged")
	expectRefusal(t, tryValue[struct{ Extra any }](nil), ".Extra is an interface")
	expectRefusal(t, tryValue[struct{ Render func() }](nil), ".Render is a func")
	expectRefusal(t, tryValue[struct{ Total *big.Int }](nil), "is unexported and holds a reference")
	expectRefusal(t, tryValue[map[*int]bool](nil), "keys that hold references")
	expectRefusal(t, tryValue[tree](nil), "")
}

func TestNewRefusesTypesThatCannotBeKeys(t *testing.T) {
	type hidden struct{ tenant string }
	type secret struct {
		Token string `cachevet:"forbidden"`
	}
	expectRefusal(t, tryNew(cache.Options[*string, string, int, int]{}), "*string cannot be part of a key")
	expectRefusal(t, tryNew(cache.Options[struct{}, string, int, int]{}), "struct {} cannot be part of a key")
	expectRefusal(t, tryNew(cache.Options[string, float64, int, int]{}), "float64 cannot be part of a key")
	expectRefusal(t, tryNew(cache.Options[string, hidden, int, int]{}), "hidden.tenant is part of a key and must be exported")
	expectRefusal(t, tryNew(cache.Options[secret, string, int, int]{}), "secret.Token is tagged")
	_ = hidden{}.tenant
}

// level marshals itself, and has no valid zero value.
type level int

func (l level) MarshalText() ([]byte, error) {
	if l != 7 {
		return nil, errors.New("no such level")
	}
	return []byte("high"), nil
}

func (l *level) UnmarshalText([]byte) error { *l = 7; return nil }

func TestNewRefusesValuesThatTheCodecWouldChange(t *testing.T) {
	type private struct{ count int }
	type left struct{ Name string }
	type right struct{ Name string }
	store := &stubStore{}
	expectRefusal(t, tryValue[private](nil), "")
	expectRefusal(t, tryValue[private](store), "private.count is unexported")
	expectRefusal(t, tryValue[[]struct {
		Rank int `json:"-"`
	}](store), ".Rank does not read back equal")
	expectRefusal(t, tryValue[struct {
		left
		right
	}](store), ".left.Name does not read back equal")
	expectRefusal(t, tryValue[map[left]int](store), "unsupported type")
	expectRefusal(t, tryValue[complex128](store), "unsupported type")
	expectRefusal(t, tryValue[struct {
		At    *time.Time
		Addr  netip.Addr
		Raw   json.RawMessage
		Tree  tree
		Level level
	}](store), "")
	expectRefusal(t, tryValue[struct {
		Raw   json.RawMessage
		Bytes []byte
		Score float32
		ByID  map[int][2]bool
	}](store), "")
	_ = private{}.count
}

func TestCyclicValueFailsTheRead(t *testing.T) {
	c, err := cache.New(projecting(nil, func() *tree {
		loop := &tree{}
		loop.Children = []*tree{loop, loop}
		return loop
	}))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	_, err = c.Get(t.Context(), public, "a")
	expectRefusal(t, err, "cycle")
}
