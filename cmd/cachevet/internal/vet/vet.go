// Package vet speaks the protocol of go vet -vettool. It leaves the analysis to unitchecker, and adds what keeps
// the go command's result cache from losing a finding, an error or an edit to the settings.
package vet

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/cachevet/cachevet/analyzer"
	"github.com/cachevet/cachevet/analyzer/config"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/goversion"
)

// Invoked reports whether the arguments are those of a call by go vet.
func Invoked(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	if last == "-V=full" || last == "-flags" {
		return true
	}
	if !strings.HasSuffix(last, ".cfg") {
		return false
	}
	info, err := os.Stat(last)
	return err == nil && !info.IsDir() && (len(args) == 1 || args[len(args)-2] != "-config")
}

// Main serves one call by go vet, and exits.
func Main() {
	log.SetFlags(0)
	log.SetPrefix("cachevet: ")
	a := analyzer.Analyzer
	a.Flags.VisitAll(func(f *flag.Flag) { flag.Var(f.Value, f.Name, f.Usage) }) // -strict beside -cachevet.strict

	var err error
	switch last := &os.Args[len(os.Args)-1]; *last {
	case "-V=full":
		if err = printVersion(); err == nil {
			os.Exit(0)
		}
	case "-flags":
	default:
		a, *last, err = prepare(a, *last)
	}
	if err != nil {
		log.Fatal(err)
	}
	unitchecker.Main(a)
}

// printVersion prints the tool's part of every cache key. The go command asks on each run, cached or not,
// so this is also where a fault in the settings is reported.
func printVersion() error {
	if err := goversion.Check("go vet", os.Getenv("GOVERSION")); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	c, err := config.Load(dir, "")
	if err != nil {
		return err
	}
	fingerprint, err := c.Fingerprint()
	if err != nil {
		return err
	}
	id := sha256.New()
	fmt.Fprintln(id, fingerprint)
	if cacheIgnoresRole() {
		if err := hashTestedDirectories(id, dir); err != nil {
			return err
		}
	}
	if err := recordWorkingDirectory(dir); err != nil {
		return err
	}
	fmt.Printf("cachevet version devel buildID=%x\n", id.Sum(nil))
	return nil
}

// prepare returns the analyzer to run on a unit, and the file that describes the unit to unitchecker.
func prepare(a *analysis.Analyzer, unitFile string) (*analysis.Analyzer, string, error) {
	unitFile, err := filepath.Abs(unitFile)
	if err != nil {
		return nil, "", err
	}
	data, err := os.ReadFile(unitFile)
	if err != nil {
		return nil, "", err
	}
	var unit unitchecker.Config
	if err := json.Unmarshal(data, &unit); err != nil {
		return nil, "", fmt.Errorf("%s: %w", unitFile, err)
	}
	if err := enterWorkingDirectory(); err != nil {
		return nil, "", err
	}

	exitOnError(a)
	exitOnError(analyzer.FactHolder(a))
	if !unit.VetxOnly {
		return a, unitFile, nil
	}
	// Asked to fix, unitchecker would rewrite a dependency in place; and go vet does not reuse such a run.
	rewrites := slices.Contains(os.Args, "-fix") && !slices.Contains(os.Args, "-diff")
	if rewrites || !mayBeReusedAsRoot(&unit) {
		a.Run = func(*analysis.Pass) (any, error) { return &analyzer.Result{}, nil }
		return a, unitFile, nil
	}
	unit.VetxOnly = false
	if data, err = json.Marshal(unit); err != nil {
		return nil, "", err
	}
	unitFile = filepath.Join(filepath.Dir(unitFile), "cachevet.cfg")
	return a, unitFile, os.WriteFile(unitFile, data, 0o600)
}

// exitOnError makes a failed pass fail the process. An error that is only returned is shown once and then
// cached as a success.
func exitOnError(a *analysis.Analyzer) {
	run := a.Run
	a.Run = func(pass *analysis.Pass) (any, error) {
		result, err := run(pass)
		if err != nil {
			log.Fatalf("%s: %v", pass.Pkg.Path(), err)
		}
		return result, nil
	}
}
