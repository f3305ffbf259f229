// Emptyvet is the empty analyzer as a tool for go vet.
package main

import (
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/cachevet/cachevet/tools/empty"
)

func main() { unitchecker.Main(empty.Analyzer) }
