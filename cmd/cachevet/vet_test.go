package main_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/testproject"
)

func appAndLib(t *testing.T, lib string) string {
	return testproject.Module(t, testproject.Files{"app/app.go": testproject.Importing("app", "example.com/m/lib"), "lib/lib.go": lib})
}

func TestVetReportsAPackageThatItFirstSawAsADependency(t *testing.T) {
	for name, tests := range map[string]testproject.Files{
		"no tests":                  nil,
		"a test":                    {"lib/lib_test.go": "package lib\n"},
		"an external test":          {"lib/lib_test.go": "package lib_test\n"},
		"a test behind a tag":       {"lib/lib_test.go": "//go:build integration\n\npackage lib\n"},
		"a test for another system": {"lib/lib_plan9_test.go": "package lib\n"},
		"a hidden test":             {"lib/_lib_test.go": "package lib\n"},
		"both kinds of test": {
			"lib/lib_test.go": "package lib\n", "lib/x_test.go": testproject.Importing("lib_test", "example.com/m/app"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := appAndLib(t, testproject.Faulty("lib"))
			testproject.Write(t, dir, tests)
			vet(t, dir, "-tags=integration", "./app")
			vet(t, dir, "./app")
			vet(t, dir, "./...").expect(t, "lib/lib.go keyscope")
			vet(t, dir, "./lib").expect(t, "lib/lib.go keyscope")
		})
	}
}

func TestVetReportsAPackageAfterItsLastTestIsDeleted(t *testing.T) {
	dir := appAndLib(t, testproject.Faulty("lib"))
	testproject.Write(t, dir, testproject.Files{"lib/lib_test.go": "package lib\n"})
	vet(t, dir, "./...").expect(t, "lib/lib.go keyscope")
	testproject.Remove(t, dir, "lib/lib_test.go")
	vet(t, dir, "./...").expect(t, "lib/lib.go keyscope")
}

func TestVetKeepsItsCache(t *testing.T) {
	dir := appAndLib(t, testproject.Sound("lib"))
	for _, analyses := range []bool{true, false} {
		if trace := vet(t, dir, "-x", "./..."); strings.Contains(trace.output, "vet.cfg") != analyses {
			t.Fatalf("want analyses to be %t; got %v", analyses, trace)
		}
	}
}

func TestVetFixLeavesADependencyAlone(t *testing.T) {
	source := testproject.Fixable("lib")
	dir := appAndLib(t, source)
	vet(t, dir, "-fix", "./app").expect(t)
	if testproject.Read(t, dir, "lib/lib.go") != source {
		t.Fatal("a package that was not named was rewritten")
	}
	vet(t, dir, "-fix", "./...").expect(t)
	vet(t, dir, "./...").expect(t)
}

func TestVetFlags(t *testing.T) {
	dir := appAndLib(t, testproject.Faulty("lib"))
	vet(t, dir, "-disable=keyscope", "./...").expect(t)
	vet(t, dir, "-strict", "-enable=versioncheck", "./...").expect(t, "lib/lib.go versioncheck")
	vet(t, dir, "-cachevet.enable=projection", "./...").expect(t)
	vet(t, dir, "-enable=keyscopes", "./...").expectError(t, `unknown rule "keyscopes"`)
}

func TestVetJSONHasTheRuleAsCategory(t *testing.T) {
	output := vet(t, appAndLib(t, testproject.Faulty("lib")), "-json", "./lib").output
	var tree map[string]map[string][]struct{ Category string }
	if err := json.Unmarshal([]byte(output), &tree); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if d := tree["example.com/m/lib"]["cachevet"]; len(d) != 1 || d[0].Category != "keyscope" {
		t.Errorf("got %s", output)
	}
}

func TestVetFindsTheSettingsFromItsOwnDirectory(t *testing.T) {
	dir := appAndLib(t, testproject.Faulty("lib"))
	testproject.Write(t, dir, testproject.Files{"lib/.cachevet.yaml": "disable: [keyscope]\n"})
	vet(t, dir, "./...").expect(t, "lib/lib.go keyscope")
	vet(t, filepath.Join(dir, "lib"), ".").expect(t)

	t.Setenv("CACHEVET_CONFIG", "lib/.cachevet.yaml")
	vet(t, dir, "./...").expect(t)
	t.Setenv("CACHEVET_CONFIG", "missing.yaml")
	vet(t, dir, "./...").expectError(t, "missing.yaml")
}

// Like one in the module cache, this dependency has no configuration file above it.
func TestVetReadsAListedModuleOutsideTheProject(t *testing.T) {
	fixture := copyFixture(t, "adoption")
	outside := filepath.Join(copyFixture(t, "adoption"), "_deps", "cachelib")
	testproject.Remove(t, outside, "../../.cachevet.yaml")
	mustRun(t, fixture, "go", "mod", "edit", "-replace", "example.com/cachelib="+outside)
	vet(t, fixture, "./shared").expect(t, "shared/shared.go projection")

	testproject.Remove(t, fixture, ".cachevet.yaml")
	vet(t, fixture, "./shared").expect(t)
}
