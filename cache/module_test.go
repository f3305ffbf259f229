package cache_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A module's requirements raise those of everyone who depends on it, whichever
// of its packages they use.
func TestRootModuleRequiresNoClientOrDriver(t *testing.T) {
	graph := exec.CommandContext(t.Context(), "go", "mod", "graph")
	graph.Env = append(os.Environ(), "GOWORK=off")
	output, err := graph.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for line := range strings.Lines(string(output)) {
		for _, client := range []string{"redis", "pgx", "mysql", "sqlite", "opentelemetry", "protobuf"} {
			if strings.Contains(line, client) {
				t.Errorf("the module graph has %s", line)
			}
		}
	}
}
