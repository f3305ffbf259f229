package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/load"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/output"
	"github.com/cachevet/cachevet/internal/workspace"
)

// request asks for packages as seen from dir, with the settings in force there.
func (in *invocation) request(dir string, patterns ...string) (load.Request, error) {
	c, err := config.Load(dir, config.Named(in.dir, in.configFile))
	if in.noBaseline {
		c.Baseline = ""
	}
	return load.Request{Dir: dir, Patterns: patterns, Tags: in.tags, Overlay: in.overlay, Config: c.With(in.overrides), Cache: in.cache}, err
}

// requests returns one request; or, for -all-modules, one for each module. The modules of a workspace share
// a request if they share their settings, so that no package is analysed twice.
func (in *invocation) requests() ([]load.Request, error) {
	if !in.allModules {
		patterns := in.args
		if len(patterns) == 0 {
			patterns = []string{"./..."}
		}
		r, err := in.request(in.dir, patterns...)
		return []load.Request{r}, err
	}

	modules := workspace.ModulesBelow(in.dir)
	if len(modules) == 0 {
		return nil, fmt.Errorf("no go.mod in or below %s", in.dir)
	}
	var requests []load.Request
	for _, module := range modules {
		r, err := in.moduleRequest(module)
		if err != nil {
			return nil, err
		}
		shared := slices.IndexFunc(requests, func(other load.Request) bool {
			return other.Dir == r.Dir && slices.Equal(other.Env, r.Env) &&
				other.Config.File == r.Config.File && other.Config.Baseline == r.Config.Baseline
		})
		switch {
		case r.Config.Excluded(filepath.Join(module, "go.mod")):
		case shared >= 0:
			requests[shared].Patterns = append(requests[shared].Patterns, r.Patterns...)
		default:
			requests = append(requests, r)
		}
	}
	return requests, nil
}

func (in *invocation) moduleRequest(module string) (load.Request, error) {
	w, err := workspace.Find(module)
	if err != nil {
		return load.Request{}, err
	}
	r, err := in.request(module, filepath.Join(module, "..."))
	if slices.Contains(w.Modules, module) {
		r.Dir = w.Root
	} else {
		r.Env = []string{"GOWORK=off"} // the go command refuses a module that the go.work above it leaves out
	}
	return r, err
}

// checked is a request with its outcome.
type checked struct {
	request load.Request
	outcome check.Outcome
}

// checkAll runs the requests, and returns each outcome and their sum.
func (in *invocation) checkAll(ctx context.Context) ([]checked, *check.Outcome, error) {
	in.cache = diskcache.Open()
	requests, err := in.requests()
	if err != nil {
		return nil, nil, err
	}
	defer in.cache.Trim()
	var each []checked
	sum := new(check.Outcome)
	for _, r := range requests {
		outcome, err := in.checkOne(ctx, r)
		switch {
		case in.allModules:
			outcome.Warnings = nil // a module may hold no package, as one that only pins tools
			if err != nil {
				outcome.Failures = []check.Failure{{Package: "the module in " + in.printer().Path(r.Dir), Errors: []string{err.Error()}}}
			}
		case err != nil:
			return nil, nil, err
		case outcome.Packages+len(outcome.Failures) == 0:
			return nil, nil, fmt.Errorf("no packages to check in %s; -all-modules also looks in nested modules", strings.Join(r.Patterns, " "))
		}
		each = append(each, checked{r, outcome})
		sum.Add(outcome)
	}
	return each, sum, nil
}

func (in *invocation) checkOne(ctx context.Context, r load.Request) (check.Outcome, error) {
	screen := io.Discard
	if in.stderr.Terminal {
		screen = in.stderr
	}
	progress := output.ShowProgress(screen)
	defer progress.Stop()
	return check.Run(ctx, r, progress.Step)
}
