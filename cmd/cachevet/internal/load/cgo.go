package load

import (
	"context"
	"os"
	"slices"
)

// keepCgoFiles undoes the go command's habit of dropping files that import "C" when it finds no C compiler,
// so that a machine without one checks the same code. A user's own choice stands.
func (r Request) keepCgoFiles(ctx context.Context, env goEnv) (Request, error) {
	if env.Cgo != "0" || os.Getenv("CGO_ENABLED") != "" || env.GOOS != env.GOHOSTOS || env.GOARCH != env.GOHOSTARCH {
		return r, nil
	}
	chosen, err := r.goEnv(ctx, "-changed")
	if chosen.Cgo == "" {
		r.Env = slices.Concat(r.Env, []string{"CGO_ENABLED=1"})
	}
	return r, err
}

// runCgo replaces the files of each package that uses cgo with cgo's output, as go vet does.
// Where cgo fails, as it does without a compiler or a header, the files stay, and all that is C's has no type.
func (r Request) runCgo(ctx context.Context, packages []*Package) error {
	byPath := map[string]*Package{}
	var patterns []string
	for _, p := range packages {
		if !p.usesC || p.err != nil {
			continue
		}
		byPath[p.Path] = p
		if p.Path == "command-line-arguments" {
			patterns = p.files // the go command takes no package beside files
			break
		}
		patterns = append(patterns, p.Path)
	}
	if len(patterns) == 0 {
		return nil
	}
	compiled, _, err := r.list(ctx, []string{"-compiled", "-json=ImportPath,CompiledGoFiles,Error"}, patterns)
	for _, l := range compiled {
		if p := byPath[l.ImportPath]; l.Error == nil && len(l.CompiledGoFiles) > 0 {
			p.setFiles(l.CompiledGoFiles)
			p.usesC = false
		}
	}
	return err
}
