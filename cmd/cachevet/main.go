// Cachevet finds cache faults in Go code. It runs from the command line and under go vet -vettool.
// Run "cachevet -h" for usage.
package main

import (
	"context"
	"os"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/cli"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/vet"
)

func main() {
	if vet.Invoked(os.Args[1:]) {
		vet.Main()
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.NewStream(os.Stdout), cli.NewStream(os.Stderr)))
}
