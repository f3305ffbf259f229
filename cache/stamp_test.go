package cache_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

// stamped runs a scenario in both modes, on a source that gives stamps.
func stamped(t *testing.T, run func(t *testing.T, src *source, c *fixture.Cache)) {
	t.Helper()
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Stamps = true
		run(t, src, c)
	})
}

func TestStampsNeedNoOrder(t *testing.T) {
	stamped(t, func(t *testing.T, src *source, c *fixture.Cache) {
		fixture.ExpectStamped(t, c, "a", cache.Miss, 1)
		for _, version := range []uint64{7, 3, 7, 1} {
			src.Put("a", version)
			time.Sleep(window)
			fixture.ExpectStamped(t, c, "a", cache.Rebuilt, version)
			fixture.ExpectStamped(t, c, "a", cache.Hit, version)
		}
		src.Put("a", 2)
		c.Apply(event{ID: "a"})
		fixture.ExpectStamped(t, c, "a", cache.Rebuilt, 2)
		if _, err := c.GetAtLeast(t.Context(), public, "a", 1); err == nil || !strings.Contains(err.Error(), "stamps") {
			t.Errorf("GetAtLeast gave %v", err)
		}
		if n := c.Stats().Regressions; n != 0 {
			t.Errorf("%d regressions", n)
		}
	})
}

func TestSlowFillDoesNotReplaceALaterStamp(t *testing.T) {
	stamped(t, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		go fixture.ExpectStamped(t, c, "a", cache.Miss, 1)
		synctest.Wait()
		src.Put("a", 2)
		fixture.ExpectStamped(t, c, "a", cache.Miss, 2)
		finish(release)
		fixture.ExpectStamped(t, c, "a", cache.Hit, 2)
	})
}

func TestStampThatComesBackDoesNotTakeTheLoadBetween(t *testing.T) {
	stamped(t, func(t *testing.T, src *source, c *fixture.Cache) {
		releaseCheck, releaseLoad := src.OnCheck.HoldNext(), src.OnLoad.HoldNext()
		go fixture.ExpectStamped(t, c, "a", cache.Miss, 2)
		synctest.Wait()
		src.Put("a", 2)
		finish(releaseCheck)
		src.Put("a", 1)
		go fixture.ExpectStamped(t, c, "a", cache.Miss, 1)
		synctest.Wait()
		finish(releaseLoad)
		fixture.ExpectStamped(t, c, "a", cache.Hit, 1)
	})
}

func TestVersionWithAStampIsRefused(t *testing.T) {
	src := &source{}
	src.Put("a", 1)
	c := fixture.Open(t, src, options{Source: faultySource{src, func(s []state) []state { s[0].Stamp = "x"; return s }}})
	if _, err := c.Get(t.Context(), public, "a"); !errors.Is(err, cache.ErrBadSource) {
		t.Errorf("got %v", err)
	}
}

func TestETagFollowsAllThatDecidesTheValue(t *testing.T) {
	for _, stamps := range []bool{false, true} {
		src := &source{Stamps: stamps}
		src.Put("a", 1)
		src.Put("b", 1)
		etag := func(revision string, scope fixture.Scope, id string) string {
			got, _ := fixture.Open(t, src, options{Revision: revision}).Get(t.Context(), scope, id)
			return got.ETag()
		}
		first := etag("1", public, "a")
		if again, missing := etag("1", public, "a"), etag("1", public, "none"); again != first || missing != "" || len(first) != 18 || first[0] != '"' {
			t.Errorf("the tags are %s and %s, and %s for a missing record", first, again, missing)
		}
		tags := map[string]bool{first: true, etag("2", public, "a"): true, etag("", public, "a"): true, etag("1", editor, "a"): true, etag("1", public, "b"): true}
		src.Put("a", 2)
		if tags[etag("1", public, "a")] = true; len(tags) != 6 {
			t.Errorf("six values have the tags %v", tags)
		}
	}
}
