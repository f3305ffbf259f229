package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/output"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/ruledoc"
)

type options struct {
	// command is empty for a check.
	command string
	args    []string
	// dir is absolute.
	dir, configFile        string
	tags, overlay          string
	overrides              config.Config
	allModules, noBaseline bool
	fix, diff              bool
	formatName             string
	format                 output.Format
}

const usage = `cachevet finds cache faults in Go code: keys that leave something out, private
fields in cached values, unchecked hits and evictions that miss.

Usage:
  cachevet [flags] [packages]            check packages (default ./...)
  cachevet keys [flags] [packages]       list the key families that it sees
  cachevet baseline [flags] [packages]   accept today's findings, so that only new ones fail
  cachevet explain [rule]                describe a rule, with a faulty and a fixed example
  cachevet version
  go vet -vettool="$(which cachevet)" [-strict] [packages]

It exits 0 when clean, 1 on findings, and 2 when it could not check everything.
Settings are optional, and come from the nearest .cachevet.yaml.
Results are kept between runs; $CACHEVET_CACHE names their directory, or is "off".
`

func (o *options) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("cachevet", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.overrides.RegisterFlags(flags)
	flags.StringVar(&o.dir, "C", "", "run as if started in `dir`")
	flags.StringVar(&o.configFile, "config", "", "read the settings from `file` (default $"+config.FileVariable+", or the nearest "+config.FileName+")")
	flags.StringVar(&o.tags, "tags", "", "comma-separated build `tags`")
	flags.StringVar(&o.overlay, "overlay", "", "replace source files as the JSON `file` says, as go build -overlay does")
	flags.StringVar(&o.formatName, "format", "", "output `format`: text, json, sarif or github; for keys: table, json, markdown or mermaid")
	flags.BoolVar(&o.allModules, "all-modules", false, "check every module in or below the directory, instead of named packages")
	flags.BoolVar(&o.noBaseline, "no-baseline", false, "also report the findings that the baseline accepts")
	flags.BoolVar(&o.fix, "fix", false, "apply the safe fixes, and report the findings that remain")
	flags.BoolVar(&o.diff, "diff", false, "print the safe fixes as a unified diff, and change no file")
	return flags
}

func printUsage(w io.Writer) {
	fmt.Fprint(w, usage+"\nFlags:\n")
	flags := new(options).flags()
	flags.SetOutput(w)
	flags.PrintDefaults()
	fmt.Fprint(w, "\nRules:\n")
	printRules(w)
}

func printRules(w io.Writer) {
	for _, doc := range ruledoc.All() {
		fmt.Fprintf(w, "  %-15s %s\n", doc.Rule, doc.Summary)
	}
}

// parseOptions takes flags before, between and after the command and its arguments.
func parseOptions(args []string) (options, error) {
	var o options
	flags := o.flags()
	for {
		if err := flags.Parse(args); err != nil {
			return o, err
		}
		if flags.NArg() == 0 {
			break
		}
		o.args, args = append(o.args, flags.Arg(0)), flags.Args()[1:]
	}
	if len(o.args) > 0 && slices.Contains([]string{"keys", "baseline", "explain", "version", "help"}, o.args[0]) {
		o.command, o.args = o.args[0], o.args[1:]
	}

	switch {
	case o.command == "help":
		return o, flag.ErrHelp
	case (o.fix || o.diff) && o.command != "":
		return o, fmt.Errorf("%s takes neither -fix nor -diff", o.command)
	case o.formatName != "" && (o.diff || o.command != "" && o.command != "keys"):
		return o, fmt.Errorf("%s takes no -format", cmp.Or(o.command, "-diff"))
	case o.noBaseline && o.command == "baseline":
		return o, errors.New("baseline takes no -no-baseline")
	case o.allModules && len(o.args) > 0:
		return o, errors.New("-all-modules takes no packages")
	}
	return o, errors.Join(o.chooseFormat(), o.resolveDir())
}

func (o *options) chooseFormat() error {
	formats, name := output.FindingFormats(), cmp.Or(o.formatName, "text")
	if o.command == "keys" {
		formats, name = output.KeyFormats(), cmp.Or(o.formatName, "table")
	}
	if o.format = formats[name]; o.format == nil {
		return fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return nil
}

func (o *options) resolveDir() (err error) {
	if o.dir, err = filepath.Abs(o.dir); err != nil {
		return err
	}
	if info, err := os.Stat(o.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("-C: %s is not a directory", o.dir)
	}
	if o.overlay != "" && !filepath.IsAbs(o.overlay) {
		o.overlay = filepath.Join(o.dir, o.overlay)
	}
	return nil
}
