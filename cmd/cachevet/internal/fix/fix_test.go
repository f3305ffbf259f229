package fix_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/fix"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

const source = "package p\n\nvar a, b, c = 1, 2, 3\n"

func TestPlan(t *testing.T) {
	dir := testproject.New(t, testproject.Files{"p.go": source})
	replace := func(old, text string) report.Edit {
		start := strings.Index(source, old)
		return report.Edit{File: filepath.Join(dir, "p.go"), Start: start, End: start + len(old), Text: text, Size: len(source)}
	}
	shared := replace("package p", "package p\nimport \"os\"")

	var plan fix.Plan
	if !plan.Add([]report.Edit{replace("2", "os.Args"), shared}) || !plan.Add([]report.Edit{shared, replace("1", "os.Stdin")}) {
		t.Fatal("fixes that share an edit were refused")
	}
	if plan.Add([]report.Edit{replace("c =", "d ="), replace("2, 3", "4, 5")}) || plan.Add(nil) {
		t.Fatal("an overlapping or empty fix was taken")
	}
	changes, err := plan.Changes()
	const want = "package p\n\nimport \"os\"\n\nvar a, b, c = os.Stdin, os.Args, 3\n"
	if err != nil || len(changes) != 1 || string(changes[0].New) != want {
		t.Fatalf("got %q, %v; want %q", changes, err, want)
	}

	testproject.Write(t, dir, testproject.Files{"p.go": "package p\n"})
	if _, err := plan.Changes(); err == nil || !strings.Contains(err.Error(), "changed while it was checked") {
		t.Errorf("after an edit to the file: got %v", err)
	}
}
