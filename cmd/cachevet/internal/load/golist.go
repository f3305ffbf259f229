package load

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// listed holds the fields of "go list -json" that are asked for.
type listed struct {
	ImportPath, Name, Dir, Export      string
	GoFiles, CgoFiles, CompiledGoFiles []string
	Imports                            []string
	ImportMap                          map[string]string
	Standard, DepOnly                  bool
	Module                             *analysis.Module
	Error                              *listError
	DepsErrors                         []*listError
}

type listError struct{ Pos, Err string }

// err returns why the go command could not load or build the package, or nil.
func (l *listed) err() error {
	e := l.Error
	if e == nil && len(l.DepsErrors) > 0 {
		e = l.DepsErrors[0]
	}
	switch {
	case e == nil:
		return nil
	case e.Pos == "":
		return errors.New(strings.TrimSpace(e.Err))
	}
	return errors.New(e.Pos + ": " + strings.TrimSpace(e.Err))
}

// list runs "go list". It is called directly because go/packages cannot ask for the export data of some packages
// only, and would compile the user's own after every edit.
func (r Request) list(ctx context.Context, flags, patterns []string) (packages []*listed, warnings string, err error) {
	args := slices.Concat([]string{"list", "-e", "-buildvcs=false", "-pgo=off"}, flags)
	if r.Tags != "" {
		args = append(args, "-tags="+r.Tags)
	}
	cmd := exec.CommandContext(ctx, "go", slices.Concat(args, []string{"--"}, patterns)...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), r.Env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, "", fmt.Errorf("go list: %s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		l := new(listed)
		if err := decoder.Decode(l); err != nil {
			return nil, "", fmt.Errorf("go list: %w", err)
		}
		packages = append(packages, l)
	}
	return packages, stderr.String(), nil
}

// listEach lists any number of packages by path.
func (r Request) listEach(ctx context.Context, flags, paths []string) ([]*listed, error) {
	perCall := 4000
	if runtime.GOOS == "windows" {
		perCall = 200 // a command line holds 32,767 characters
	}
	var all []*listed
	for batch := range slices.Chunk(paths, perCall) {
		packages, _, err := r.list(ctx, flags, batch)
		if err != nil {
			return nil, err
		}
		all = append(all, packages...)
	}
	return all, nil
}
