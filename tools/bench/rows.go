//go:build unix

package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	cachevetPackage = "github.com/cachevet/cachevet/cmd/cachevet"
	toolsModule     = "github.com/cachevet/cachevet/tools"
)

// firstRun is a linter's run with none of its own results cached.
func (b *bench) firstRun(args ...string) command {
	return b.withEmptyCache(b.withEmptyCache(b.lint(args...), "STATICCHECK_CACHE"), "CACHEVET_CACHE")
}

func (b *bench) linters() [][2]string {
	return [][2]string{{"staticcheck", "staticcheck"}, {"cachevet", b.cachevet}}
}

// besideStaticcheck times both linters in one state.
func (b *bench) besideStaticcheck(state string, prepare func(linter string) (command, error)) (err error) {
	var base *sample
	for _, linter := range b.linters() {
		if base, err = b.row(linter[0]+", "+state, base, func() (command, error) { return prepare(linter[1]) }); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) firstRuns() error {
	return b.besideStaticcheck("first run", func(linter string) (command, error) { return b.firstRun(linter), nil })
}

func (b *bench) emptyBuildCache() error {
	return b.besideStaticcheck("empty build cache", func(linter string) (command, error) {
		return b.withEmptyCache(b.firstRun(linter), "GOCACHE"), nil
	})
}

func (b *bench) gosec() error {
	_, err := b.row("gosec", nil, always(b.lint("gosec", "-quiet")))
	return err
}

func (b *bench) outputs() error {
	base, err := b.row("cachevet", nil, b.alwaysFirst(b.cachevet))
	if err != nil {
		return err
	}
	for _, args := range [][]string{{"keys"}, {"-format", "sarif"}, {"baseline"}} {
		if _, err := b.row("cachevet "+strings.Join(args, " "), base, b.alwaysFirst(append([]string{b.cachevet}, args...)...)); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(b.dir, ".cachevet-baseline.json")) // later rows should have their findings
}

func (b *bench) alwaysFirst(args ...string) func() (command, error) {
	return func() (command, error) { return b.firstRun(args...), nil }
}

func (b *bench) reruns() error {
	leaf, core, err := filesToEdit(b.dir)
	if err != nil {
		return err
	}
	warm := map[string]command{}
	for _, linter := range b.linters() {
		warm[linter[1]] = b.firstRun(linter[1])
		if _, err := warm[linter[1]].run(); err != nil {
			return err
		}
	}
	if err := b.besideStaticcheck("nothing changed", func(linter string) (command, error) { return warm[linter], nil }); err != nil {
		return err
	}
	for _, file := range []string{leaf, core} {
		if err := b.afterEdit(file, warm); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) afterEdit(file string, warm map[string]command) error {
	original, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	place, _ := filepath.Rel(b.dir, filepath.Dir(file))
	err = b.besideStaticcheck("after an edit in "+place, func(linter string) (command, error) {
		// A new exported function changes the package's API, so that no linter can pass over its importers.
		return warm[linter], os.WriteFile(file, fmt.Appendf(nil, "%s\nfunc Edit%s() {}\n", original, rand.Text()), 0o600)
	})
	return errors.Join(err, os.WriteFile(file, original, 0o600))
}

// filesToEdit returns a file of the package that depends on most others, which none imports,
// and one of the package that most others depend on.
func filesToEdit(dir string) (leaf, core string, err error) {
	const format = `{{if .GoFiles}}{{.ImportPath}}|{{.Dir}}/{{index .GoFiles 0}}|{{join .Deps " "}}{{end}}`
	list, err := command{dir: dir, args: []string{"go", "list", "-e", "-f", format, "./..."}}.run()
	if err != nil {
		return "", "", err
	}
	type listed struct {
		path, file string
		imports    int
	}
	var packages []listed
	importers := map[string]int{}
	for line := range strings.Lines(list.stdout) {
		fields := strings.Split(line, "|")
		dependencies := strings.Fields(fields[2])
		packages = append(packages, listed{fields[0], fields[1], len(dependencies)})
		for _, dependency := range dependencies {
			importers[dependency]++
		}
	}
	if len(packages) == 0 {
		return "", "", errors.New("the module has no packages")
	}
	leaf = slices.MaxFunc(packages, func(a, b listed) int { return a.imports - b.imports }).file
	core = slices.MaxFunc(packages, func(a, b listed) int { return importers[a.path] - importers[b.path] }).file
	return leaf, core, nil
}

func (b *bench) vet() error {
	tools := map[string]string{"empty": toolsModule + "/emptyvet", "cachevet": cachevetPackage}
	return b.besideEmpty("go vet", func(analyzer string) (command, error) {
		tool, err := b.build(tools[analyzer])
		return b.lint("go", "vet", "-vettool="+tool), err
	})
}

func (b *bench) golangci() error {
	binary, err := b.build(toolsModule + "/golangci-lint")
	if err != nil {
		return err
	}
	return b.besideEmpty("golangci-lint", func(analyzer string) (command, error) {
		const settings = `{version: "2", linters: {default: none, enable: [%s], settings: {custom: {%[1]s: {type: module}}}}}`
		file := b.newPath() + ".yml"
		c := b.lint(binary, "run", "--allow-parallel-runners", "--config", file)
		return b.withEmptyCache(c, "GOLANGCI_LINT_CACHE"), os.WriteFile(file, fmt.Appendf(nil, settings, analyzer), 0o600)
	})
}

// besideEmpty times a driver's first run and rerun with both analyzers. uncached returns a run that nothing is cached for.
func (b *bench) besideEmpty(driver string, uncached func(analyzer string) (command, error)) error {
	warmUp, err := uncached("empty") // the driver's own compilation must count for neither
	if err != nil {
		return err
	}
	if _, err := warmUp.run(); err != nil {
		return err
	}
	var first, rerun *sample
	for _, analyzer := range []string{"empty", "cachevet"} {
		var last command
		first, err = b.row(driver+" with "+analyzer+", first run", first, func() (c command, err error) {
			last, err = uncached(analyzer)
			return last, err
		})
		if err != nil {
			return err
		}
		if rerun, err = b.row(driver+" with "+analyzer+", rerun", rerun, always(last)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) scale() error {
	const smallest = 100
	var base *sample
	for _, packages := range []int{smallest, 10 * smallest} {
		dir := b.newPath()
		lines, err := generate(dir, packages)
		if err != nil {
			return err
		}
		base, err = b.row(fmt.Sprintf("cachevet, %d generated packages, %dk lines", packages, lines/1000), base, func() (command, error) {
			c := b.firstRun(b.cachevet)
			c.dir = dir
			return c, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
