package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/analysis"
)

// goCommand runs the go command, and returns its standard output and standard error.
func (r Request) goCommand(ctx context.Context, args ...string) ([]byte, string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), r.Env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, "", fmt.Errorf("go %s: %s", args[0], cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return stdout, stderr.String(), nil
}

// goEnv holds settings of the go command, which come from the go env file as well as from the environment.
type goEnv struct {
	GOVERSION, GOOS, GOARCH, GOHOSTOS, GOHOSTARCH, GOFLAGS, GOMOD, GOWORK, GOMODCACHE string

	Cgo string `json:"CGO_ENABLED"`
}

func (r Request) goEnv(ctx context.Context, flags ...string) (goEnv, error) {
	names := []string{"GOVERSION", "GOOS", "GOARCH", "GOHOSTOS", "GOHOSTARCH", "GOFLAGS", "GOMOD", "GOWORK", "GOMODCACHE", "CGO_ENABLED"}
	var env goEnv
	stdout, _, err := r.goCommand(ctx, slices.Concat([]string{"env", "-json"}, flags, names)...)
	if err != nil {
		return env, err
	}
	return env, json.Unmarshal(stdout, &env)
}

// listed holds the fields of "go list -json" that are asked for.
type listed struct {
	ImportPath, Name, Dir              string
	GoFiles, CgoFiles, CompiledGoFiles []string
	Imports                            []string
	ImportMap                          map[string]string
	Standard, DepOnly                  bool
	Module                             *analysis.Module
	Error                              *struct{ Pos, Err string }
}

// err returns why the go command could not load the package, or nil.
func (l *listed) err() error {
	switch {
	case l.Error == nil:
		return nil
	case l.Error.Pos == "" || l.Dir == "": // for a missing package, the position is that of any one import
		return errors.New(strings.TrimSpace(l.Error.Err))
	}
	return errors.New(l.Error.Pos + ": " + strings.TrimSpace(l.Error.Err))
}

// list runs "go list". It is called directly because go/packages cannot leave out the fields that make the go command
// run cgo and look for embedded files.
func (r Request) list(ctx context.Context, flags, patterns []string) (packages []*listed, warnings []string, err error) {
	args := slices.Concat([]string{"list", "-e", "-buildvcs=false", "-pgo=off"}, flags)
	if r.Tags != "" {
		args = append(args, "-tags="+r.Tags)
	}
	if r.Overlay != "" {
		args = append(args, "-overlay="+r.Overlay)
	}
	stdout, stderr, err := r.goCommand(ctx, slices.Concat(args, []string{"--"}, patterns)...)
	if err != nil {
		return nil, nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		l := new(listed)
		if err := decoder.Decode(l); err != nil {
			return nil, nil, fmt.Errorf("go list: %w", err)
		}
		packages = append(packages, l)
	}
	for line := range strings.Lines(stderr) {
		if warning, ok := strings.CutPrefix(line, "go: warning: "); ok {
			warnings = append(warnings, strings.TrimSpace(warning))
		}
	}
	return packages, warnings, nil
}

// listProgram lists all packages of the user's modules, those that the patterns match, and the imports of both.
// Only the matched ones have DepOnly unset.
func (r Request) listProgram(ctx context.Context, env goEnv) (all []*listed, warnings []string, err error) {
	flags := []string{"-deps", "-json=ImportPath,Name,Dir,GoFiles,CgoFiles,Imports,ImportMap,Standard,DepOnly,Module,Error"}
	inModule := filepath.Base(env.GOMOD) == "go.mod"
	inWorkspace := env.GOWORK != "" && env.GOWORK != "off"
	everything := filepath.Join(filepath.Dir(env.GOMOD), "...")
	if !inModule && !inWorkspace || slices.ContainsFunc(r.Patterns, func(pattern string) bool {
		// The go command takes no package beside files.
		return strings.HasSuffix(pattern, ".go") || !inWorkspace && inDir(r.Dir, pattern) == everything
	}) {
		return r.list(ctx, flags, r.Patterns)
	}

	var named []*listed
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		named, warnings, err = r.list(ctx, []string{"-find", "-json=ImportPath"}, r.Patterns)
		return err
	})
	group.Go(func() (err error) {
		all, _, err = r.list(ctx, flags, slices.Concat(r.Patterns, []string{"work"}))
		return err
	})
	err = group.Wait()
	matched := map[string]bool{}
	for _, l := range named {
		matched[l.ImportPath] = true
	}
	for _, l := range all {
		l.DepOnly = !matched[l.ImportPath]
	}
	return all, warnings, err
}
