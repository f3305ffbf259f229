package report_test

import (
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
)

func TestAnOpenRowGivesWayOnlyToItsCallers(t *testing.T) {
	merged := report.Merge([]report.Family{
		{ID: "called", Key: "a", Open: true, Origins: []uint64{1}},
		{ID: "uncalled", Key: "b", Open: true, Origins: []uint64{2}},
		{ID: "caller", Key: "c", Origins: []uint64{1}},
	})
	if len(merged) != 2 || merged[0].ID != "uncalled" || merged[1].ID != "caller" {
		t.Errorf("got %+v", merged)
	}
}
