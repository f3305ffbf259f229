package batch

import (
	"math"
	"slices"
	"time"
)

// quickCall is too short for its size to make anyone late.
const quickCall = 2 * time.Millisecond

// A trend splits the time of recent calls into a part for the call and a part
// for each key.
type trend struct {
	samples [16]sample // a ring
	count   int
	// growth is 1 if a call's time is in proportion to its keys, and 0 if it is fixed.
	growth          float64
	perCall, perKey time.Duration
}

type sample struct {
	keys int
	took time.Duration
}

func (t *trend) recent(age int) sample {
	return t.samples[(t.count-1-age+len(t.samples))%len(t.samples)]
}

func (t *trend) record(keys int, took time.Duration) {
	latest := sample{keys, max(took, 1)}
	t.samples[t.count%len(t.samples)] = latest
	if t.count++; t.count == 1 || took < quickCall {
		t.perCall, t.perKey = took, 0
		return
	}
	t.measureGrowth()
	// The cheaper of the last two passes over a stall.
	usual := t.recent(1)
	if latest.took*time.Duration(usual.keys) < usual.took*time.Duration(latest.keys) {
		usual = latest
	}
	forKeys := time.Duration(t.growth * float64(usual.took))
	t.perCall, t.perKey = usual.took-forKeys, forKeys/time.Duration(usual.keys)
}

// measureGrowth takes the median slope of log time over log keys, from the last
// two calls to those that differ enough in size. If few do, growth stays.
func (t *trend) measureGrowth() {
	known := min(t.count, len(t.samples))
	slopes := make([]float64, 0, 2*len(t.samples))
	for age := range 2 {
		a := t.recent(age)
		for older := age + 1; older < known; older++ {
			b := t.recent(older)
			if 2*max(a.keys, b.keys) < 3*min(a.keys, b.keys) {
				continue
			}
			slope := math.Log(float64(a.took)/float64(b.took)) / math.Log(float64(a.keys)/float64(b.keys))
			if slope > 2 {
				slope = 0 // Size does not explain that: it is a stall.
			}
			slopes = append(slopes, slope)
		}
	}
	if len(slopes) < known/2 {
		return
	}
	slices.Sort(slopes)
	// Chance alone gives small slopes.
	if t.growth = min(slopes[len(slopes)/2], 1); t.growth < 0.5 {
		t.growth = 0
	}
}
