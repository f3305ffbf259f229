// Package cli is cachevet's command line.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/analyzer/report"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/diskcache"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/output"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/ruledoc"
)

// The exit codes.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

// Stream is standard output or standard error.
type Stream struct {
	io.Writer
	Terminal bool
}

// NewStream returns the stream that writes to file.
func NewStream(file *os.File) Stream {
	info, err := file.Stat()
	return Stream{file, err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"}
}

// invocation is one use of the command line.
type invocation struct {
	options
	stdout, stderr Stream
	cache          diskcache.Cache
}

// Run carries out a command line, without the program's name, and returns the exit code.
func Run(ctx context.Context, args []string, stdout, stderr Stream) int {
	code, err := run(ctx, args, stdout, stderr)
	if err != nil {
		for line := range strings.SplitSeq("cachevet: "+err.Error(), "\n") {
			fmt.Fprintln(stderr, output.Printable(strings.ReplaceAll(line, "\t", "    ")))
		}
		return exitFailure
	}
	return code
}

func run(ctx context.Context, args []string, stdout, stderr Stream) (int, error) {
	o, err := parseOptions(args)
	if errors.Is(err, flag.ErrHelp) {
		printUsage(stdout)
		return exitClean, nil
	}
	if err != nil {
		return 0, fmt.Errorf("%w\nRun \"cachevet -h\" for usage", err)
	}
	in := &invocation{options: o, stdout: stdout, stderr: stderr}
	switch o.command {
	case "version":
		fmt.Fprintf(stdout, "cachevet %s %s %s/%s\n", version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		return exitClean, nil
	case "explain":
		return exitClean, in.explain()
	case "keys":
		return in.keys(ctx)
	case "baseline":
		return in.baseline(ctx)
	}
	return in.check(ctx)
}

func (in *invocation) explain() error {
	if len(in.args) == 0 {
		printRules(in.stdout)
	}
	for i, name := range in.args {
		if err := config.CheckRule(report.Rule(name)); err != nil {
			return err
		}
		if i > 0 {
			fmt.Fprintln(in.stdout)
		}
		fmt.Fprint(in.stdout, ruledoc.For(report.Rule(name)).Plain())
	}
	return nil
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
