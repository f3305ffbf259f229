//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func generated(t *testing.T, packages int) string {
	dir := filepath.Join(t.TempDir(), "bench-test-module")
	if _, err := generate(dir, packages); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestRowsAreMeasuredOnACopy(t *testing.T) {
	dir := generated(t, 3)
	var table strings.Builder
	if err := run(&table, dir, "outputs", 1); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{"| cachevet |", "| cachevet keys |", "| cachevet -format sarif |", "| cachevet baseline |"} {
		if !strings.Contains(table.String(), "\n"+row) {
			t.Errorf("no row %q in\n%s", row, &table)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, ".cachevet-baseline.json")); err == nil {
		t.Error("the benchmark wrote to the user's module")
	}
}

func TestTheEditsGoToALeafAndToTheMostImportedPackage(t *testing.T) {
	leaf, core, err := filesToEdit(generated(t, 3))
	if err != nil || filepath.Base(leaf) != "main.go" || filepath.Base(core) != "store.go" {
		t.Errorf("got %q, %q, %v; want main.go and store.go", leaf, core, err)
	}
}

func TestOnlyALinterMayExitWithOne(t *testing.T) {
	for _, c := range []struct {
		code       string
		linter, ok bool
	}{{"1", true, true}, {"2", true, false}, {"1", false, false}} {
		_, err := command{args: []string{"sh", "-c", "exit " + c.code}, linter: c.linter}.run()
		if (err == nil) != c.ok {
			t.Errorf("%+v: got error %v", c, err)
		}
	}
}
