// Cachevet finds cache faults in Go code. It runs from the command line and under go vet -vettool.
package main

import (
	"os"

	"github.com/cachevet/cachevet/cmd/cachevet/internal/vet"
)

func main() {
	if vet.Invoked(os.Args[1:]) {
		vet.Main()
	}
}
