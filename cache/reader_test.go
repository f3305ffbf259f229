package cache_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

type ask = cache.Ask[fixture.Scope, string]

// A club lets each user see every article, until they are banned.
type club struct {
	source
	banned sync.Map
}

func (c *club) Load(ctx context.Context, asks []ask) (records []cache.Record[fixture.Scope, ask, fixture.Article], err error) {
	return c.answer(asks), c.OnLoad.Run(ctx)
}

func (c *club) Check(ctx context.Context, asks []ask) (states []cache.State[fixture.Scope, ask], err error) {
	for _, record := range c.answer(asks) {
		states = append(states, record.State)
	}
	return states, c.OnCheck.Run(ctx)
}

func (c *club) answer(asks []ask) (records []cache.Record[fixture.Scope, ask, fixture.Article]) {
	for _, a := range asks {
		_, banned := c.banned.Load(a.Scope)
		for _, r := range c.Read([]string{a.ID}) {
			state := cache.State[fixture.Scope, ask]{ID: a, Version: r.Version, VisibleTo: cache.VisibleIf[fixture.Scope](!banned)}
			records = append(records, cache.Record[fixture.Scope, ask, fixture.Article]{State: state, Data: r.Data})
		}
	}
	return records
}

func inClub(t *testing.T, run func(t *testing.T, members *club, c *fixture.Cache)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		members := &club{}
		members.Put("a", 1)
		run(t, members, fixture.Open(t, nil, options{Source: cache.ByReader(members), Share: func(fixture.Scope) fixture.Scope { return "member" }}))
	})
}

func expectAs(t *testing.T, c *fixture.Cache, user fixture.Scope, outcome cache.Outcome, version uint64) {
	t.Helper()
	got, err := c.Get(t.Context(), user, "a")
	if got.Outcome != outcome || got.Version != version || err == nil && got.Value.Scope != "member" {
		t.Errorf("%s got %+v, %v; want %v v%d", user, got, err, outcome, version)
	}
}

func TestReadersShareOneEntryAndOneLoadAndEachIsAuthorised(t *testing.T) {
	inClub(t, func(t *testing.T, members *club, c *fixture.Cache) {
		members.banned.Store(fixture.Scope("banned"), true)
		release := members.OnLoad.HoldNext()
		for _, user := range numbers(50) {
			go expectAs(t, c, fixture.Scope(user), cache.Miss, 1)
			synctest.Wait()
		}
		expectAs(t, c, "banned", cache.Refused, 0)
		finish(release)
		expectAs(t, c, "banned", cache.Refused, 0)
		expectAs(t, c, "7", cache.Hit, 1)
		members.banned.Store(fixture.Scope("7"), true)
		expectAs(t, c, "7", cache.Refused, 0)
		expectAs(t, c, "new", cache.Hit, 1)
		if _, err := c.Get(t.Context(), "", "a"); !errors.Is(err, cache.ErrNoScope) {
			t.Errorf("no reader gave %v", err)
		}
		if loads, entries := c.Stats().Loads, c.Len(); loads != 1 || entries != 1 {
			t.Errorf("%d loads made %d entries", loads, entries)
		}
	})
}

func TestReaderDoesNotGetWhatWasWrittenAfterTheirBan(t *testing.T) {
	inClub(t, func(t *testing.T, members *club, c *fixture.Cache) {
		releaseLate := members.OnCheck.HoldNext()
		go expectAs(t, c, "late", cache.Refused, 0)
		synctest.Wait()
		releaseFirst, releaseLoad := members.OnCheck.HoldNext(), members.OnLoad.HoldNext()
		go expectAs(t, c, "first", cache.Miss, 2)
		synctest.Wait()
		members.banned.Store(fixture.Scope("late"), true)
		members.Put("a", 2)
		finish(releaseFirst)
		finish(releaseLate) // This reader joins the load of the first.
		finish(releaseLoad)
	})
}

func TestWrapperAroundAReaderSourceFailsLoudly(t *testing.T) {
	type wrapper struct {
		cache.Source[fixture.Scope, string, fixture.Article]
	}
	c := fixture.Open(t, nil, options{Source: wrapper{cache.ByReader(&club{})}})
	if _, err := c.Get(t.Context(), public, "a"); !errors.Is(err, cache.ErrBadSource) || !strings.Contains(err.Error(), "ByReader") {
		t.Errorf("got %v", err)
	}
}
