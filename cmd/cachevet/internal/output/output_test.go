package output

import (
	"go/token"
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

const awkward = "a\n::warning::100%\x1b[2J\u202e|`<b>{0}"

func render(t *testing.T, format Format) string {
	var out strings.Builder
	err := format(&Printer{Dir: "/r", Repository: "/r"}, &out, &check.Outcome{
		Findings: []check.Finding{{
			ID: baseline.ID{Rule: report.KeyScope}, Position: token.Position{Filename: "/r/a,b:c.go", Line: 1, Column: 2}, Message: awkward,
		}},
		Families: []report.Family{{Store: "s", Key: awkward}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUsersTextStaysText(t *testing.T) {
	formats := KeyFormats()
	maps.Copy(formats, FindingFormats())
	for name, want := range map[string]string{
		"text":     "a,b:c.go:1:2: keyscope: a\\n::warning::100%\\x1b[2J\\u202e|`<b>{0}\n",
		"table":    "  a\\n::warning::100%\\x1b[2J\\u202e|`<b>{0}  ",
		"github":   "::error file=a%2Cb%3Ac.go,line=1,col=2,title=cachevet keyscope::keyscope: a\\n::warning::100%25\\x1b[2J\\u202e|`<b>{0}\n",
		"markdown": "| `` a\\n::warning::100%\\x1b[2J\\u202e\\|`<b>{0} `` |",
		"sarif":    `\u001b\\[2J` + "\u202e|`<b>{{0}}",
	} {
		if got := render(t, formats[name]); !strings.Contains(got, want) {
			t.Errorf("%s: want %q in\n%q", name, want, got)
		}
	}
}

func TestOnlyALongRunShowsProgress(t *testing.T) {
	for duration, want := range map[time.Duration]string{
		900 * time.Millisecond:  "",
		1050 * time.Millisecond: "\r\x1b[Kcachevet: checked 1 of 3 packages\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var drawn strings.Builder
			progress := ShowProgress(&drawn)
			progress.Step(3)
			time.Sleep(duration)
			progress.Stop()
			if drawn.String() != want {
				t.Errorf("after %v: drew %q, want %q", duration, drawn.String(), want)
			}
		})
	}
}
