package ruledoc_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/ruledoc"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md from the rules' texts")

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")

func TestFaultyExamplesBreakTheirRuleAndFixedOnesNone(t *testing.T) {
	for _, doc := range ruledoc.All() {
		t.Run(string(doc.Rule), func(t *testing.T) {
			blocks := goBlock.FindAllStringSubmatch(doc.Markdown, -1)
			if len(blocks) != 2 {
				t.Fatalf("%d examples, want a faulty and a fixed one", len(blocks))
			}
			if faulty := findings(t, blocks[0][1]); len(faulty) != 1 || faulty[0].Rule != doc.Rule {
				t.Errorf("the faulty example has %+v", faulty)
			}
			if fixed := findings(t, blocks[1][1]); len(fixed) != 0 {
				t.Errorf("the fixed example has %+v", fixed)
			}
		})
	}
}

func findings(t *testing.T, example string) []report.Finding {
	source := "package example\n"
	for name, path := range map[string]string{"fmt.": "fmt", "sql.": "database/sql", "sync.": "sync", "time.": "time"} {
		if strings.Contains(example, name) {
			source += "import \"" + path + "\"\n"
		}
	}
	dir := testproject.Module(t, testproject.Files{"example.go": source + example})
	outcome, err := check.Run(t.Context(), load.Request{Dir: dir, Patterns: []string{"."}}, func(int) {})
	if err != nil || len(outcome.Failures) > 0 {
		t.Fatal(err, outcome.Failures)
	}
	return outcome.Findings
}

func TestTheManualHasTheSameText(t *testing.T) {
	const docs, marker = "../../../../docs", " -update -->\n"
	manual := strings.ReplaceAll(testproject.Read(t, docs, "rules.md"), "\r\n", "\n")
	introduction, _, _ := strings.Cut(manual, marker)

	var table, sections strings.Builder
	for _, doc := range ruledoc.All() {
		table.WriteString("| [" + string(doc.Rule) + "](#" + string(doc.Rule) + ") | " + doc.Summary + " |\n")
		sections.WriteString("\n## " + string(doc.Rule) + "\n\n" + doc.Markdown)
	}
	want := introduction + marker + "\n| Rule | Reports that |\n|---|---|\n" + table.String() + sections.String()
	if *update {
		testproject.Write(t, docs, testproject.Files{"rules.md": want})
	} else if manual != want {
		t.Error("docs/rules.md is out of date; run this test with -update")
	}
}
