package cachetest_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/cachetest"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

type (
	subject = cachetest.Subject[fixture.Scope, string, fixture.Article]
	state   = cache.State[fixture.Scope, string]
	record  = cache.Record[fixture.Scope, string, fixture.Article]
)

// A specimen is a correct source, whose parts a test can replace.
type specimen struct {
	subject
	rows  fixture.Source[string]
	check func(context.Context, []string) ([]state, error)
	load  func(context.Context, []string) ([]record, error)
}

func (s *specimen) Check(ctx context.Context, ids []string) ([]state, error) {
	return s.check(ctx, ids)
}
func (s *specimen) Load(ctx context.Context, ids []string) ([]record, error) { return s.load(ctx, ids) }

func newSpecimen() *specimen {
	s := &specimen{}
	var (
		lock    sync.Mutex
		version uint64
	)
	put := func(_ context.Context, id string) error {
		time.Sleep(7 * time.Millisecond)
		lock.Lock()
		defer lock.Unlock()
		version++
		s.rows.Put(id, version)
		return nil
	}
	s.check, s.load = s.rows.Check, s.rows.Load
	s.rows.OnLoad.Always(func(context.Context) error { time.Sleep(3 * time.Millisecond); return nil })
	s.subject = subject{
		Source: s, Scope: fixture.Public, IDs: [2]string{"a", "b"}, Create: put, Update: put,
		Hide:   func(_ context.Context, id string) error { version++; s.rows.Hide(id, version); return nil },
		Delete: func(_ context.Context, id string) error { s.rows.Delete(id); return nil },
	}
	return s
}

func (s *specimen) spoilCheck(spoil func(context.Context, []state) []state) {
	s.check = func(ctx context.Context, ids []string) ([]state, error) {
		states, err := s.rows.Check(ctx, ids)
		return spoil(ctx, states), err
	}
}

func (s *specimen) spoilStates(spoil func(*state)) {
	s.spoilCheck(func(_ context.Context, states []state) []state {
		for i := range states {
			spoil(&states[i])
		}
		return states
	})
}

func TestEachBrokenRuleIsNamed(t *testing.T) {
	nothing := func(context.Context, string) error { return nil }
	for want, spoil := range map[string]func(*specimen){
		"":                     func(*specimen) {},
		"are required":         func(s *specimen) { s.Update = nil },
		"zero value":           func(s *specimen) { s.Scope = "" },
		"must differ":          func(s *specimen) { s.IDs[1] = "a" },
		"left out a":           func(s *specimen) { s.Create = nothing },
		"version 1 after 1":    func(s *specimen) { s.Update = nothing },
		"does not exist":       func(s *specimen) { s.Delete = nothing },
		"= true, want false":   func(s *specimen) { s.Hide = nothing },
		"version 0":            func(s *specimen) { s.spoilStates(func(st *state) { st.Version = 0 }) },
		"an earlier call said": func(s *specimen) { s.spoilStates(func(st *state) { st.Version++ }) },
		"nil VisibleTo":        func(s *specimen) { s.spoilStates(func(st *state) { st.VisibleTo = nil }) },
		"not asked for":        func(s *specimen) { s.spoilStates(func(st *state) { st.ID = strings.ToUpper(st.ID) }) },
		"twice": func(s *specimen) {
			s.spoilCheck(func(_ context.Context, states []state) []state { return append(states, states...) })
		},
		"after Delete and Create": func(s *specimen) {
			s.Create = func(_ context.Context, id string) error { s.rows.Put(id, 1); return nil }
			_ = s.Update(context.Background(), "moves the counter past 1")
		},
		"look like a missing record": func(s *specimen) {
			s.spoilCheck(func(ctx context.Context, states []state) []state {
				if ctx.Err() != nil {
					return nil
				}
				return states
			})
		},
		"during overlapping Updates": func(s *specimen) {
			var drawn atomic.Uint64
			drawn.Store(100)
			s.Update = func(_ context.Context, id string) error {
				version := drawn.Add(1)
				time.Sleep(time.Duration(4+version%7*3) * time.Millisecond)
				s.rows.Put(id, version)
				return nil
			}
		},
		"both a version and a stamp": func(s *specimen) { s.spoilStates(func(st *state) { st.Stamp = "x" }) },
		"still has stamp":            func(s *specimen) { s.rows.Stamps, s.UpdateJoined = true, nothing },
		"one snapshot": func(s *specimen) {
			s.load = func(ctx context.Context, ids []string) ([]record, error) {
				records, err := s.rows.Load(ctx, ids)
				states, _ := s.rows.Check(ctx, ids)
				for i := range records {
					records[i].State = states[i]
				}
				return records, err
			}
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newSpecimen()
			spoil(s)
			err := cachetest.TestSource(t.Context(), s.subject)
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}
