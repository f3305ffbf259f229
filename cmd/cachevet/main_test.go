package main_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/cachevet/cachevet"

var (
	// cachevet is the binary under test, built from the checkout at root.
	cachevet, root string
	// scratch outlives single tests.
	scratch string
)

func TestMain(m *testing.M) {
	var rootErr, scratchErr error
	root, rootErr = filepath.Abs("../..")
	scratch, scratchErr = os.MkdirTemp("", "cachevet-test-")
	if err := errors.Join(rootErr, scratchErr); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)

	// Inside a git hook, these would turn the tests' git commands on the developer's repository.
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") || name == "CACHEVET_CONFIG" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("CACHEVET_CACHE", filepath.Join(scratch, "results"))
	cachevet = filepath.Join(scratch, "cachevet.exe")
	if out, err := exec.Command("go", "build", "-o", cachevet, ".").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

// result is what a command printed on both streams, and its exit code.
type result struct {
	output string
	code   int
}

// run runs a command line in dir. As in a shell, words of the form NAME=value may come first.
func run(t *testing.T, dir string, words ...string) result {
	t.Helper()
	program := slices.IndexFunc(words, func(word string) bool { return !assignment.MatchString(word) })
	cmd := exec.CommandContext(t.Context(), words[program], words[program+1:]...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), words[:program]...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{string(output), cmd.ProcessState.ExitCode()}
}

func mustRun(t *testing.T, dir string, words ...string) string {
	t.Helper()
	r := run(t, dir, words...)
	if r.code != 0 {
		t.Fatalf("%s: %v", strings.Join(words, " "), r)
	}
	return r.output
}

func (r result) String() string { return fmt.Sprintf("exit %d\n%s", r.code, r.output) }

var (
	assignment  = regexp.MustCompile(`^[A-Z_0-9]+=`)
	findingLine = regexp.MustCompile(`(?m)^(?:\./)?(\S+\.go):(\d+:\d+): ([a-z]+): (.*?)(?: \(cachevet\))?\r?$`)
)

// findings returns the findings that any front end printed, sorted, as "file:line:column: rule: message".
func (r result) findings() []string { return r.each("$1:$2: $3: $4") }

func (r result) each(template string) []string {
	var found []string
	for _, line := range findingLine.FindAllString(r.output, -1) {
		found = append(found, findingLine.ReplaceAllString(line, template))
	}
	slices.Sort(found)
	return found
}

// expect checks for exactly the given findings, each as "file rule", and the exit code that goes with them.
func (r result) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(r.each("$1 $3"), want) || r.code != min(len(want), 1) {
		t.Fatalf("want %q; got %v", want, r)
	}
}

func (r result) expectError(t *testing.T, text string) {
	t.Helper()
	if r.code == 0 || !strings.Contains(r.output, text) {
		t.Fatalf("want a failure with %q; got %v", text, r)
	}
}

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed", program)
		}
	}
}
