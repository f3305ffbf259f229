package vet

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The mend is one line in the go command, which adds the role to the key. GOTOOLCHAIN picks the release to check.
func TestTheWorkaroundIsOffOnlyWhereGoHashesTheRole(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOVERSION", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	release, root, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	source, err := os.ReadFile(filepath.Join(root, "src", "cmd", "go", "internal", "work", "exec.go"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOVERSION", release)
	if hashed := strings.Contains(string(source), `fmt.Fprintf(h, "vetxonly `); !hashed && !cacheIgnoresRole() {
		t.Errorf("%s does not hash VetxOnly, and the workaround is off", release)
	}
	for release, want := range map[string]bool{"": true, "go1.26.8": true, "go1.27.2": true, "go1.27.3": false, "go1.28.0": false} {
		if t.Setenv("GOVERSION", release); cacheIgnoresRole() != want {
			t.Errorf("%q: the workaround is on: %t", release, !want)
		}
	}
}
