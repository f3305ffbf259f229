package batch

import (
	"context"
	"errors"
	"maps"
	"math/bits"
	"slices"
)

// searchBudget bounds the calls that look for the bad keys of one batch. It is
// enough for any number of them among 64 keys, or for eight among 1,000.
const searchBudget = 128

var errTooManyBad = errors.New("the source failed for too many of the ids that shared this call")

// An outage is the error of a source that fails whatever it is asked. Its
// cause may quote another caller's key, so it is not part of the text.
type outage struct{ cause error }

func (outage) Error() string   { return "the source failed for every id that it was tried with" }
func (o outage) Unwrap() error { return o.cause }

// isolate answers the keys of a batch that failed as a whole. A key gets the
// text of an error only if it is the key's own, or cannot be about any key.
func (s *sending[K, T]) isolate(ctx context.Context) {
	s.errs = make([]error, len(s.batch.keys))
	open, down := s.probe(ctx, s.wantedPlaces())
	if down != nil {
		s.fail(open, down)
		return
	}
	// Small requests go first, so that a large one full of bad keys cannot use
	// up their share of the budget.
	bySize := map[int][]int{}
	for _, at := range open {
		class := (bits.Len(uint(s.batch.demands[at].smallest-1)) + 2) / 3
		bySize[class] = append(bySize[class], at)
	}
	budget := searchBudget
	for _, class := range slices.Sorted(maps.Keys(bySize)) {
		budget = s.bisect(ctx, bySize[class], budget)
	}
}

// probe tells bad keys from an outage by asking for single keys: one that was
// good before, and a few of the batch. It returns the places still open.
func (s *sending[K, T]) probe(ctx context.Context, places []int) (open []int, down error) {
	var failures []error
	tries := []int{places[len(places)/2], places[0], places[len(places)-1]}
	if good := s.lane.good; s.lane.hasGood {
		_, err := s.call(ctx, []K{good}, map[K]int{good: 0})
		if err == nil {
			return places, nil
		}
		// The same key twice would prove nothing.
		if tries = tries[:1]; s.batch.keys[tries[0]] == good {
			tries[0] = places[0]
		}
		failures = append(failures, err)
	}
	for _, at := range tries {
		if i := slices.Index(places, at); i >= 0 {
			places = slices.Delete(places, i, i+1)
			if s.errs[at] = s.callFor(ctx, []int{at}); s.errs[at] == nil {
				return places, nil
			}
			failures = append(failures, s.errs[at])
		}
	}
	if failures[0].Error() == failures[1].Error() {
		return places, failures[0]
	}
	return places, outage{failures[0]}
}

// bisect halves the parts that fail, largest first, and returns the budget left.
func (s *sending[K, T]) bisect(ctx context.Context, places []int, budget int) int {
	for parts := halves(places); len(parts) > 0; parts = parts[1:] {
		part := parts[0]
		if budget == 0 || ctx.Err() != nil {
			s.fail(part, errTooManyBad)
			continue
		}
		budget--
		if err := s.callFor(ctx, part); len(part) == 1 {
			s.errs[part[0]] = err
		} else if err != nil {
			parts = append(parts, halves(part)...)
		}
	}
	return budget
}

func halves(places []int) [][]int {
	return slices.Collect(slices.Chunk(places, (len(places)+1)/2))
}

func (s *sending[K, T]) fail(places []int, err error) {
	for _, at := range places {
		s.errs[at] = err
	}
}
