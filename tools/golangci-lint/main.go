// Golangci-lint is the real golangci-lint with two module plugins: cachevet, and the empty analyzer that the
// benchmark compares it with. Unlike "golangci-lint custom", it builds from Go modules alone.
package main

import (
	"fmt"
	"os"

	"github.com/golangci/golangci-lint/v2/pkg/commands"
	"github.com/golangci/golangci-lint/v2/pkg/exitcodes"
	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	_ "github.com/cachevet/cachevet/analyzer/golangci"
	"github.com/cachevet/cachevet/tools/empty"
)

type emptyPlugin struct{}

func (emptyPlugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	return []*analysis.Analyzer{empty.Analyzer}, nil
}

func (emptyPlugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func main() {
	register.Plugin("empty", func(any) (register.LinterPlugin, error) { return emptyPlugin{}, nil })
	// As in a binary from "golangci-lint custom", the version is all that golangci-lint's cache knows of the build.
	if err := commands.Execute(commands.BuildInfo{Version: "v2.15.0-custom-gcl"}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitcodes.Failure)
	}
}
