package baseline_test

import (
	"maps"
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
	if got := string(version1Entries.Encode()); got != version1 {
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
		"":                                     "file:1: not valid JSON",
		"{\n<<<<<<< HEAD\n":                    "file:2: not valid JSON",
		version1 + version1:                    "file:9: not valid JSON",
		"\xff\xfe{\x00":                        "UTF-8",
		"[]":                                   "file:1: a baseline has no array here",
		"{}":                                   "not a cachevet baseline",
		`{"version": 2, "findings": "other"}`:  "upgrade cachevet",
		`{"version": 1, "finding": []}`:        `unknown field "finding"`,
		`{"version": 1, "findings": [{}]}`:     "entry 1 needs a package",
		"{\"version\": 1,\n\"findings\": [1]}": "file:2: a baseline has no number here",
	} {
		if _, err := baseline.Decode("file", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestASecondFindingOfTheSameKindIsNew(t *testing.T) {
	first := report.Finding{Rule: report.KeyScope, Function: "F", Key: "binary:\xff{}", Pos: 1}
	second := first
	second.Pos = 2
	b, err := baseline.Decode("file", baseline.Baseline{baseline.Identify("p", first): 1}.Encode())
	if err != nil {
		t.Fatal(err)
	}
	fresh, accepted := b.Split("p", []report.Finding{first, second})
	if len(fresh) != 1 || fresh[0].Pos != 2 || len(accepted) != 1 {
		t.Errorf("new %v, accepted %v", fresh, accepted)
	}
	if _, accepted := b.Split("other", []report.Finding{first}); len(accepted) != 0 {
		t.Errorf("another package's finding was accepted")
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
