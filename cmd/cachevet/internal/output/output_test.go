package output

import (
	"maps"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
)

const awkward = "a\n::warning::100%\x1b[2J\u202e|`<b>{0}"

func render(t *testing.T, name string, result analyzer.Result) string {
	formats := KeyFormats()
	maps.Copy(formats, FindingFormats())
	formats["keys json"] = KeyFormats()["json"]
	var out strings.Builder
	printer := &Printer{Dir: "/r", Repository: "/r", Terminal: name == "terminal"}
	if err := formats[strings.Replace(name, "terminal", "text", 1)](printer, &out, &check.Outcome{Result: result}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, result analyzer.Result, wants map[string]string) {
	t.Helper()
	for name, want := range wants {
		got := render(t, name, result)
		if strings.HasPrefix(got, "{") {
			got = strings.Join(strings.Fields(got), " ")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in\n%s", name, want, got)
		}
	}
}

func at(file string, line int) report.Position {
	return report.Position{File: "/r/" + file, Line: line, Column: 2}
}

func TestUsersTextStaysText(t *testing.T) {
	const printable = "a\\n::warning::100%\\x1b[2J\\u202e|`<b>{0}"
	expect(t, analyzer.Result{
		Findings: []report.Finding{{
			Rule: report.KeyScope, Position: at("a,b:c.go", 1), Message: awkward, Steps: []report.Step{{Position: at("a.go", 3), Note: awkward}},
		}},
		Families: []report.Family{{Store: "s", Key: awkward, Tables: []string{`"]; click n1`}}},
	}, map[string]string{
		"text":     "a,b:c.go:1:2: keyscope: " + printable + "\n",
		"terminal": "1. a.go:3:2: " + printable + "\n",
		"table":    printable + "\n",
		"github": "::error file=a%2Cb%3Ac.go,line=1,col=2,title=cachevet keyscope::a,b:c.go:1:2: keyscope: " +
			strings.Replace(printable, "%", "%25", 1) + "\n",
		"markdown": "| `` " + strings.Replace(printable, "|", `\|`, 1) + " `` |",
		"sarif":    `\u001b\\[2J` + "\u202e|`<b>{{0}}",
		"mermaid": `  n1["s<br>a#92;n#58;#58;warning#58;#58;100#37;#92;x1b#91;2J#92;u202e#124;#96;#60;b#62;{0}<br>ok"]` +
			"\n" + `  n2[("#34;#93;#59; click n1")]`,
	})
}

func TestLevelsAndSteps(t *testing.T) {
	result := analyzer.Result{Findings: []report.Finding{
		{
			Rule: report.KeyDeps, Level: report.Defect, Position: at("a.go", 9), Message: "omits locale", Subject: "locale",
			Steps: []report.Step{{Position: at("b.go", 3), Note: "locale enters"}, {Position: at("a.go", 8), Note: "the key is built"}},
		},
		{Rule: report.KeyScope, Level: report.Contract, Position: at("a.go", 10), Message: "no scope"},
	}}
	expect(t, result, map[string]string{
		"text":     "a.go:9:2: keydeps: omits locale\na.go:10:2: keyscope: no scope [contract]\n",
		"terminal": "omits locale\n     1. b.go:3:2: locale enters\n     2. a.go:8:2: the key is built\n",
		"github":   "::a.go:9:2: keydeps: omits locale\n::warning file=a.go,line=10,",
		"json":     `"subject": "locale", "level": "defect", "steps": [ { "file": "b.go", "line": 3, "column": 2, "note": "locale enters" }`,
		"sarif": `"codeFlows": [ { "threadFlows": [ { "locations": [ { "location": { "message": { "text": "locale enters" }, ` +
			`"physicalLocation": { "artifactLocation": { "uri": "b.go"`,
	})
	expect(t, result, map[string]string{"sarif": `"ruleIndex": 0, "level": "warning"`, "json": `"findings": 2, "defects": 1`})
}

func inventory() analyzer.Result {
	site := func(function string, line int) report.Site {
		return report.Site{File: "/r/db/db.go", Line: line, Function: function}
	}
	gap := report.Gap{Position: at("a.go", 7), Reason: "Notify is bound to nothing"}
	return analyzer.Result{
		Findings: []report.Finding{{Rule: report.Invalidation, Family: "articles"}},
		Families: []report.Family{
			{
				ID: "articles", Store: "rdb", Key: "article:{id}", NotCache: "a lock", TTL: "1h", Tables: []string{"articles"},
				Writers: []report.Site{site("Rename", 1), site("Publish", 2)}, Evictions: []report.Site{site("Rename", 3)}, Gaps: []report.Gap{gap},
			},
			{ID: "long", Store: "rdb", Key: strings.Repeat("é", 200), Type: strings.Repeat("word ", 50), Gaps: []report.Gap{gap}},
			{ID: "lock", Store: "rdb", Key: "lock:{id}", NotCache: "a lock"},
		},
		Gaps: []report.Gap{{Position: at("b.go", 1), Reason: "too deep"}},
	}
}

func TestTheInventory(t *testing.T) {
	expect(t, inventory(), map[string]string{
		"table": `article:{id}
  store       rdb
  status      breaks invalidation; 1 gap
  TTL         1h
  tables      articles
  changed by  db/db.go:1 Rename
              db/db.go:2 Publish
  evicted     db/db.go:3 Rename
  gaps        a.go:7 Notify is bound to nothing
`,
		"markdown":  "| `breaks invalidation; 1 gap` | `1h` | `articles` | `db/db.go:1 Rename`<br>`db/db.go:2 Publish` | `a.go:7 Notify",
		"keys json": `"gaps": [ { "file": "b.go", "line": 1, "column": 2, "reason": "too deep" } ]`,
		"mermaid": `  class n1 fault
  n2[("articles")]
  n2 -->|cached in| n1
  n3(["Rename<br>db"])
  n3 -->|writes| n2
  n4(["Publish<br>db"])
  n4 -->|writes| n2
  n3 -.->|evicts| n1
`,
	})
	var closing strings.Builder
	Summary(&closing, (&check.Outcome{Result: inventory()}).Summary())
	if want := "2 key families checked, 0 unresolved, 1 at fault; 2 gaps"; !strings.Contains(closing.String(), want) {
		t.Errorf("want %q in %q", want, &closing)
	}
}

func TestTheInventoryFitsATerminalAndLosesNothing(t *testing.T) {
	table := render(t, "table", inventory())
	for line := range strings.SplitSeq(table, "\n") {
		if len([]rune(line)) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	if strings.Count(table, "é") != 200 || strings.Count(table, "word") != 50 || !strings.Contains(table, "b.go:1 too deep") {
		t.Errorf("text is missing from\n%s", table)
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
