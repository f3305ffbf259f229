// Cachevet finds cache faults in Go code. It runs from the command line and under go vet -vettool.
// Run "cachevet -h" for usage.
package main

import (
	"context"
	"os"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/cli"
	"github.com/cachevet/cachevet/cmd/cachevet/internal/vet"
)

// The collector runs each time the heap doubles, which is too often while the heap is small.
// It counts these bytes as live, and since they are never touched they take no memory.
var ballast []byte //nolint:unused // being reachable is its use

func main() {
	ballast = make([]byte, 64<<20)
	if vet.Invoked(os.Args[1:]) {
		vet.Main()
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.NewStream(os.Stdout), cli.NewStream(os.Stderr)))
}
