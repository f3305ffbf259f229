package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cachevet/cachevet/analyzer/baseline"
	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/atomicfile"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/check"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/output"
	"github.com/cachevet/cachevet/internal/workspace"
)

// baseline adds the new findings to the baseline and takes out those that are gone.
// Entries for packages and rules that this run left out stay as they are.
func (in *invocation) baseline(ctx context.Context) (int, error) {
	each, sum, err := in.checkAll(ctx)
	if err != nil {
		return 0, err
	}
	printer := in.printer()
	printer.Notes(in.stderr, &check.Outcome{Warnings: sum.Warnings, Failures: sum.Failures, Unmatched: sum.Unmatched})
	if len(sum.Failures)+len(sum.Unmatched) > 0 {
		return 0, errors.New("no baseline was written, since it would be incomplete")
	}

	files := map[string]baseline.Baseline{}
	for _, c := range each {
		path, err := in.baselinePath(c.request.Config)
		if err != nil {
			return 0, err
		}
		if files[path] == nil {
			if files[path], err = baseline.Read(c.request.Config.Baseline); err != nil {
				return 0, err
			}
		}
		update(files[path], c.outcome)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := atomicfile.Write(path, files[path].Encode()); err != nil {
			return 0, err
		}
		total := 0
		for _, count := range files[path] {
			total += count
		}
		fmt.Fprintf(in.stdout, "%s accepts %s\n", output.Printable(printer.Path(path)), output.Count(total, "finding"))
	}
	return exitClean, nil
}

// update records each accepted finding anew, which makes entries of an older format as exact as the others.
func update(b baseline.Baseline, outcome check.Outcome) {
	for _, replaced := range []baseline.Baseline{outcome.Used, outcome.Obsolete} {
		for id, count := range replaced {
			if b[id] -= count; b[id] <= 0 {
				delete(b, id)
			}
		}
	}
	for _, finding := range slices.Concat(outcome.Findings, outcome.Accepted) {
		b[baseline.Identify(finding)]++
	}
}

// baselinePath returns the baseline in force, or else the place for a new one, where later runs will find it.
func (in *invocation) baselinePath(c config.Config) (string, error) {
	switch {
	case c.Baseline != "":
		return c.Baseline, nil
	case c.File != "" && config.Named(in.dir, in.configFile) == "":
		return filepath.Join(c.Dir, baseline.FileName), nil
	case in.allModules:
		return filepath.Join(in.dir, baseline.FileName), nil
	}
	w, err := workspace.Find(in.dir)
	if relative, _ := filepath.Rel(w.Root, in.dir); !filepath.IsLocal(relative) {
		w.Root = in.dir // GOWORK names a file elsewhere
	}
	return filepath.Join(w.Root, baseline.FileName), err
}
