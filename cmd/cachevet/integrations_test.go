package main_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

func TestGolangciSettings(t *testing.T) {
	dir := testproject.Module(t, testproject.Files{"lib/lib.go": testproject.Faulty("lib"), "other.yaml": "scopes: [article]\n"})
	with := func(settings string) result {
		testproject.Write(t, dir, testproject.Files{".golangci.yml": golangciConfig + "        settings: " + settings + "\n"})
		return golangci(t, dir)
	}
	with("{strict: true}").expect(t, "lib/lib.go keyscope", "lib/lib.go versioncheck")
	with("{disable: [keyscope]}").expect(t)
	with("{max-ttl: 1h, level: contract}").expect(t, "lib/lib.go keyscope")
	with("{exclude: [lib]}").expect(t)
	with("{config: other.yaml}").expect(t)
	with("{disable: [keyscopes]}").expectError(t, "unknown rule")
	with("{stritc: true}").expectError(t, "stritc")
}

func TestGolangciReplaysNoResultOfAnotherBuild(t *testing.T) {
	dir := testproject.Module(t, testproject.Files{"lib/lib.go": testproject.Faulty("lib")})
	t.Setenv("GL_DEBUG", "goanalysis/issues/cache")
	golangci(t, dir).expectError(t, "analyzing 1/1 packages")
	golangci(t, dir).expectError(t, "analyzing 0/1 packages")

	upgraded := filepath.Join(t.TempDir(), "upgraded.exe")
	if err := os.WriteFile(upgraded, []byte(testproject.Read(t, os.Getenv("CACHEVET_GOLANGCI_LINT"), "")+"\x00"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CACHEVET_GOLANGCI_LINT", upgraded)
	golangci(t, dir).expectError(t, "analyzing 1/1 packages")
}

func TestGolangciNolint(t *testing.T) {
	source := strings.Replace(testproject.Faulty("lib"), "func Title", "//nolint:cachevet // one audience\nfunc Title", 1)
	dir := testproject.Module(t, testproject.Files{"lib/lib.go": source, "other/other.go": testproject.Faulty("other")})
	golangci(t, dir).expect(t, "other/other.go keyscope")
}

func commit(t *testing.T, dir string) result {
	t.Helper()
	git(t, dir, "add", ".")
	return run(t, dir, slices.Concat(hookEnv(t), gitCommand, []string{"commit", "-qm", "Change"})...)
}

func TestTheHookBlocksACommitUntilEveryModuleIsClean(t *testing.T) {
	for name, extra := range map[string]testproject.Files{
		"no go.mod at the root": nil,
		"nested modules":        {"go.mod": testproject.GoMod("example.com/top")},
		"go.work":               {"go.work": "go 1.26.0\n\nuse (\n\t./api\n\t./jobs\n)\n"},
		"go.work without one":   {"go.work": "go 1.26.0\n\nuse ./api\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testproject.New(t, testproject.Files{
				"api/go.mod": testproject.GoMod("example.com/api"), "api/api.go": testproject.Faulty("api"),
				"jobs/go.mod": testproject.GoMod("example.com/jobs"), "jobs/jobs.go": testproject.Faulty("jobs"),
			})
			testproject.Write(t, dir, extra)
			installHook(t, dir)
			commit(t, dir).expect(t, "api/api.go keyscope", "jobs/jobs.go keyscope")

			testproject.Write(t, dir, testproject.Files{"api/api.go": testproject.Sound("api"), "jobs/jobs.go": testproject.Sound("jobs")})
			commit(t, dir).expect(t)
			if count := git(t, dir, "rev-list", "--count", "HEAD"); count != "1\n" {
				t.Errorf("%s commits, want 1", count)
			}
		})
	}
}

func TestTheHookChecksACommitThatOnlyDeletes(t *testing.T) {
	dir := testproject.Module(t, testproject.Files{"lib.go": testproject.Faulty("lib"), ".cachevet.yaml": "scopes: [article]\n"})
	installHook(t, dir)
	commit(t, dir).expect(t)
	testproject.Remove(t, dir, ".cachevet.yaml")
	commit(t, dir).expect(t, "lib.go keyscope")
}

func TestInstallation(t *testing.T) {
	repository := publishedRepository(t)
	const command = modulePath + "/cmd/cachevet"
	// The go command takes cachevet from the local repository, and its dependencies from those already downloaded.
	goFromGit := []string{
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + filepath.ToSlash(repository) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GOPRIVATE=" + modulePath, "GOSUMDB=off", "GOFLAGS=-modcacherw", "GOMODCACHE=" + t.TempDir(),
		"GOPROXY=file://" + filepath.ToSlash(goEnv(t, "GOMODCACHE")) + "/cache/download," + goEnv(t, "GOPROXY"),
		"go",
	}
	project := func() string { return testproject.Module(t, testproject.Files{"lib.go": testproject.Faulty("lib")}) }

	t.Run("go install in a checkout", func(t *testing.T) {
		bin := t.TempDir()
		mustRun(t, root, "GOBIN="+bin, "go", "install", "./cmd/cachevet")
		run(t, project(), filepath.Join(bin, "cachevet")).expect(t, "lib.go keyscope")
	})
	t.Run("go install from git", func(t *testing.T) {
		bin, dir := t.TempDir(), project()
		mustRun(t, dir, slices.Concat([]string{"GOBIN=" + bin}, goFromGit, []string{"install", command + "@main"})...)
		run(t, dir, filepath.Join(bin, "cachevet")).expect(t, "lib.go keyscope")
		if version := mustRun(t, dir, filepath.Join(bin, "cachevet"), "version"); !strings.HasPrefix(version, "cachevet v0.0.0-") {
			t.Errorf("the version is %q", version)
		}
	})
	t.Run("go get -tool", func(t *testing.T) {
		dir := project()
		mustRun(t, dir, append(goFromGit, "get", "-tool", command+"@main")...)
		run(t, dir, append(goFromGit, "tool", "cachevet")...).expect(t, "lib.go keyscope")
		tool := strings.TrimSpace(mustRun(t, dir, append(goFromGit, "tool", "-n", "cachevet")...))
		run(t, dir, append(goFromGit, "vet", "-vettool="+tool, "./...")...).expect(t, "lib.go keyscope")
	})
}
