//go:build unix

// Bench times cachevet beside staticcheck, gosec and an empty analyzer, and prints a Markdown table.
//
//	go run -C tools ./bench [-rows first,edit] [-runs 3] /path/to/module
//
// It builds cachevet from this checkout, takes staticcheck and gosec from PATH, and works on a copy of the module.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// group is a set of rows that are measured together.
type group struct {
	name, about string
	measure     func(*bench) error
}

var groups = []group{
	{"first", "first runs of staticcheck and cachevet", (*bench).firstRuns},
	{"gosec", "gosec", (*bench).gosec},
	{"outputs", "keys, baseline and SARIF", (*bench).outputs},
	{"edit", "reruns: with no change, and after an edit to a leaf and to the most imported package", (*bench).reruns},
	{"vet", "go vet, beside an empty analyzer with a fact type", (*bench).vet},
	{"golangci", "golangci-lint, beside an empty plugin with a fact type", (*bench).golangci},
	{"cold", "runs with an empty Go build cache", (*bench).emptyBuildCache},
	{"scale", "generated modules of one and ten times the size; needs no module", (*bench).scale},
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	rows := flag.String("rows", "", "comma-separated `groups` of rows (default all)")
	runs := flag.Int("runs", 1, "`number` of runs of each row; the one with the median time is shown")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: bench [flags] /path/to/module")
		flag.PrintDefaults()
		fmt.Fprintln(os.Stderr, "Groups:")
		for _, g := range groups {
			fmt.Fprintf(os.Stderr, "  %-9s %s\n", g.name, g.about)
		}
	}
	flag.Parse()
	if flag.NArg() > 1 || flag.NArg() == 0 && *rows != "scale" || *runs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), *rows, *runs); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer, module, rows string, runs int) error {
	chosen, err := chooseGroups(rows)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "cachevet-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	b := &bench{out: out, runs: runs, scratch: scratch}
	if b.cachevet, err = b.build(cachevetPackage); err != nil {
		return err
	}
	if module != "" {
		if b.dir, err = workingCopy(module); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
		fmt.Fprintf(out, "%s, ", filepath.Base(b.dir))
	}
	fmt.Fprintf(out, "%s, %s/%s, %d cores\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintln(out, "| Run | Time | CPU | Memory | Time ratio | CPU ratio | Memory ratio | Compared with |\n|---|--:|--:|--:|--:|--:|--:|---|")
	for _, g := range chosen {
		if err := g.measure(b); err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
	}
	return nil
}

func chooseGroups(rows string) ([]group, error) {
	if rows == "" {
		return groups, nil
	}
	var chosen []group
	for name := range strings.SplitSeq(rows, ",") {
		i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown group %q; -h lists them", name)
		}
		chosen = append(chosen, groups[i])
	}
	return chosen, nil
}

// workingCopy copies the module, since some rows edit it, and fills the build cache for it.
// The copy's path is always the same, as it is part of the build cache's keys.
func workingCopy(module string) (string, error) {
	module, err := filepath.Abs(module)
	cache, cacheErr := os.UserCacheDir()
	if err := errors.Join(err, cacheErr); err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "cachevet-bench", filepath.Base(module))
	if dir == module {
		return "", fmt.Errorf("%s is where the copy goes; move the module", dir)
	}
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(module))); err != nil {
		return "", err
	}
	return dir, warmBuildCache(dir)
}

func warmBuildCache(dir string) error {
	_, err := command{dir: dir, args: []string{"go", "list", "-e", "-export", "-test", "./..."}}.run()
	return err
}
