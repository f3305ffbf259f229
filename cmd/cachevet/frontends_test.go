package main_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

// frontEnds check all packages of the module in dir, as their users do. Each keeps its cache from call to call.
var frontEnds = map[string]func(t *testing.T, dir string) result{
	"command line":  func(t *testing.T, dir string) result { return run(t, dir, cachevet, "./...") },
	"go vet":        func(t *testing.T, dir string) result { return vet(t, dir, "./...") },
	"golangci-lint": func(t *testing.T, dir string) result { return golangci(t, dir) },
	"pre-commit":    preCommit,
}

func eachFrontEnd(t *testing.T, test func(t *testing.T, check func(dir string) result)) {
	for name, frontEnd := range frontEnds {
		t.Run(name, func(t *testing.T) {
			test(t, func(dir string) result { return frontEnd(t, dir) })
		})
	}
}

func vet(t *testing.T, dir string, args ...string) result {
	t.Helper()
	return run(t, dir, append([]string{"go", "vet", "-vettool=" + cachevet}, args...)...)
}

// golangciConfig leaves the plugin's settings open at its end.
const golangciConfig = `version: "2"
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
linters:
  default: none
  enable: [cachevet]
  settings:
    custom:
      cachevet:
        type: module
`

func golangci(t *testing.T, dir string, args ...string) result {
	t.Helper()
	binary := os.Getenv("CACHEVET_GOLANGCI_LINT")
	if binary == "" {
		t.Skip("set CACHEVET_GOLANGCI_LINT to the binary of: go build -C tools ./golangci-lint")
	}
	if _, err := os.Stat(filepath.Join(dir, ".golangci.yml")); err != nil {
		testproject.Write(t, dir, testproject.Files{".golangci.yml": golangciConfig})
	}
	cache := "GOLANGCI_LINT_CACHE=" + filepath.Join(scratch, "golangci-lint")
	return run(t, dir, append([]string{cache, binary, "run", "--allow-parallel-runners"}, args...)...)
}

func preCommit(t *testing.T, dir string) result {
	t.Helper()
	installHook(t, dir)
	return run(t, dir, append(hookEnv(t), "pre-commit", "run", "--all-files")...)
}

// installHook makes dir a git repository with the hook, and stages its files.
func installHook(t *testing.T, dir string) {
	t.Helper()
	need(t, "pre-commit")
	repository := publishedRepository(t)
	revision := strings.TrimSpace(git(t, repository, "rev-parse", "HEAD"))
	testproject.Write(t, dir, testproject.Files{
		".pre-commit-config.yaml": "repos:\n  - repo: " + repository + "\n    rev: " + revision + "\n    hooks:\n      - id: cachevet\n",
	})
	git(t, dir, "init", "-q")
	git(t, dir, "add", ".")
	mustRun(t, dir, append(hookEnv(t), "pre-commit", "install")...)
}

// hookEnv shares one installation of the hook between tests, and lets it use the modules that are already here.
func hookEnv(t *testing.T) []string {
	return []string{"PRE_COMMIT_HOME=" + filepath.Join(scratch, "pre-commit"), "GOMODCACHE=" + goEnv(t, "GOMODCACHE")}
}

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(mustRun(t, root, "go", "env", name))
}

// gitCommand ignores the developer's settings, such as signed commits and global hooks.
var gitCommand = []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "git", "-c", "user.name=test", "-c", "user.email=test@example.com"}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	return mustRun(t, dir, append(gitCommand, args...)...)
}

var publish sync.Once

// publishedRepository returns a git repository of the checkout as it is now, committed or not.
func publishedRepository(t *testing.T) string {
	t.Helper()
	need(t, "git")
	dir := filepath.Join(scratch, "repository")
	publish.Do(func() {
		var err error
		for _, tree := range []string{"analyzer", "cache", "cmd", "internal"} {
			err = errors.Join(err, os.CopyFS(filepath.Join(dir, tree), os.DirFS(filepath.Join(root, tree))))
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{"go.mod", "go.sum", ".pre-commit-hooks.yaml"} {
			testproject.Write(t, dir, testproject.Files{file: testproject.Read(t, root, file)})
		}
		git(t, dir, "init", "-q", "-b", "main")
		git(t, dir, "add", ".")
		git(t, dir, "commit", "-qm", "Publish")
	})
	return dir
}
