package cli_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

func TestATerminalGetsTheSourceLineAndColour(t *testing.T) {
	dir := testproject.Module(t, files{"a.go": "package a\n\ntype T struct {\n\tÉ int `cachevet:\"x\"`\n}\n"})
	t.Setenv("NO_COLOR", "")
	runOn(t, true, dir).says(t, "\x1b[1;31mdirective\x1b[0m")
	cachevet(t, dir).expect(t, 1, "a.go").omits(t, "\x1b")
	t.Setenv("NO_COLOR", "1")
	runOn(t, true, dir).says(t, "\n    4 |     É int `cachevet:\"x\"`\n      |           ^\n").omits(t, "\x1b")
}

func TestJSON(t *testing.T) {
	dir := testproject.Module(t, files{"a/a.go": testproject.Faulty("a"), "bad/bad.go": "package bad\n\nvar _ = x\n"})
	type finding struct{ File, Package, Function, Rule, Key string }
	report := decode[struct {
		Findings   []finding
		NotChecked []struct{ Errors []string }
	}](t, cachevet(t, dir, "-format", "json"))
	if want := (finding{"a/a.go", "example.com/m/a", "Title", "keyscope", "article:{}"}); len(report.Findings) != 1 || report.Findings[0] != want {
		t.Errorf("got findings %+v, want %+v", report.Findings, want)
	}
	if len(report.NotChecked) != 1 || report.NotChecked[0].Errors[0] != "bad/bad.go:3:9: undefined: x" {
		t.Errorf("got failures %+v", report.NotChecked)
	}
}

func TestKeys(t *testing.T) {
	dir := testproject.Module(t, files{"a/a.go": testproject.Faulty("a"), "b/b.go": testproject.Sound("b")})
	table := cachevet(t, dir, "keys").says(t, "loaded by", "article:{id}", "a/a.go:13", "breaks keyscope", "article:public:{id}")
	if table.code != 0 {
		t.Errorf("findings failed the inventory: %v", table)
	}
	cachevet(t, dir, "keys", "-format", "markdown").says(t, "| Owner | Key |", "| `article:public:{id}` | `public` | `string` | `b/b.go:13 Title` |")

	inventory := decode[struct {
		Families []struct {
			Key    string
			Writes []struct{ File string }
		}
	}](t, cachevet(t, dir, "keys", "-format", "json", "./b"))
	if f := inventory.Families; len(f) != 1 || f[0].Key != "article:public:{id}" || f[0].Writes[0].File != "b/b.go" {
		t.Errorf("got %+v", f)
	}
}

type sarif struct {
	Runs []struct {
		Tool struct {
			Driver struct {
				Rules []struct {
					ID   string
					Help struct{ Markdown string }
				}
			}
		}
		Invocations []struct{ ExecutionSuccessful bool }
		Results     []struct {
			RuleID              string
			RuleIndex           int
			PartialFingerprints map[string]string
			Locations           []struct {
				PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
			}
		}
	}
}

func TestSARIF(t *testing.T) {
	repository := testproject.New(t, files{
		".git/HEAD": "", "my api/go.mod": testproject.GoMod("example.com/m"), "my api/a.go": testproject.Faulty("a"),
	})
	dir := filepath.Join(repository, "my api")
	before := decode[sarif](t, cachevet(t, dir, "-format", "sarif")).Runs[0]
	result := before.Results[0]
	if uri := result.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "my%20api/a.go" {
		t.Errorf("the URI is %q", uri)
	}
	if rule := before.Tool.Driver.Rules[result.RuleIndex]; rule.ID != "keyscope" || !strings.Contains(rule.Help.Markdown, "```go") {
		t.Errorf("the rule is %+v", rule)
	}
	cachevet(t, dir, "-format", "github").says(t, "::warning file=my api/a.go,line=")

	testproject.Write(t, dir, files{"a.go": "\n\n" + testproject.Faulty("a"), "bad/bad.go": "package"})
	after := decode[sarif](t, cachevet(t, dir, "-format", "sarif")).Runs[0]
	if got, want := after.Results[0].PartialFingerprints, result.PartialFingerprints; len(want) != 1 || got["cachevet/v2"] != want["cachevet/v2"] || want["cachevet/v2"] == "" {
		t.Errorf("the fingerprint went from %q to %q", want, got)
	}
	if !before.Invocations[0].ExecutionSuccessful || after.Invocations[0].ExecutionSuccessful {
		t.Error("only the run with a broken package should be unsuccessful")
	}
}
