package baseline_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/report"
)

// version1 is a file as users have committed it. It must stay readable, so never edit it.
const version1 = `{
  "version": 1,
  "findings": [
    {"package":"example.com/m/a","function":"","rule":"directive","key":"","count":1},
    {"package":"example.com/m/a","function":"Service.Card","rule":"keyscope","key":"<é>:\"{}\"\n","count":2},
    {"package":"example.com/m/b","function":"Get","rule":"keydeps","key":"b:{}","count":1}
  ]
}
`

var version1Entries = baseline.Baseline{
	{Package: "example.com/m/b", Function: "Get", Rule: report.KeyDeps, Key: "b:{}"}:                   1,
	{Package: "example.com/m/a", Function: "Service.Card", Rule: report.KeyScope, Key: "<é>:\"{}\"\n"}: 2,
	{Package: "example.com/m/a", Rule: report.Directive}:                                               1,
}

func TestVersion1(t *testing.T) {
	if got := string(version1Entries.Encode()); got != strings.Replace(version1, `"version": 1`, `"version": 2`, 1) {
		t.Errorf("wrote\n%s", got)
	}
	line := strings.Split(version1, "\n")[3] + "\n"
	for name, content := range map[string]string{
		"as written":             version1,
		"CRLF":                   strings.ReplaceAll(version1, "\n", "\r\n"),
		"BOM":                    "\uFEFF" + version1,
		"a line twice, by merge": strings.Replace(version1, line, line+line, 1),
	} {
		if got, err := baseline.Decode("file", []byte(content)); err != nil || !maps.Equal(got, version1Entries) {
			t.Errorf("%s: read %v, %v", name, got, err)
		}
	}
}

func TestAFaultIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"":                  "file:1: not valid JSON",
		"{\n<<<<<<< HEAD\n": "file:2: this is the marker of a merge conflict",
		version1 + version1: "file:9: not valid JSON",
		"\xff\xfe{\x00":     "UTF-8",
		"[]":                "file:1: a baseline has no array here",
		`{"version": 2, "findings": [{"package": "p", "rule": "r", "count": 1, "subject": "s"}]}`: "entry 1 needs the level",
		"{}":                                   "not a cachevet baseline",
		`{"version": 3, "findings": "other"}`:  "upgrade cachevet",
		`{"version": 1, "finding": []}`:        `unknown field "finding"`,
		`{"version": 1, "findings": [{}]}`:     "entry 1 needs a package",
		"{\"version\": 1,\n\"findings\": [1]}": "file:2: a baseline has no number here",
	} {
		if _, err := baseline.Decode("file", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

// leak is a projection finding, written as "line subject level".
func leak(text string) report.Finding {
	f := report.Finding{Rule: report.Projection, Package: "p", Function: "F", Key: "binary:\xff{}", Message: text}
	_, _ = fmt.Sscan(text, &f.Position.Line, &f.Subject, &f.Level)
	return f
}

func TestWhatAnEntryAccepts(t *testing.T) {
	exact := func(text string) baseline.ID { return baseline.Identify(leak(text)) }
	format1 := exact("1")
	elsewhere := exact("1 A defect")
	elsewhere.Package = "other"
	for name, c := range map[string]struct {
		entry           baseline.ID
		findings, fresh []string
	}{
		"itself, anywhere":        {exact("1 A defect"), []string{"7 A defect"}, nil},
		"no second one":           {exact("1 A defect"), []string{"1 A defect", "2 A defect"}, []string{"2 A defect"}},
		"no other subject":        {exact("1 B defect"), []string{"1 A defect", "1 B defect"}, []string{"1 A defect"}},
		"no other package":        {elsewhere, []string{"1 A defect"}, []string{"1 A defect"}},
		"a milder level":          {exact("1 A defect"), []string{"1 A contract"}, nil},
		"its own level first":     {exact("1 A defect"), []string{"1 A contract", "2 A defect"}, []string{"1 A contract"}},
		"no graver level":         {exact("1 A contract"), []string{"1 A defect"}, []string{"1 A defect"}},
		"format 1: a whole value": {format1, []string{"1 A defect", "1 B contract"}, nil},
		"format 1: no other":      {format1, []string{"1 A defect", "2 A defect", "2 B defect"}, []string{"2 A defect", "2 B defect"}},
	} {
		b, err := baseline.Decode("file", baseline.Baseline{c.entry: 1}.Encode())
		var findings []report.Finding
		for _, text := range c.findings {
			findings = append(findings, leak(text))
		}
		fresh, accepted, used := b.Split(findings)
		var got []string
		for _, f := range fresh {
			got = append(got, f.Message)
		}
		if err != nil || !slices.Equal(got, c.fresh) || len(fresh)+len(accepted) != len(findings) || used[c.entry] != min(1, len(accepted)) {
			t.Errorf("%s: new %q, accepted %d, used %v, %v", name, got, len(accepted), used, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(version1))
	f.Add([]byte(`{"version":1,"findings":[{"package":"\ud800","rule":"r","count":1e2}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		read, err := baseline.Decode("file", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "file:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if again, err := baseline.Decode("file", read.Encode()); err != nil || !maps.Equal(read, again) {
			t.Errorf("%v came back as %v, %v", read, again, err)
		}
	})
}
