package cache_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/cache"
	"github.com/cachevet/cachevet/cache/internal/fixture"
)

func TestGetAtLeastDoesNotJoinALoadOfADeletedRecord(t *testing.T) {
	for name, announce := range map[string]bool{"with its event": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
				src.Put("a", 5)
				release := src.OnLoad.HoldNext()
				begin(t, c, "a", cache.Miss, 5)
				src.Delete("a")
				if announce {
					c.Apply(event{ID: "a", Version: 6})
				}
				time.Sleep(time.Second)
				go func() {
					if got, err := c.GetAtLeast(t.Context(), public, "a", 5); !errors.Is(err, cache.ErrNotFound) {
						t.Errorf("a deleted record gave %+v, %v", got, err)
					}
				}()
				synctest.Wait()
				finish(release)
				fixture.Expect(t, c, public, "a", cache.NotFound, 0)
			})
		})
	}
}

func TestOlderLoadDoesNotOverruleAGrant(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		src.Hide("a", 1)
		release := src.OnLoad.HoldNext()
		go fixture.Expect(t, c, editor, "a", cache.Miss, 1)
		synctest.Wait()
		src.Put("a", 1)
		begin(t, c, "a", cache.Miss, 1)
		finish(release)
		expectCalls(t, c, 2, 1)
	})
}

func TestRecreatedRecordDoesNotJoinTheLoadOfItsFormerSelf(t *testing.T) {
	inBothModes(t, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		begin(t, c, "a", cache.Miss, 1)
		src.Delete("a")
		fixture.Expect(t, c, public, "a", cache.NotFound, 0)
		src.Put("a", 1)
		time.Sleep(time.Second)
		go fixture.Expect(t, c, editor, "a", cache.Miss, 1)
		synctest.Wait()
		finish(release)
		expectCalls(t, c, 3, 2)
	})
}

func TestEventEndsTheWindowOfItsOwnVersion(t *testing.T) {
	for _, version := range []uint64{0, 1} {
		scenario(t, options{StaleWindow: window}, func(t *testing.T, src *source, c *fixture.Cache) {
			fixture.Expect(t, c, public, "a", cache.Miss, 1)
			fixture.Expect(t, c, editor, "a", cache.Miss, 1)
			src.Hide("a", 1)
			c.Apply(event{ID: "a", Version: version})
			fixture.Expect(t, c, public, "a", cache.Refused, 0)
			fixture.Expect(t, c, editor, "a", cache.Hit, 1)

			// A check that read its row before the grant must not renew the refusal.
			time.Sleep(window)
			release := src.OnCheck.HoldNext()
			begin(t, c, "a", cache.Refused, 0)
			src.Put("a", 1)
			c.Apply(event{ID: "a", Version: version})
			finish(release)
			fixture.Expect(t, c, public, "a", cache.Miss, 1)
		})
	}
}

func TestSlowFillIsNotTrustedAfterARevocationOfTheSameVersion(t *testing.T) {
	scenario(t, options{StaleWindow: window}, func(t *testing.T, src *source, c *fixture.Cache) {
		release := src.OnLoad.HoldNext()
		begin(t, c, "a", cache.Miss, 1)
		src.Hide("a", 1)
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
		finish(release)
		fixture.Expect(t, c, public, "a", cache.Refused, 0)
	})
}
