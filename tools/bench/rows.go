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
	staticcheckVar  = "STATICCHECK_CACHE"
)

func (b *bench) firstRuns() error {
	base, err := b.row("staticcheck, first run", nil, func() (command, error) {
		return b.withEmptyCache(b.lint("staticcheck"), staticcheckVar), nil
	})
	if err != nil {
		return err
	}
	_, err = b.row("cachevet, first run", base, always(b.lint(b.cachevet))) // it keeps no cache, so every run is a first
	return err
}

func (b *bench) gosec() error {
	_, err := b.row("gosec", nil, always(b.lint("gosec", "-quiet")))
	return err
}

func (b *bench) outputs() error {
	base, err := b.row("cachevet", nil, always(b.lint(b.cachevet)))
	if err != nil {
		return err
	}
	for _, args := range [][]string{{"keys"}, {"-format", "sarif"}, {"baseline"}} {
		c := b.lint(append([]string{b.cachevet}, args...)...)
		if _, err := b.row("cachevet "+strings.Join(args, " "), base, always(c)); err != nil {
			return err
		}
	}
	return os.RemoveAll(filepath.Join(b.dir, ".cachevet-baseline.json")) // later rows should have their findings
}

func (b *bench) afterEdit() error {
	file, err := mostImportedFile(b.dir)
	if err != nil {
		return err
	}
	original, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	edited := func(c command) func() (command, error) {
		return func() (command, error) {
			// A new exported function changes the export data, as a real edit to an API does.
			return c, os.WriteFile(file, fmt.Appendf(nil, "%s\nfunc Edit%s() {}\n", original, rand.Text()), 0o600)
		}
	}
	staticcheck := b.withEmptyCache(b.lint("staticcheck"), staticcheckVar)
	if _, err := staticcheck.run(); err != nil {
		return err
	}
	place, _ := filepath.Rel(b.dir, filepath.Dir(file))
	base, err := b.row("staticcheck, after an edit in "+place, nil, edited(staticcheck))
	if err != nil {
		return err
	}
	hook := command{dir: b.dir, args: []string{b.cachevet, "-all-modules"}, linter: true}
	if _, err := hook.run(); err != nil { // compiles what nested modules depend on, if need be
		return errors.Join(err, os.WriteFile(file, original, 0o600))
	}
	_, lintErr := b.row("cachevet, after an edit", base, edited(b.lint(b.cachevet)))
	_, hookErr := b.row("the hook's command, after an edit", base, edited(hook))
	return errors.Join(lintErr, hookErr, os.WriteFile(file, original, 0o600))
}

// mostImportedFile returns a file of the module's package that most of the others depend on.
func mostImportedFile(dir string) (string, error) {
	const format = `{{if .GoFiles}}{{.ImportPath}}|{{.Dir}}/{{index .GoFiles 0}}|{{join .Deps " "}}{{end}}`
	list, err := command{dir: dir, args: []string{"go", "list", "-e", "-f", format, "./..."}}.run()
	if err != nil {
		return "", err
	}
	var packages [][]string
	importers := map[string]int{}
	for line := range strings.Lines(list.stdout) {
		fields := strings.Split(line, "|")
		packages = append(packages, fields)
		for dependency := range strings.FieldsSeq(fields[2]) {
			importers[dependency]++
		}
	}
	if len(packages) == 0 {
		return "", errors.New("the module has no packages")
	}
	most := slices.MaxFunc(packages, func(a, b []string) int { return importers[a[0]] - importers[b[0]] })
	return most[1], nil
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

func (b *bench) emptyBuildCache() error {
	var base *sample
	for _, tool := range [][2]string{{"staticcheck", "staticcheck"}, {"cachevet", b.cachevet}} {
		var err error
		base, err = b.row(tool[0]+", empty build cache", base, func() (command, error) {
			return b.withEmptyCache(b.withEmptyCache(b.lint(tool[1]), staticcheckVar), "GOCACHE"), nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) scale() error {
	const smallest = 100
	var base *sample
	for _, packages := range []int{smallest, 10 * smallest} {
		c := b.lint(b.cachevet)
		c.dir = b.newPath()
		lines, err := generate(c.dir, packages)
		if err != nil {
			return err
		}
		if _, err := c.run(); err != nil { // compiles the standard library's part, if need be
			return err
		}
		if base, err = b.row(fmt.Sprintf("cachevet, %d generated packages, %dk lines", packages, lines/1000), base, always(c)); err != nil {
			return err
		}
	}
	return nil
}
