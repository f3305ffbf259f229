//go:build unix

package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

type bench struct {
	out  io.Writer
	runs int
	// dir is the module to measure.
	dir, scratch, cachevet string
}

type command struct {
	dir  string
	args []string
	env  []string
	// linter allows exit code 1, which stands for findings.
	linter bool
}

// sample is the cost of one command, with that of the processes that it starts.
type sample struct {
	name      string
	wall, cpu time.Duration
	// memory is the peak resident size, in bytes, of the largest process.
	memory int64
	stdout string
}

func (c command) run() (sample, error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	cmd.Env = append(cmd.Environ(), c.env...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && c.linter && exit.ExitCode() == 1 {
		err = nil
	}
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", strings.Join(c.args, " "), err, stderr.String())
	}
	state := cmd.ProcessState
	memory := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS != "darwin" {
		memory *= 1024
	}
	return sample{wall: wall, cpu: state.UserTime() + state.SystemTime(), memory: memory, stdout: stdout.String()}, nil
}

// row prints the median of the runs, with its ratios to base if there is one. prepare is not timed.
func (b *bench) row(name string, base *sample, prepare func() (command, error)) (*sample, error) {
	var samples []sample
	for range b.runs {
		c, err := prepare()
		if err != nil {
			return nil, err
		}
		s, err := c.run()
		if err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	slices.SortFunc(samples, func(x, y sample) int { return cmp.Compare(x.wall, y.wall) })
	s := samples[len(samples)/2]
	s.name = name

	ratios := "| | | |"
	if base != nil {
		ratios = fmt.Sprintf("%.3f | %.3f | %.2f | %s |",
			s.wall.Seconds()/base.wall.Seconds(), s.cpu.Seconds()/base.cpu.Seconds(), float64(s.memory)/float64(base.memory), base.name)
	}
	fmt.Fprintf(b.out, "| %s | %.2f s | %.2f s | %d MB | %s\n", name, s.wall.Seconds(), s.cpu.Seconds(), s.memory/1e6, ratios)
	return &s, nil
}

// lint is a linter's run on all packages of the module.
func (b *bench) lint(args ...string) command {
	return command{dir: b.dir, args: append(args, "./..."), linter: true}
}

// withEmptyCache points the environment variable at a new directory.
func (b *bench) withEmptyCache(c command, variable string) command {
	c.env = append(slices.Clone(c.env), variable+"="+b.newPath())
	return c
}

func (b *bench) newPath() string { return filepath.Join(b.scratch, rand.Text()) }

// build returns a binary that differs from all earlier ones, so that no result is cached for it.
func (b *bench) build(pkg string) (string, error) {
	// In the package's own directory, it gets its own module's dependencies.
	found, err := command{args: []string{"go", "list", "-e", "-find", "-f", "{{.Dir}}", pkg}}.run()
	if err != nil {
		return "", err
	}
	binary := b.newPath()
	args := []string{"go", "build", "-ldflags=-buildid=" + rand.Text(), "-o", binary, pkg}
	_, err = command{dir: strings.TrimSpace(found.stdout), args: args}.run()
	return binary, err
}

func always(c command) func() (command, error) {
	return func() (command, error) { return c, nil }
}
